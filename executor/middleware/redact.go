package middleware

import (
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/internal/jsontree"
	"github.com/toolbind/toolbind/internal/schema"
)

// Redact removes fields from results and failures. A path is keys joined by dots,
// such as "user.token"; * stands for any key, and ** for any depth. Arrays are
// passed through, letter case is ignored, and JSON inside a string is searched too.
//
// Text that is not JSON has no paths. It is withheld whole if it labels a value
// with a path's last key, as in "token: ...".
func Redact(paths ...string) executor.Option {
	var r redactor
	var labels []string
	for _, text := range paths {
		path := schema.ParsePath(text)
		r.paths = append(r.paths, path)
		for _, key := range slices.Backward(path) {
			if key != "*" && key != "**" {
				labels = append(labels, regexp.QuoteMeta(key))
				break
			}
		}
	}
	if labels != nil {
		r.label = regexp.MustCompile(`(?i)(^|[^\pL\pN_])(` + strings.Join(labels, "|") + `)[\\"'*]*\s*[:=]`)
	}
	return executor.After(r.after)
}

type redactor struct {
	paths []schema.Path
	label *regexp.Regexp
}

const withheld = "[withheld: this text may hold a redacted field]"

func (r redactor) after(_ context.Context, call *executor.Call, result *executor.Result) error {
	if result.Failed() && strings.HasPrefix(result.Text(), "invalid arguments: ") && !call.Executed() {
		return nil // there a key is followed by its fault, never by its value
	}
	data, dataChanged := r.text(string(result.JSON()))
	parts, partsChanged := result.Parts(), false
	for i, part := range parts {
		if text, changed := r.text(part.Text); changed {
			parts[i].Text, partsChanged = text, true
		}
		if part.Kind != executor.ResourcePart {
			continue
		}
		if text, changed := r.text(string(part.Data)); changed {
			parts[i].Data, partsChanged = []byte(text), true
		}
	}
	switch {
	case dataChanged && data == withheld:
		result.SetText(withheld)
	case dataChanged, partsChanged && data != "":
		return result.SetJSON(json.RawMessage(data)) // drops the text, which may repeat the data in prose
	case partsChanged:
		result.SetParts(parts...)
	}
	return nil
}

func (r redactor) text(text string) (_ string, changed bool) {
	v, err := jsontree.Parse([]byte(text))
	if err != nil {
		if r.label != nil && r.label.MatchString(text) {
			return withheld, true
		}
		return text, false
	}
	for _, path := range r.paths {
		changed = remove(v, path) || changed
	}
	return v.String(), changed
}

func remove(v *jsontree.Value, path schema.Path) (changed bool) {
	if v.Kind == jsontree.String {
		if !strings.ContainsRune(v.Text, '{') {
			return false
		}
		inner, err := jsontree.Parse([]byte(v.Text))
		if changed = err == nil && remove(inner, path); changed {
			v.Text = inner.String()
		}
		return changed
	}
	for _, item := range v.Items {
		changed = remove(item, path) || changed
	}
	anyDepth := path[0] == "**" && len(path) > 1
	key, rest := path[0], path[1:]
	if anyDepth {
		key, rest = path[1], path[2:]
	}
	v.Members = slices.DeleteFunc(v.Members, func(m jsontree.Member) bool {
		matches := key == "*" || key == "**" || strings.EqualFold(key, m.Key)
		if matches && len(rest) == 0 {
			changed = true
			return true
		}
		changed = matches && remove(m.Value, rest) || changed
		changed = anyDepth && remove(m.Value, path) || changed
		return false
	})
	return changed
}
