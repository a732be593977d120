package redact

import "bytes"

// mostColumns bounds the cells of a line that is taken as a header.
const mostColumns = 1000

// column is a table's column that has a label as its heading.
type column struct {
	label
	name   []byte
	number int
	// from and to bound its place within the lines of an aligned table. The last column has no to.
	from, to int
}

// table is what one line says of a table. The line may be a header, a row of a label and its value, or neither.
type table struct {
	text       []byte
	start, end int // of the line
	delimiter  delimiter

	columns       []column // those whose cell in this line is a label
	width, filled int      // how many cells the line has, and how many of them are not empty
	second        cell     // of those that are not empty
	allHeadings   bool
	labelFirst    bool
}

// readTables masks the columns that are headed by a label, and the rows that are a label and a value.
func (r *Redactor) readTables(text []byte) {
	for start := 0; start < len(text) && r.work >= 0; {
		end := lineEnd(text, start)
		if d, ok := delimiterOf(text[start:end]); ok {
			end = r.readTable(&table{text: text, start: start, end: end, delimiter: d})
		}
		start = end + 1
	}
}

// readTable masks what the table's first line names. It gives the end of what it read.
func (r *Redactor) readTable(t *table) int {
	if !r.findLabels(t) || t.isDeclaration() {
		return t.end
	}
	if t.isHeader() {
		return r.readRows(t)
	}
	if !t.isPair() {
		return t.end
	}
	r.mask(t.columns[0].label, t.columns[0].name, t.text, value{start: t.second.start, end: t.second.end})
	if t.mayBeHeaderToo() {
		return r.readRows(t)
	}
	return t.end
}

// findLabels reads the cells of the first line. It reports whether one is a label, in a line that could be a table's.
func (r *Redactor) findLabels(t *table) bool {
	t.allHeadings = true
	for i := t.start; i <= t.end && t.width < mostColumns; t.width++ {
		c, after := t.delimiter.cellAt(t.text[:t.end], i)
		t.note(c, i)
		if t.filled > 2 && !t.allHeadings && t.delimiter != bars {
			return false
		}
		name := t.text[c.start:c.end]
		if l, ok := r.labelOf(name); ok && isHeading(name) {
			t.labelFirst = t.labelFirst || t.filled == 1
			t.columns = append(t.columns, column{label: l, name: name, number: t.width, from: i - t.start})
		}
		i = after + 1
	}
	return t.columns != nil && (t.filled >= 2 || t.delimiter == bars)
}

// note counts a cell of the first line. from is where it starts with its blanks.
func (t *table) note(c cell, from int) {
	if last := len(t.columns) - 1; last >= 0 && t.columns[last].to == 0 {
		t.columns[last].to = c.start - t.start
	}
	if c.start == c.end {
		return
	}
	t.filled++
	if t.filled == 2 {
		t.second = c
	}
	isPadded := t.delimiter.isPunctuation() && c.start > from+1
	t.allHeadings = t.allHeadings && !isPadded && isHeading(t.text[c.start:c.end])
}

// ruleBelow gives the next line if it is a rule, and else nil.
func (t *table) ruleBelow() []byte {
	if t.end == len(t.text) {
		return nil
	}
	if line := t.text[t.end+1 : lineEnd(t.text, t.end+1)]; isRule(line) {
		return line
	}
	return nil
}

// isDeclaration knows aligned code, such as "Token  string" and "token  = x".
func (t *table) isDeclaration() bool {
	first := byteAt(t.text, t.second.start)
	assigns := t.delimiter == aligned && (first == '=' || first == ':')
	return (assigns || isCommonWord(t.text[t.second.start:t.second.end])) && t.ruleBelow() == nil
}

// isPair reports whether the line may be a label and its value.
func (t *table) isPair() bool { return t.labelFirst && t.filled == 2 && !t.delimiter.isPunctuation() }

// isHeader reports whether the line names columns. Two words may also be a pair, so they need a rule below or upper case.
func (t *table) isHeader() bool {
	line, rule := t.text[t.start:t.end], t.ruleBelow()
	indented := isBlank(line[0])
	switch {
	case t.delimiter == aligned && indented:
		return false
	case rule != nil && (t.delimiter != bars || bars.isIn(rule)):
		return true
	case !t.allHeadings:
		return false
	case !t.isPair():
		return true
	}
	return t.delimiter != bars && !indented && bytes.Equal(line, bytes.ToUpper(line))
}

// mayBeHeaderToo knows a pair of two words with a tab between them, at the start of a paragraph.
func (t *table) mayBeHeaderToo() bool {
	startsParagraph := t.start == 0 || bytes.HasSuffix(t.text[:t.start], []byte("\n\n"))
	return t.allHeadings && t.delimiter == tabs && startsParagraph
}

// readRows masks the columns in the rows below the header, and gives the end of the last row.
func (r *Redactor) readRows(t *table) int {
	end := t.end
	for end < len(t.text) {
		start := end + 1
		line := t.text[start:lineEnd(t.text, start)]
		switch {
		case isRule(line):
			end = start + len(line)
		case t.isRow(line):
			end = r.readRow(t, start)
		default:
			return end
		}
	}
	return end
}

// isRow reports whether a line goes on with the table.
func (t *table) isRow(line []byte) bool {
	if t.delimiter != aligned && hasPrefix(line, `"`) { // the cell may hold a line break
		return true
	}
	if t.delimiter != commas {
		return t.delimiter.isIn(line)
	}
	// A line of another width may be a short row. It is prose if a space follows each comma.
	count := bytes.Count(line, []byte(","))
	return count > 0 && (count == t.width-1 || count != bytes.Count(line, []byte(", ")))
}

// readRow masks the columns in the row at start, and gives its end.
func (r *Redactor) readRow(t *table, start int) int {
	for number, i := 0, start; ; number++ {
		c, after := t.delimiter.cellAt(t.text, i)
		r.spend(len(t.columns))
		for _, col := range t.columns {
			inColumn := col.number == number
			if t.delimiter == aligned {
				inColumn = col.overlaps(c.start-start, c.end-start)
			}
			if inColumn {
				r.mask(col.label, col.name, t.text, value{start: c.start, end: c.end, quoted: byteAt(t.text, c.start-1) == '"'})
			}
		}
		if byteAt(t.text, after) == '\n' {
			return after
		}
		i = after + 1
	}
}

// overlaps reports whether a span of a line reaches into an aligned column.
func (c column) overlaps(start, end int) bool { return end > c.from && (c.to == 0 || start < c.to) }
