package codec

import (
	"encoding/json"
	"reflect"
	"unsafe"

	"github.com/go-faster/jx"

	"github.com/toolbind/toolbind/internal/core/limits"
)

func (e *encoder) raw(p *plan, text []byte) Faults {
	if text == nil {
		return e.null(p)
	}
	// Unchecked, the text could close its object and add keys of its own.
	if e.isOutput && !jx.Valid(text) {
		return cannot(errSyntax.Error())
	}
	if !e.isOutput {
		if err := decode(p.bare.check, text, nil, settings{}); err != nil {
			return err.(Faults) //nolint:errorlint // decode gives nothing else unless it is quiet
		}
	}
	e.out = append(e.out, text...)
	return nil
}

// anything writes what the decoder makes of any JSON, and leaves other Go values to encoding/json.
func (e *encoder) anything(p *plan, at unsafe.Pointer) Faults {
	switch v := (*(*any)(at)).(type) {
	case nil:
		return e.null(p)
	case string:
		return e.string(v)
	case bool:
		e.out = append(e.out, boolText(v)...)
		return nil
	case json.Number:
		if text := []byte(v); jx.Raw(text).Type() == jx.Number {
			return e.raw(p, text)
		}
	case []any:
		if v != nil && e.depth < limits.ArgumentDepth {
			return e.value(barePlan(&v))
		}
	case map[string]any:
		if v != nil && e.depth < limits.ArgumentDepth {
			return e.value(barePlan(&v))
		}
	}
	e.note(e.depth >= limits.ArgumentDepth) // custom counts only the levels from here on
	return e.custom(p, at)
}

func (e *encoder) custom(p *plan, at unsafe.Pointer) Faults {
	e.found |= reshaped
	text, err := MarshalStandard(reflect.NewAt(p.typ, at).Interface())
	if err != nil { // its text may quote the value
		return cannot("holds a Go value that encoding/json cannot write")
	}
	return e.raw(p, text)
}
