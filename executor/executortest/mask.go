package executortest

import (
	"bytes"
	"context"
	"errors"
	"os"
	"slices"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/executor/internal/redact"
	"github.com/toolbind/toolbind/internal/core/jsontree"
	"github.com/toolbind/toolbind/internal/core/suggest"
	"github.com/toolbind/toolbind/internal/remote/secret"
)

// In arguments the mark stands for any value when they are replayed. A result must still fit its Go type.
const (
	argumentStyle = redact.KeepKeys
	resultStyle   = redact.KeepTypes
)

// mask takes credentials out of calls and their outcomes.
type mask struct {
	keys    []string
	secrets secret.Set
}

func newMask(opts Options) mask {
	m := mask{secrets: secret.Set{}.With(secret.InSettings(os.Environ())...).Distinct().With(opts.Secrets...)}
	m.secrets = append(m.secrets, opts.Secrets...) // the short ones too
	for _, key := range opts.Keys {
		m.keys = append(m.keys, suggest.Fold(key))
	}
	return m
}

func (m mask) isSecretKey(key []byte) bool {
	return slices.Contains(m.keys, string(key)) || namesCredential(key)
}

// request gives a call as it may be shown, and the values that are secret in it.
func (m mask) request(call *executor.Call) (request, []string, error) {
	known := slices.Concat(m.secrets, secret.Set{}.With(secret.InAuth(secret.Auth(call.Auth))...))
	req := requestOf(call)
	known = append(known, credentialsIn(string(req.Arguments))...)
	redactor := redact.New(redact.Config{Named: m.isSecretKey, Known: known, Style: argumentStyle, Mark: secret.Mark})
	err := req.mask(redactor)
	return req, redactor.Values(), err
}

// entry gives a call and its outcome as they may be stored, and the values that were masked in them.
func (m mask) entry(call *executor.Call, r *executor.Result, failed error) (entry, []string, error) {
	req, known, err := m.request(call)
	if err != nil {
		return entry{}, nil, err
	}
	removed, _ := redact.Removed.Get(call)
	paths, err := redact.Compile(removed...)
	if err != nil {
		return entry{}, nil, err
	}
	e := entry{request: req}
	if failed != nil {
		e.Error, r = failureOf(failed)
		known = append(known, credentialsIn(e.Error.Message)...)
	}
	known = append(known, credentialsInResult(r)...)
	redactor := redact.New(redact.Config{
		Paths: paths, Named: m.isSecretKey, Known: known, Public: constants(call.Tool()), Style: resultStyle, Mark: secret.Mark,
	})
	if err := e.setOutcome(r, redactor); err != nil {
		return entry{}, nil, err
	}
	values := redactor.Values()
	err = e.mask(redact.ForValues(values, argumentStyle, secret.Mark)) // the arguments may hold what the result lost
	return e, values, err
}

// maskAcross masks in each call the credentials that were found in any. A token that one call
// returns is often an argument of the next, under a name that says nothing.
func maskAcross(calls []entry, values []string) error {
	values = secret.Set(values).Distinct()
	if len(values) == 0 {
		return nil
	}
	inArguments, inResults := redact.ForValues(values, argumentStyle, secret.Mark), redact.ForValues(values, resultStyle, secret.Mark)
	for i := range calls {
		e := &calls[i]
		if err := e.mask(inArguments); err != nil {
			return err
		}
		if err := e.setOutcome(e.Result.restore(), inResults); err != nil {
			return err
		}
	}
	return nil
}

// mask masks a request in place.
func (r *request) mask(redactor *redact.Redactor) error {
	args, user := &redact.Copy{Text: r.Arguments}, &redact.Copy{Text: []byte(r.User)}
	if _, err := redactor.Redact(args, user); err != nil {
		*r = request{Toolkit: r.Toolkit, Tool: r.Tool}
		return err
	}
	r.Arguments, r.User = args.Text, string(user.Text)
	return nil
}

// setOutcome stores a masked result, which may be nil, and masks the failure's message with it.
func (e *entry) setOutcome(r *executor.Result, redactor *redact.Redactor) error {
	message, given := new(redact.Copy), r
	if e.Error != nil {
		message.Text = []byte(e.Error.Message)
	}
	if given == nil {
		given = new(executor.Result)
	}
	masked, err := redactor.Result(given, message)
	if err != nil {
		return err
	}
	if e.Error != nil {
		e.Error.Message = string(message.Text)
	}
	if r != nil {
		e.Result = resultOf(masked.Clone())
	}
	return nil
}

func resultOf(r *executor.Result) *result {
	out := &result{JSON: r.JSON(), Parts: r.Parts(), Failed: r.Failed(), LogID: r.LogID}
	if len(out.Parts) == 1 && out.Parts[0].Kind == executor.TextPart && out.JSON != nil && bytes.Equal([]byte(out.Parts[0].Text), out.JSON) {
		out.Parts = nil // replaying derives it again
	}
	return out
}

// failureOf gives a backend's error as it is stored, and the result that came with it.
func failureOf(err error) (*failure, *executor.Result) {
	f := &failure{Code: executor.ToolFailed, Message: err.Error()}
	known, ok := errors.AsType[*executor.Error](err)
	switch {
	case ok:
		f.Code, f.Ran, f.Status, f.RequestID, f.LogID = known.Code, known.Ran, known.Status, known.RequestID, known.LogID
		return f, known.Result
	case errors.Is(err, context.DeadlineExceeded):
		f.Code = executor.Timeout
	case errors.Is(err, context.Canceled):
		f.Code = executor.Canceled
	}
	return f, nil
}

// constants gives the strings that a tool's output schema fixes. They tell a union's branches apart, so masking leaves them.
func constants(tool *executor.Tool) map[string]bool {
	found := map[string]bool{}
	root, _ := jsontree.Parse([]byte(tool.Spec.OutputSchema)) // nil where there is none
	for _, v := range root.Walk() {
		fixed := v.Get("const")
		if values := v.Get("enum").Elements(); len(values) == 1 {
			fixed = values[0]
		}
		if fixed.Is(jsontree.String) {
			found[fixed.Text] = true
		}
	}
	return found
}
