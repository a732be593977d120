// Package example has two faults that the compiler cannot see.
package example

import (
	"context"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/generated/github"
)

func closeIssue(ctx context.Context, ex *executor.Executor, number int64) error {
	_, err := github.UpdateAnIssue(ctx, ex, github.UpdateAnIssueInput{
		Owner:       "acme",
		IssueNumber: number,
		State:       new(github.UpdateAnIssueInputState("close")),
	})
	return err
}
