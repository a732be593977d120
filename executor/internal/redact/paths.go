package redact

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/toolbind/toolbind/internal/core/schema"
)

// Paths are compiled paths. The zero value has none.
type Paths struct {
	keys   map[string]int // numbered from 1, by their folded form
	steps  []int          // all paths in a row: keys' numbers and wildcards, each path closed by end
	starts []int
	// labels are what names a value in text that has no paths, by their folded form.
	labels       map[string]label
	longestLabel int
	anyLabel     bool // a path has only wildcards
	// lastKeys has the paths' last keys. Every label ends with one.
	lastKeys [][]byte
}

// label is a path's last key.
type label struct {
	key int
	// qualified says that the path names further keys, so that the label may also stand before other values.
	qualified bool
}

// The steps that are not keys.
const (
	anyKey = -1 - iota
	anyDepth
	end
)

// wrapper is the key under which FastMCP and others put a result that the text has bare.
const wrapper = "result"

// Compile reads paths: keys joined by dots, * for any key and ** for any depth.
func Compile(texts ...string) (Paths, error) {
	p := Paths{keys: map[string]int{}, labels: map[string]label{}}
	for _, text := range texts {
		keys, err := parse(text)
		if err != nil {
			return Paths{}, err
		}
		p.add(keys)
		p.add(append([]string{wrapper}, keys...))
		if len(keys) > 1 && keys[0] == wrapper {
			keys = keys[1:]
			p.add(keys)
		}
		p.addLabels(keys)
	}
	return p, nil
}

var (
	escaped  = regexp.MustCompile(`(?s)\\.`)
	allItems = strings.NewReplacer("[]", "", "[*]", "")
)

// parse gives the folded keys of a path. It refuses the syntax of other path languages, which would match nothing.
func parse(text string) ([]string, error) {
	plain := allItems.Replace(text)
	for i, key := range strings.Split(escaped.ReplaceAllString(plain, "x"), ".") {
		key = strings.TrimSpace(key)
		var fault string
		switch {
		case key == "":
			fault = "has an empty key"
		case strings.HasSuffix(key, `\`):
			fault = "ends in a backslash"
		case key != "*" && key != "**" && strings.Contains(key, "*"):
			fault = "has a * within a key; * and ** stand for whole keys"
		case strings.ContainsAny(key, "[]"):
			fault = "has brackets; leave them out, since lists are passed through"
		case strings.Contains(key, ","):
			fault = "has a comma; give each path as an argument of its own"
		case i == 0 && (key == "$" || key[0] == '/'):
			fault = "must be keys joined by dots, as in user.token"
		default:
			continue
		}
		return nil, fmt.Errorf("the path %q %s", text, fault)
	}
	keys := schema.ParsePath(plain)
	for i, key := range keys {
		keys[i] = string(fold(nil, []byte(strings.TrimSpace(key))))
	}
	return keys, nil
}

func (p *Paths) add(keys []string) {
	p.starts = append(p.starts, len(p.steps))
	for i, key := range keys {
		switch {
		case key == "**" && i < len(keys)-1:
			p.steps = append(p.steps, anyDepth)
		case isWildcard(key):
			p.steps = append(p.steps, anyKey)
		default:
			if p.keys[key] == 0 {
				p.keys[key] = len(p.keys) + 1
			}
			p.steps = append(p.steps, p.keys[key])
		}
	}
	p.steps = append(p.steps, end)
}

func isWildcard(key string) bool { return key == "*" || key == "**" }

// addLabels adds a path's last key, and all its keys as one word, as in USER_TOKEN.
func (p *Paths) addLabels(keys []string) {
	keys = slices.DeleteFunc(slices.Clone(keys), isWildcard)
	if len(keys) == 0 {
		p.anyLabel = true
		return
	}
	last, joined := keys[len(keys)-1], strings.Join(keys, "")
	if _, ok := p.labels[last]; !ok {
		p.labels[last] = label{p.keys[last], true}
	}
	if !slices.ContainsFunc(p.lastKeys, func(key []byte) bool { return string(key) == last }) {
		p.lastKeys = append(p.lastKeys, []byte(last))
	}
	p.labels[joined] = label{p.keys[last], false}
	p.longestLabel = max(p.longestLabel, len(joined))
}

// state is how far each path has come at one place in a document. States are made on first use.
type state struct {
	at      []int // indexes of steps
	matched bool
	next    []*state // by key; 0 is for any key that no path names
	rooted  *state
	all     map[string]*state
}

func (p *Paths) start() *state { return p.state(slices.Clone(p.starts), map[string]*state{}) }

func (p *Paths) state(at []int, all map[string]*state) *state {
	for i := 0; i < len(at); i++ {
		if p.steps[at[i]] == anyDepth { // which may be no depth
			at = append(at, at[i]+1)
		}
	}
	slices.Sort(at)
	at = slices.Compact(at)
	name := fmt.Sprint(at)
	if all[name] == nil {
		matched := slices.ContainsFunc(at, func(i int) bool { return p.steps[i] == end })
		all[name] = &state{at: at, matched: matched, next: make([]*state, len(p.keys)+1), all: all}
	}
	return all[name]
}

// step gives the state under a key.
func (p *Paths) step(from *state, key int) *state {
	if from.next[key] == nil {
		var at []int
		for _, i := range from.at {
			switch p.steps[i] {
			case anyDepth:
				at = append(at, i)
			case anyKey, key:
				at = append(at, i+1)
			}
		}
		from.next[key] = p.state(at, from.all)
	}
	return from.next[key]
}

// restart gives the state for JSON inside a string, where paths both go on and start again.
func (p *Paths) restart(from *state) *state {
	if from.rooted == nil {
		from.rooted = p.state(slices.Concat(from.at, p.starts), from.all)
	}
	return from.rooted
}
