package redact

import (
	"bytes"
)

// This file reads the forms of JSON in which a value's name is not its key: pairs, tables and a command's arguments.

// secretColumn is a position in a table's rows, and the place of the values there.
type secretColumn struct {
	number int
	at     place
}

// list reads the list that starts at i. A list of lists may be a table, or hold pairs.
func (w *walker) list(i int, at place) int {
	first, header, isLater := w.skipSpace(i+1), at.header, at.isLater
	at.header, at.isLater = 0, false
	if w.text[first] != '[' || at.secrecy != notSecret {
		return w.items(i, at, nil)
	}
	var columns []secretColumn
	if header != 0 {
		columns = w.secretColumns(header, at)
	}
	var laterColumns []secretColumn // they count only for rows that name no secret themselves
	if isLater {
		columns, laterColumns = nil, columns
	}
	hasHeader := columns != nil
	if !hasHeader {
		columns = w.secretColumns(first, at)
	}
	for i = first; w.text[i] != ']'; {
		var end int
		switch {
		case w.text[i] != '[' || w.text[w.skipSpace(i+1)] == '[':
			end = w.item(i, at)
		case hasHeader || columns != nil && i != first:
			end = w.items(i, at, columns)
		default:
			secrets := w.secretOfPair(i, at)
			if secrets == nil && columns == nil {
				secrets = laterColumns
			}
			end = w.items(i, at, secrets)
		}
		i = w.next(end)
	}
	return i + 1
}

// startsRows reports whether the value at i is a list whose first item is a list.
func (w *walker) startsRows(i int) bool {
	return w.text[i] == '[' && w.text[w.skipSpace(i+1)] == '['
}

// headerAfter finds a list of columns among the members that follow the value at i, or gives 0.
// A server that sorts its keys writes "data" before "fields".
func (w *walker) headerAfter(i int) int {
	for i = w.next(w.skip(i)); w.text[i] != '}' && w.work >= 0; {
		key, start := w.stringAt(i)
		if w.text[start] == '[' && isHeaderKey(key) {
			return start
		}
		end := w.skip(start)
		w.spend(end - i)
		i = w.next(end)
	}
	return 0
}

// items reads the items of the list that starts at i. columns are in order.
func (w *walker) items(i int, at place, columns []secretColumn) int {
	afterFlag := false
	i = w.skipSpace(i + 1)
	for number := 0; w.text[i] != ']'; number++ {
		inner := at
		switch {
		case len(columns) > 0 && columns[0].number == number:
			inner, columns = columns[0].at, columns[1:]
		case afterFlag && !hasPrefix(w.text[i:], `"--`):
			inner.secrecy, w.found = byPath, true
		}
		end := w.item(i, inner)
		afterFlag = w.isSecretFlag(w.text[i:end])
		i = w.next(end)
	}
	return i + 1
}

func (w *walker) item(i int, at place) (end int) {
	end, drop := w.value(i, at)
	if drop {
		w.edit(i, end, putNull) // the later items keep their positions
	}
	return end
}

// isSecretFlag knows "--password", whose value is the next item.
func (w *walker) isSecretFlag(item []byte) bool {
	if !hasPrefix(item, `"--`) {
		return false
	}
	name := item[len(`"--`) : len(item)-1]
	_, isLabel := w.labelOf(name)
	return isLabel && isAll(name, isName)
}

// stringAt gives the string that starts at i, as it is written, and where the next key or item starts.
func (w *walker) stringAt(i int) (text []byte, next int) {
	end := w.skip(i)
	next = w.skipSpace(end)
	if w.text[next] == ':' || w.text[next] == ',' {
		next = w.skipSpace(next + 1)
	}
	return w.text[i+1 : end-1], next
}

// secretColumns reads the list at i as a header: of names, or of objects that have a name.
func (w *walker) secretColumns(i int, at place) (columns []secretColumn) {
	i = w.skipSpace(i + 1)
	for number := 0; w.text[i] != ']' && w.work >= 0; number++ {
		var name []byte
		switch w.text[i] {
		case '"':
			name, _ = w.stringAt(i)
		case '{':
			name = w.nameAhead(w.skipSpace(i+1), nil)
		}
		if name == nil {
			return nil
		}
		if inner := w.under(name, at); inner.secrecy != notSecret && len(columns) < mostColumns {
			columns = append(columns, secretColumn{number, inner})
		}
		end := w.skip(i)
		w.spend(max(end-i, longestKey)) // many lists may share one header
		i = w.next(end)
		isPair := number == 1 && w.text[i] == ']' && len(columns) > 0 && columns[0].number == 0 && !isPlainName(name)
		if isPair {
			return nil
		}
	}
	return columns
}

// secretOfPair reads the list at i as a name and a value, such as ["Authorization","abc"].
func (w *walker) secretOfPair(i int, at place) []secretColumn {
	i = w.skipSpace(i + 1)
	if w.text[i] != '"' {
		return nil
	}
	name, second := w.stringAt(i)
	if w.text[second] != '"' {
		return nil
	}
	if _, next := w.stringAt(second); w.text[next] != ']' {
		return nil
	}
	inner := w.underName(name, at)
	if inner.secrecy == notSecret {
		return nil
	}
	w.pairColumn[0] = secretColumn{1, inner}
	return w.pairColumn[:]
}

// nameAhead looks for the name of a pair among the next few members from i, while they hold no object or list.
func (w *walker) nameAhead(i int, stem []byte) []byte {
	const mostMembers = 4
	for range mostMembers {
		if w.text[i] != '"' {
			break
		}
		key, start := w.stringAt(i)
		if isOpener(w.text[start]) {
			break
		}
		if own, isName := nameStem(key); isName && bytes.Equal(own, stem) && w.text[start] == '"' {
			name, _ := w.stringAt(start)
			return name
		}
		i = w.next(w.skip(start))
	}
	return nil
}

// underName gives the place of a pair's value. As in text, a variable such as DB_PASSWORD also goes by its last words.
func (w *walker) underName(name []byte, outer place) place {
	if name == nil || len(name) > longestKey+2*w.Paths.longestLabel {
		return place{}
	}
	inner := w.under(name, outer)
	if !isUpper(name) {
		return inner
	}
	for i, c := range name {
		if c == '_' && inner.secrecy == notSecret {
			inner = w.under(name[i+1:], outer)
		}
	}
	return inner
}

// nameStem reports whether a key may hold the name of a pair. It gives "Parameter" for ParameterKey.
func nameStem(key []byte) (stem []byte, ok bool) {
	if stem, ok = cutEnding(key, "name"); ok {
		return stem, true
	}
	return cutEnding(key, "key")
}

// cutEnding is bytes.CutSuffix for any letter case.
func cutEnding(key []byte, ending string) (stem []byte, ok bool) {
	n := len(key) - len(ending)
	if n < 0 || key[n]|0x20 != ending[0] || !bytes.EqualFold(key[n:], []byte(ending)) {
		return nil, false
	}
	return key[:n], true
}

func endsInAny(key []byte, endings ...string) bool {
	last := byteAt(key, len(key)-1) | 0x20
	for _, ending := range endings {
		if last != ending[len(ending)-1] {
			continue
		}
		if _, ok := cutEnding(key, ending); ok {
			return true
		}
	}
	return false
}

// isHeaderKey reports whether a key may hold the names of a table's columns.
func isHeaderKey(key []byte) bool {
	return endsInAny(key, "columns", "cols", "header", "headers", "fields", "names")
}
