package local_test

import (
	"context"
	"fmt"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/executor/local"
	"github.com/toolbind/toolbind/generated/hackernews"
)

func Example() {
	backend := local.New(
		local.Handle(hackernews.GetUserTool, func(_ context.Context, _ *executor.Call, in *hackernews.GetUserInput) (*hackernews.GetUserOutput, error) {
			return &hackernews.GetUserOutput{ID: in.UserID, Karma: 12}, nil
		}),
		// This tool's catalog declares no output fields, so its output is an executor.Result.
		local.Handle(hackernews.GetFrontpageTool, func(context.Context, *executor.Call, *hackernews.GetFrontpageInput) (*hackernews.GetFrontpageOutput, error) {
			return executor.ResultOf([]string{"First story", "Second story"})
		}),
	)
	ctx, ex := context.Background(), executor.New(backend)
	user, _ := hackernews.GetUser(ctx, ex, hackernews.GetUserInput{UserID: "ada"})
	fmt.Println(user.ID, user.Karma)

	page, _ := hackernews.GetFrontpage(ctx, ex, hackernews.GetFrontpageInput{})
	var titles []string
	err := page.Decode(&titles)
	fmt.Println(titles, err)
	// Output:
	// ada 12
	// [First story Second story] <nil>
}
