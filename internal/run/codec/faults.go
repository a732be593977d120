package codec

import (
	"slices"
	"strings"

	"github.com/toolbind/toolbind/internal/core/jsontree"
	"github.com/toolbind/toolbind/internal/core/limits"
	"github.com/toolbind/toolbind/internal/core/schema"
)

// Fault is one thing wrong with a value. Its message never holds the value, which may be a secret.
type Fault struct {
	Path    jsontree.Path
	Message string

	unreadable bool
}

func (f Fault) plain() schema.Fault { return schema.Fault{Path: f.Path.String(), Message: f.Message} }

func (f Fault) String() string { return f.plain().String() }

// Faults is the error of every refusal.
type Faults []Fault

func (fs Faults) Error() string { return Words(fs.Plain()) }

// Plain gives the faults with their paths as text.
func (fs Faults) Plain() (plain []schema.Fault) {
	for _, f := range fs {
		plain = append(plain, f.plain())
	}
	return plain
}

// Words joins faults into one message.
func Words(faults []schema.Fault) string {
	texts := make([]string, len(faults))
	for i, f := range faults {
		texts[i] = f.String()
	}
	return strings.Join(texts, "; ")
}

// Unreadable reports whether the text is no JSON, or passes a limit, so that nothing more need read it.
func (fs Faults) Unreadable() bool { return len(fs) > 0 && fs[len(fs)-1].unreadable }

func unreadable(message string) Faults { return Faults{{Message: message, unreadable: true}} }

// Bounded drops repeats, and what lies past the limit on faults.
func (fs Faults) Bounded() Faults {
	var kept Faults
	for _, f := range fs {
		if slices.ContainsFunc(kept, func(k Fault) bool { return k.Message == f.Message && slices.Equal(k.Path, f.Path) }) {
			continue
		}
		if len(kept) == limits.Faults {
			return append(kept, Fault{Message: "more faults are not shown", unreadable: true})
		}
		kept = append(kept, f)
	}
	return kept
}

// under puts a step in front of each path. Paths are built on the way out, so that a valid value pays nothing for them.
func (fs Faults) under(step jsontree.Step) {
	for i := range fs {
		step.Key = strings.Clone(step.Key) // it may be a view of the input
		fs[i].Path = append(jsontree.Path{step}, fs[i].Path...)
	}
}
