package mcpclient

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolbind/toolbind/internal/remote/mcpwire"
	"github.com/toolbind/toolbind/internal/remote/transport"
)

// Call is one call of a tool.
type Call struct {
	Caller
	Tool        string
	InputSchema string
	Arguments   json.RawMessage // which the executor has checked

	// OnProgress and Ask may be nil. They run on the goroutine that calls Execute.
	OnProgress func(context.Context, Progress)
	Ask        func(context.Context, Question) (Answer, error)
}

// Execute runs a call. It is sent again only where the server says that it has not run it. An error is a [*transport.Failure].
func (c *Client) Execute(ctx context.Context, call Call) (*transport.Result, error) {
	if err := c.checkAuth(call.Auth); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(call.Env, func(setting string) bool { return !isSetting(setting) }) {
		return nil, transport.Failf(transport.Misconfigured, "each variable that EnvFor gives must be NAME=value")
	}
	return authorized(ctx, c, call.Caller, func() (*transport.Result, error) { return c.executeWithRepairs(ctx, call) })
}

func (c *Client) executeWithRepairs(ctx context.Context, call Call) (*transport.Result, error) {
	result, err := c.execute(ctx, call, false)
	if errors.Is(err, errSessionLost) {
		result, err = c.execute(ctx, call, false)
	}
	// The tool's schema may have come to mark other arguments for headers.
	if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok && refusal.Code == mcp.CodeHeaderMismatch {
		result, err = c.execute(ctx, call, true)
	}
	return result, err
}

func (c *Client) execute(ctx context.Context, call Call, listAgain bool) (*transport.Result, error) {
	s, err := c.acquire(ctx, call.Caller)
	if err != nil {
		return nil, err
	}
	defer s.release()
	// The list says which arguments go into headers, and which tools run only as tasks.
	needsList := s.runsTasks || c.url != nil && strings.Contains(call.InputSchema, headerMark)
	if listAgain || needsList && s.taskTools.Load() == nil {
		if _, err := s.list(ctx, nil); err != nil {
			return nil, notSent(err, s.peer())
		}
	}
	if areValid, isMarked := s.marked.Load(call.Tool); isMarked && !areValid.(bool) {
		return nil, transport.Failf(transport.Unavailable, "%s gives this tool an invalid %s, so no client may call it", s.peer().Name, headerMark)
	}
	v := newVisitor(s, call)
	defer v.leave()
	answer, err := s.rounds(ctx, call, v)
	if err != nil {
		return nil, v.explain(nil, err)
	}
	result, err := readResult(answer, s.peer())
	err = v.explain(result, err)
	if err != nil {
		return nil, err
	}
	return result, nil
}

// mostRounds bounds how often one call may come back with questions.
const mostRounds = 10

// rounds sends the call, and again with the answers for as long as the server's result is a list of questions.
func (s *session) rounds(ctx context.Context, call Call, v *visitor) (reply, error) {
	params, withheld := s.params(call)
	for round := 1; ; round++ {
		params.Meta = v.meta(ctx)
		result, err := s.send(ctx, params, withheld, v)
		if err != nil || call.Ask == nil || round == mostRounds {
			return result, err
		}
		members := result.members
		if members.text("resultType") != inputRequired {
			return result, nil
		}
		params.RequestState = members.text("requestState")
		params.InputResponses, err = v.answerAll(ctx, readObject(members["inputRequests"]))
		if err != nil || params.InputResponses == nil {
			return result, err
		}
	}
}

// params keeps the arguments from the SDK, unless it must copy some into headers.
func (s *session) params(call Call) (_ mcp.CallToolParams, withheld []mcpwire.Member) {
	if _, isMarked := s.marked.Load(call.Tool); isMarked {
		return mcp.CallToolParams{Name: call.Tool, Arguments: call.Arguments}, nil
	}
	return mcp.CallToolParams{Name: call.Tool}, []mcpwire.Member{mcpwire.NewMember("arguments", call.Arguments)}
}

func (s *session) send(ctx context.Context, params mcp.CallToolParams, withheld []mcpwire.Member, v *visitor) (reply, error) {
	x := &exchange{reduce: unlessFinal, withheld: withheld, visitor: v}
	isTask := s.needsTask(params.Name)
	if isTask {
		x.rewrite = asTask
	}
	result, err := s.request(ctx, x, true, func(ctx context.Context) error {
		_, err := s.sdk.CallTool(ctx, &params)
		return err
	})
	if err == nil && isTask {
		return s.awaitTask(ctx, result, v)
	}
	return result, err
}

// notSent is the failure of a call that needed the list of tools, and did not get it.
func notSent(err error, peer transport.Peer) *transport.Failure {
	failure, ok := errors.AsType[*transport.Failure](err)
	if !ok || failure.Code == transport.OutcomeUnknown {
		failure = transport.Failf(transport.Unavailable, "cannot list the tools of %s: %v", peer.Name, err)
	}
	failure.Ran = transport.RanNo
	return failure
}

// unlessFinal spares the SDK a second decoding of every result but those that only ask for another round.
func unlessFinal(result reply) []byte {
	members := result.members
	if members.text("resultType") != inputRequired || len(readObject(members["inputRequests"])) > 0 {
		return []byte("{}")
	}
	const again = `{"resultType":"input_required","inputRequests":{}`
	if state := members["requestState"]; state != nil {
		return slices.Concat([]byte(again+`,"requestState":`), state, []byte("}"))
	}
	return []byte(again + "}")
}
