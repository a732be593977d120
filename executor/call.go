package executor

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
)

// Call is one call on its way through the executor. It belongs to the goroutine that runs it.
type Call struct {
	ID string
	// Session, User, Account and Auth go to the backend. A [Before] hook may change them.
	// After that step only the credentials in Auth may change; any other change fails the call.
	Session, User, Account string
	Auth                   Auth
	// Repairs is what had to be mended in the arguments, and FromModel says that a model wrote them.
	Repairs   []Repair
	FromModel bool

	stage       stage
	wantsOutput bool
	ran         Ran

	asked    *Tool // as the caller gave it; settings.tool may be the typed tool of that name
	executor *Executor
	options  []Option
	settings *settings

	original []byte
	args     arguments
	resumed  *Plan
	answer   *Result
	output   any
	kept     map[any]any
}

// stage is how far a call has got.
type stage uint8

const (
	checking stage = iota
	modifyingInput
	waiting   // for approval
	skipped   // by a gate
	answered  // by a hook
	executing // by the backend, or a cache in front of it
)

// Repair is one change that the executor made to a model's arguments.
type Repair struct {
	Path   string // empty for the arguments as a whole
	Change string
}

// Auth holds credentials for one call, in place of a connected account's. It never prints them.
type Auth struct {
	BaseURL        string
	Headers, Query map[string]string
	Body           json.RawMessage // an object, added to the request's body
}

// SetHeader sets one header.
func (a *Auth) SetHeader(name, value string) {
	if a.Headers == nil {
		a.Headers = map[string]string{}
	}
	a.Headers[name] = value
}

// IsZero reports whether nothing is set.
func (a Auth) IsZero() bool {
	return a.BaseURL == "" && len(a.Headers) == 0 && len(a.Query) == 0 && len(a.Body) == 0
}

const hiddenAuth = "[auth]"

// Format hides the credentials from fmt.
func (Auth) Format(f fmt.State, _ rune) { _, _ = f.Write([]byte(hiddenAuth)) }

// MarshalText hides the credentials from encoding/json.
func (Auth) MarshalText() ([]byte, error) { return []byte(hiddenAuth), nil }

// String gives the ids of a call, and none of its values, so that a call is safe to print or log.
func (c *Call) String() string { return c.Tool().Slug() + " " + c.ID }

var (
	processID = sync.OnceValue(func() string { return "call_" + strconv.FormatUint(rand.Uint64(), 36) + "_" })
	callCount atomic.Uint64
)

func (ex *Executor) newCall(tool *Tool, args []byte, opts []Option) *Call {
	s := ex.settings(tool, opts)
	c := &Call{
		ID: s.callID, Session: s.session, User: s.user, Account: s.account,
		asked: tool, executor: ex, options: opts, settings: s, original: args, ran: RanNo,
	}
	if c.ID == "" {
		var id [40]byte
		c.ID = string(strconv.AppendUint(append(id[:0], processID()...), callCount.Add(1), 32))
	}
	return c
}

// Tool gives the tool that is called. Where the executor's options know a typed tool of that name, it is that one.
func (c *Call) Tool() *Tool { return c.settings.tool }

// Executed reports whether the call has got as far as the backend, or a cache in front of it.
func (c *Call) Executed() bool { return c.stage == executing }

// Resumed reports whether the call has waited, and now runs by [Executor.Resume].
func (c *Call) Resumed() bool { return c.resumed != nil }

// Original gives a copy of the arguments as the caller or the model wrote them.
func (c *Call) Original() json.RawMessage { return slices.Clone(c.original) }

// Arguments gives a copy of the arguments as they stand. From approval on, they are those that run.
func (c *Call) Arguments() json.RawMessage { return slices.Clone(c.args.text) }

// DecodeArguments reads the arguments into v as encoding/json does. A number in an interface keeps its digits, as a json.Number.
func (c *Call) DecodeArguments(v any) error { return (&Result{data: c.args.text}).Decode(v) }

// SetArguments replaces the arguments with v, encoded. They are validated again
// before the call runs. It works only in a [Before] hook; in a typed one it also discards the changes to the input.
func (c *Call) SetArguments(v any) error {
	if c.stage != modifyingInput {
		return Errorf(Misconfigured, "arguments can be changed only in a before hook")
	}
	text, err := marshal(v)
	if err == nil {
		c.args.set(slices.Clone(text))
	}
	return err
}

// Answer gives the call its result, in a [Before] hook. Only the backend is
// left out: validation, approval and the output modifiers still happen.
func (c *Call) Answer(result *Result) {
	if c.stage == modifyingInput {
		c.answer = result
	}
}

// Executor gives an executor with this call's options, for a backend whose calls
// hold further calls. Those then pass their own tools' gates, hooks and approvals.
func (c *Call) Executor() *Executor {
	unwired := func(s *settings) { s.Restore, s.Hold = nil, false }
	return c.executor.With(Chain(c.options...), WithUser(c.User), WithSession(c.Session), WithCallID(""), Capture(nil), unwired)
}

// Input gives a copy of a call's arguments as the tool's input type.
func Input[In, Out any](call *Call, tool Typed[In, Out]) (*In, error) {
	in, err := call.inputOf(tool.Tool)
	typed, _ := in.(*In)
	return typed, err
}

func (c *Call) inputOf(tool *Tool) (any, error) {
	switch {
	case c.args.text == nil || !tool.SameAs(c.Tool()):
		return nil, Errorf(Misconfigured, "the call has no arguments of %s", tool.Slug())
	case !tool.hasTypesOf(c.Tool()):
		return tool.Decode(c.args.text)
	}
	return c.args.take()
}

// Key is a place where a hook keeps a value for a later hook of the same call.
// Declare one as a variable, and use its address.
type Key[T any] struct{ _ byte }

// Set keeps v with the call.
func (k *Key[T]) Set(call *Call, v T) {
	if call.kept == nil {
		call.kept = map[any]any{}
	}
	call.kept[k] = v
}

// Get gives what was kept.
func (k *Key[T]) Get(call *Call) (T, bool) {
	v, ok := call.kept[k].(T)
	return v, ok
}
