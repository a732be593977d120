package mcpserver

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strconv"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/executor/progress"
	"github.com/toolbind/toolbind/internal/core/jsontree"
	"github.com/toolbind/toolbind/internal/core/schema"
	"github.com/toolbind/toolbind/internal/run/wiring"
)

// AskClient is an approver that asks the person at the client. Pass it to [executor.WithApprover], or call it from
// your own approver. A client may agree without asking anyone, so it cannot enforce a rule against the client's user.
func AskClient(ctx context.Context, call *executor.Call) error {
	c, isServed := ctx.Value(clientKey{}).(client)
	if !isServed {
		return errors.New("the call needs approval, and there is no MCP client to ask")
	}
	arguments, err := shownArguments(call)
	if err != nil {
		return err
	}
	return c.ask(ctx, &mcp.ElicitParams{
		Mode: "form", Message: "Run " + call.Tool().Slug() + " with these arguments?\n" + arguments,
		RequestedSchema: json.RawMessage(`{"type":"object","properties":{}}`),
	})
}

// refuseWithoutApprover gives the client plain words, and the program advice, where a call needs approval and has no approver.
// The client is not asked instead: the approval may be meant to come from someone else.
func (s *Server) refuseWithoutApprover() executor.Option {
	refuse := func(ctx context.Context, call *executor.Call) error {
		s.config.OnMisconfigured(ctx, &executor.Error{
			Code: executor.Misconfigured, Ran: executor.RanNo, Tool: call.Tool().Slug(),
			Message: "the call needs approval, and there is no approver; add executor.WithApprover, with mcpserver.AskClient to ask the client",
		})
		return errors.New("the call needs approval, and this server has nobody to ask, so it was not run")
	}
	return wiring.OptionFor(func(settings *wiring.Settings) executor.Option {
		if settings.HasApprover {
			return executor.Chain()
		}
		return executor.WithApprover(refuse)
	})
}

// client is the other end of a call.
type client interface {
	// ask gives nil if the person agrees.
	ask(context.Context, *mcp.ElicitParams) error
	report(progress.Update)
}

type clientKey struct{}

// work is a call from its start to its result.
type work func(context.Context, client) (*mcp.CallToolResult, error)

// firstWithRounds is the revision from which a server asks with a result, and no longer with a request of its own.
const firstWithRounds = "2026-07-28"

// withApprovals runs a call with a way to ask its client.
func (s *Server) withApprovals(ctx context.Context, request *mcp.CallToolRequest, user string, run work) (*mcp.CallToolResult, error) {
	switch {
	case request.Params.RequestState != "":
		return s.waiting.resume(ctx, request, user)
	case canAsk(request) && request.ProtocolVersion() >= firstWithRounds:
		return s.waiting.start(ctx, request, user, run)
	}
	return run(ctx, direct{ctx, request})
}

func canAsk(request *mcp.CallToolRequest) bool {
	offers := request.ClientCapabilities()
	return offers != nil && offers.Elicitation != nil && (offers.Elicitation.Form != nil || offers.Elicitation.URL == nil)
}

// direct is a client whose request stays open until the call ends.
type direct struct {
	ctx     context.Context // the request's
	request *mcp.CallToolRequest
}

func (d direct) report(update progress.Update) { notify(d.ctx, d.request, update) }

func (d direct) ask(ctx context.Context, question *mcp.ElicitParams) error {
	if !canAsk(d.request) {
		return errors.New("the call needs a person's approval, and this client cannot ask for it, so it was not run")
	}
	ctx, cancel := context.WithTimeout(ctx, approvalTimeout)
	defer cancel()
	answer, err := d.request.Session.Elicit(ctx, question)
	if err != nil {
		return errors.New("the call needs a person's approval, and the client gave no answer, so it was not run")
	}
	return verdict(answer)
}

func verdict(answer *mcp.ElicitResult) error {
	if answer == nil || answer.Action != "accept" {
		return errors.New("the user did not agree, so the call was not run")
	}
	return nil
}

// shownArguments gives the arguments that will run, without those that are not the client's
// to know: hidden and bound parameters, and undeclared ones that a hook has added.
func shownArguments(call *executor.Call) (string, error) {
	definition, err := call.Executor().Definition(call.Tool())
	if err != nil {
		return "", err
	}
	shown, shownErr := schema.Read(definition.InputSchema)
	whole, wholeErr := schema.Read([]byte(cmp.Or(call.Tool().Spec.InputSchema, "{}")))
	arguments, err := jsontree.Parse(call.Arguments())
	if err := errors.Join(shownErr, wholeErr, err); err != nil {
		return "", err
	}
	sent, _ := jsontree.Parse(call.Original()) // nil where it had to be repaired
	view{shown, whole}.prune(arguments, sent, nil)
	var text bytes.Buffer
	err = json.Indent(&text, arguments.JSON(), "", "  ")
	return text.String(), err
}

// view is a tool's input schema as the client has it, and as it really is.
type view struct{ shown, whole *schema.Node }

func (v view) prune(value, sent *jsontree.Value, path schema.Path) {
	for i, item := range value.Elements() {
		v.prune(item, sent.Child(strconv.Itoa(i)), path)
	}
	value.Members = slices.DeleteFunc(value.Members, func(m jsontree.Member) bool {
		inner := append(slices.Clip(path), m.Key)
		isAdded := sent.Is(jsontree.Object) && sent.Get(m.Key) == nil
		if v.shown.At(inner) == nil && (isAdded || v.whole.At(inner) != nil) {
			return true
		}
		v.prune(m.Value, sent.Get(m.Key), inner)
		return false
	})
}
