package executor

import (
	"github.com/toolbind/toolbind/internal/run/codec"
	"github.com/toolbind/toolbind/internal/run/hidden"
)

// arguments are a call's arguments, and all that is known of them. The text is what counts.
type arguments struct {
	contract *codec.Contract // the tool's own schema
	view     *view           // nil where a model sees that schema
	settings *settings       // for its bindings

	text     []byte // never changed in place
	input    any    // text decoded, which nothing else holds; or nil
	progress progress
	revision uint32 // counts the replacements of text by hooks
}

// progress is how much has been checked of the text as it stands.
type progress uint8

const (
	unchecked progress = iota
	bound              // it is JSON, and has the bound values
	valid              // it may run
)

func (a *arguments) set(text []byte) {
	a.text, a.input, a.progress = text, nil, unchecked
	a.revision++
}

// encode makes in the arguments. If it is invalid, that is left for validate
// to refuse, since a later hook or a bound value may still put it right. spare is an input that nothing else holds, or nil.
func (a *arguments) encode(in, spare any) error {
	text, same, err := a.contract.Encode(in)
	if err == nil && a.view == nil && a.contract.Verdict(text, nil) == nil {
		a.set(text)
		a.progress = valid
		if same { // in may share memory with the caller or a hook, so whoever comes next gets a copy
			a.input = a.contract.CloneInto(spare, in)
		}
		return nil
	}
	if err != nil {
		if text, err = a.contract.EncodeUnchecked(in); err != nil {
			return err
		}
	}
	a.set(text)
	return nil
}

// take gives a decoded input that nothing else holds.
func (a *arguments) take() (any, error) {
	if in := a.input; in != nil {
		a.input = nil
		return in, nil
	}
	in, err := a.contract.Decode(a.text, codec.Unchecked)
	if err != nil {
		return nil, classify(err, InvalidArguments)
	}
	return in, nil
}

// edit lets a typed hook change the input.
func (a *arguments) edit(hook func(in any) error) error {
	in, err := a.take()
	if err != nil {
		return err
	}
	// Most hooks only look, and comparing is quicker than encoding. Arguments that are not
	// yet valid may lack a hidden parameter, which a hook can set even to its zero value.
	var before any
	if a.progress == valid && a.contract.Cloneable() {
		before, in = in, a.contract.Clone(in)
	}
	revision := a.revision
	if err := hook(in); err != nil || a.revision != revision {
		return err
	}
	if before != nil && a.contract.Equal(before, in) {
		a.input = before
		return nil
	}
	return a.encode(in, before)
}

// bind sets the bound values in a text that is JSON. A later binding of a path overrides an earlier one.
func (a *arguments) bind() error {
	for _, b := range a.settings.bindings {
		text, ok := b.set(a.text, a.contract.Schema, b.value)
		if !ok {
			return invalid(Fault{Path: b.path, Message: "is set by the program, so the value that holds it must be an object"})
		}
		a.text = text
	}
	a.progress = bound
	return nil
}

// validate sets the bound values, and holds the arguments to the view and to the tool's own schema.
func (a *arguments) validate() error {
	if a.progress == valid {
		return nil
	}
	if a.view != nil {
		if err := a.enforce(a.view.stages); err != nil {
			return err
		}
	}
	in, err := a.contract.Decode(a.text, codec.Exact)
	if faults := a.contract.Verdict(a.text, err); faults != nil {
		return a.blameBindings(faults)
	}
	a.input, a.progress = in, valid
	return nil
}

// enforce sets the bound values, and holds the arguments to each stage, apart from those that it hides.
func (a *arguments) enforce(stages []*codec.Contract) error {
	if a.progress == unchecked {
		if err := codec.CheckSyntax(a.text); err != nil {
			return err
		}
		if _, _, respelt := hidden.Strip(a.text, a.contract.Schema, a.view.shown.Schema); respelt != nil {
			return refuseKeys(respelt, "repeats a hidden or bound parameter")
		}
		if err := a.bind(); err != nil {
			return err
		}
	}
	for _, stage := range stages {
		visible, _, _ := hidden.Strip(a.text, a.contract.Schema, stage.Schema)
		if faults := stage.Faults(visible); faults != nil {
			return a.blameBindings(faults)
		}
	}
	return nil
}

func refuseKeys(paths []string, message string) error {
	faults := make([]Fault, len(paths))
	for i, path := range paths {
		faults[i] = Fault{Path: path, Message: message}
	}
	return invalid(faults...)
}
