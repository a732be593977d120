package mcpclient

import (
	"context"
	"errors"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/toolbind/toolbind/internal/remote/transport"
)

// In revision 2025-11-25 a tool may have to be called as a task: the call gives the
// task's id, and a second request waits for its result. The SDK has no part in that.

// declaresTasks reads the result of a handshake.
func declaresTasks(result []byte) bool {
	for _, key := range []string{"capabilities", "tasks", "requests", "tools", "call"} {
		result = readObject(result)[key]
	}
	return result != nil
}

func (s *session) needsTask(tool string) bool {
	tools := s.taskTools.Load()
	return s.runsTasks && tools != nil && slices.Contains(*tools, tool)
}

func asTask(request *jsonrpc.Request) {
	request.Params = slices.Concat([]byte(`{"task":{},`), request.Params[1:])
}

// awaitTask gives the result of the task that a call has started.
func (s *session) awaitTask(ctx context.Context, started reply, v *visitor) (reply, error) {
	id := readObject(started.members["task"])["taskId"]
	if id == nil {
		return started, nil // the server ran the call directly
	}
	result, err := s.aboutTask(ctx, "tasks/result", id, v)
	failure, failed := errors.AsType[*transport.Failure](err)
	if !failed {
		return result, err
	}
	if failure.Code != transport.ToolFailed {
		s.users.Go(func() {
			ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), grace)
			defer cancel()
			_, _ = s.aboutTask(ctx, "tasks/cancel", id, nil) // it may be over already
		})
	}
	// Whatever became of this request, the task had started, so the call must not be sent again.
	if failure.Ran == transport.RanNo {
		failure.Ran = transport.RanUnknown
		failure.Message += "; the call had been started as a task, and may have been carried out"
		if failure.Code != transport.Canceled {
			failure.Code, failure.Err = transport.OutcomeUnknown, nil
		}
	}
	return reply{}, failure
}

// aboutTask sends a request that the SDK does not have, in the place of a ping.
func (s *session) aboutTask(ctx context.Context, method string, id []byte, v *visitor) (reply, error) {
	x := &exchange{visitor: v, reduce: unlessFinal, rewrite: func(request *jsonrpc.Request) {
		request.Method, request.Params = method, slices.Concat([]byte(`{"taskId":`), id, []byte("}"))
	}}
	return s.request(ctx, x, true, func(ctx context.Context) error { return s.sdk.Ping(ctx, nil) })
}
