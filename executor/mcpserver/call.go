package mcpserver

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"go.opentelemetry.io/otel/propagation"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/executor/progress"
	"github.com/toolbind/toolbind/executor/provider"
)

// handler runs the calls of one definition.
func (s *Server) handler(d provider.Definition) mcp.ToolHandler {
	_, isProgramsOwn := s.names[d.Tool] // and not one of the search's
	return func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		id, err := s.identityOf(request)
		if err != nil {
			return nil, err
		}
		set, opts := s.set, id.options()
		switch {
		case isProgramsOwn && !id.sees(d.Tool): // in the SDK's words for a tool that does not exist
			return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: fmt.Sprintf("unknown tool %q", d.Name)}
		case !isProgramsOwn && id.User != "":
			opts = nil
			set, err = s.setFor(id)
			if err != nil {
				return nil, s.misconfigured(ctx, err)
			}
		}
		return s.withApprovals(withTrace(ctx, request), request, id.User, func(ctx context.Context, c client) (*mcp.CallToolResult, error) {
			call := provider.Call{Name: d.Name, Arguments: string(request.Params.Arguments)}
			opts := append(opts, s.refuseWithoutApprover())
			if request.Params.GetProgressToken() != nil {
				opts = append(opts, progress.Hook(func(_ context.Context, _ *executor.Call, update progress.Update) { c.report(update) }))
			}
			result, err := set.Execute(context.WithValue(ctx, clientKey{}, c), call, opts...)
			return s.answer(ctx, result, err)
		})
	}
}

// withTrace makes the call's spans children of the client's.
func withTrace(ctx context.Context, request *mcp.CallToolRequest) context.Context {
	carrier := propagation.MapCarrier{}
	for _, key := range (propagation.TraceContext{}).Fields() {
		carrier[key], _ = request.Params.Meta[key].(string)
	}
	return propagation.TraceContext{}.Extract(ctx, carrier)
}

// notify passes on the numbers alone, since no output modifier has seen the message.
func notify(ctx context.Context, request *mcp.CallToolRequest, update progress.Update) {
	if token := request.Params.GetProgressToken(); token != nil {
		// A client that has gone shows in the call's context.
		_ = request.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: token, Progress: update.Done, Total: update.Total})
	}
}

func (s *Server) answer(ctx context.Context, result provider.Result, err error) (*mcp.CallToolResult, error) {
	switch failure := result.Err; {
	case failure != nil && failure.Code == executor.Misconfigured:
		return nil, s.misconfigured(ctx, failure)
	case failure != nil && failure.Code == executor.Pending:
		return refusal(cannotWait), nil
	case err != nil:
		return nil, err
	}
	answer := &mcp.CallToolResult{Content: provider.Map(result.Whole(), content), IsError: result.Failed}
	if result.Failed {
		return answer, nil
	}
	if data := result.Output.JSON(); bytes.HasPrefix(data, []byte("{")) { // older clients take only an object
		answer.StructuredContent = data
	}
	return answer, nil
}

func refusal(words string) *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: words}}, IsError: true}
}

// misconfigured tells the program, and gives what the client is told. The error's own message is advice for the programmer.
func (s *Server) misconfigured(ctx context.Context, err error) error {
	failure, ok := errors.AsType[*executor.Error](err)
	if !ok {
		failure = executor.Errorf(executor.Misconfigured, "%w", err)
	}
	s.config.OnMisconfigured(ctx, failure)
	outcome := "the call was not carried out"
	if failure.Ran == executor.RanYes || failure.Ran == executor.RanUnknown {
		outcome = "some of the call may have been carried out"
	}
	return &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: "the tool is not available on this server; " + outcome}
}

// cannotWait answers a call that an approver wants to hold. Its plan is not the client's to keep.
const cannotWait = "the call needs approval, which this server cannot wait for, so it was not run"

func content(p executor.Part) mcp.Content {
	switch {
	case p.Kind == executor.ImagePart && p.Data != nil:
		return &mcp.ImageContent{Data: p.Data, MIMEType: p.MediaType}
	case p.Kind == executor.AudioPart && p.Data != nil:
		return &mcp.AudioContent{Data: p.Data, MIMEType: p.MediaType}
	case p.Kind == executor.TextPart || p.URI == "":
		return &mcp.TextContent{Text: p.String()}
	case p.Text == "" && p.Data == nil:
		return &mcp.ResourceLink{URI: p.URI, Name: cmp.Or(p.Name, p.URI), MIMEType: p.MediaType}
	case p.Text != "": // a resource is one or the other
		p.Data = nil
	}
	return &mcp.EmbeddedResource{Resource: &mcp.ResourceContents{URI: p.URI, MIMEType: p.MediaType, Text: p.Text, Blob: p.Data}}
}
