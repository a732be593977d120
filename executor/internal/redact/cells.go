package redact

import (
	"bytes"
	"unicode/utf8"
)

// delimiter is what sets the columns of a table in text apart.
type delimiter byte

const (
	bars       delimiter = '|'
	tabs       delimiter = '\t'
	commas     delimiter = ','
	semicolons delimiter = ';'
	aligned    delimiter = ' ' // two spaces or more
)

// delimiterOf reports whether a line may belong to a table. An indented one is rather code, unless it has bars or is aligned.
func delimiterOf(line []byte) (_ delimiter, ok bool) {
	indented := isBlank(byteAt(line, 0))
	line = bytes.TrimSpace(line)
	for _, d := range [...]delimiter{bars, tabs, commas, semicolons} {
		if d.isIn(line) {
			return d, d == bars || !indented
		}
	}
	return aligned, aligned.isIn(line)
}

func (d delimiter) isIn(line []byte) bool {
	if d == aligned {
		return bytes.Contains(line, []byte("  "))
	}
	return bytes.IndexByte(line, byte(d)) >= 0
}

func (d delimiter) standsAt(text []byte, i int) bool {
	switch {
	case text[i] != byte(d):
		return false
	case d == aligned:
		return byteAt(text, i+1) == ' '
	case d == bars:
		return byteAt(text, i-1) != '\\'
	}
	return true
}

// isPunctuation reports whether sentences have the delimiter too.
func (d delimiter) isPunctuation() bool { return d == commas || d == semicolons }

// quotesCells reports whether a cell may be in quotes, as in CSV.
func (d delimiter) quotesCells() bool { return d != aligned && d != bars }

// cell is a span of text, without the blanks and quotes around it.
type cell struct{ start, end int }

// cellAt reads the cell at i, and gives the position of the delimiter or line break after it.
func (d delimiter) cellAt(text []byte, i int) (_ cell, after int) {
	start := skip(text, i, func(c byte) bool { return c == ' ' })
	if byteAt(text, start) == '"' && d.quotesCells() {
		if end, closed := closingQuote(text, start+1, '"'); closed {
			return cell{start + 1, end}, d.next(text, end)
		}
	}
	after = d.next(text, start)
	return cell{start, max(start, skipBack(text, after, isSpace))}, after
}

// next gives the position of the first delimiter from i on, or the end of the line.
func (d delimiter) next(text []byte, i int) int {
	for byteAt(text, i) != '\n' && !d.standsAt(text, i) {
		i++
	}
	return i
}

// isHeading reports whether a cell could name a column.
func isHeading(name []byte) bool {
	name = bytes.Trim(name, "*`\ufeff")
	if len(name) > longestKey || isAll(name, isDigit) || looksRandom(bytes.TrimRight(name, "0123456789")) {
		return false
	}
	return isAll(name, func(c byte) bool { return isName(c) || c == ' ' || c == '#' || c == '/' || c >= utf8.RuneSelf })
}

// isRule reports whether a line is the rule below a header.
func isRule(line []byte) bool {
	return bytes.Contains(line, []byte("--")) && len(bytes.Trim(line, "-+|:= \t\r")) == 0
}
