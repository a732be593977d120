// Package desk runs the sample library's tools in this process.
package desk

import (
	"context"
	"errors"
	"fmt"

	"github.com/toolbind/toolbind/examples/providers/tools/library"
	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/executor/local"
)

// New gives an executor for the library's main branch.
func New(opts ...executor.Option) *executor.Executor {
	backend := local.New(
		local.Handle(library.BooksSearchTool, search),
		local.Handle(library.GetCoverTool, cover),
		local.Handle(library.LendBookTool, lend),
		local.Handle(library.SendRemindersTool, remind),
	)
	return executor.New(backend, library.BindBranch("main"), executor.Chain(opts...))
}

func search(_ context.Context, _ *executor.Call, in *library.BooksSearchInput) (*executor.Result, error) {
	titles := []string{in.Query + " I", in.Query + " II", in.Query + " III"}
	if in.Top != nil {
		titles = titles[:min(len(titles), int(*in.Top))]
	}
	return executor.ResultOf(titles)
}

func cover(context.Context, *executor.Call, *library.GetCoverInput) (*executor.Result, error) {
	return executor.NewResult(nil, executor.Image("image/png", []byte("\x89PNG"))), nil
}

func lend(_ context.Context, call *executor.Call, in *library.LendBookInput) (*executor.Result, error) {
	if in.ID == 0 {
		return nil, errors.New("that book is lent already")
	}
	return executor.NewResult(call.Arguments()), nil
}

func remind(_ context.Context, _ *executor.Call, in *library.SendRemindersInput) (*executor.Result, error) {
	if in.Member != nil {
		return executor.TextResult(fmt.Sprintf("reminded %s", *in.Member)), nil
	}
	return executor.TextResult("reminded everyone"), nil
}
