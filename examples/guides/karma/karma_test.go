package karma

import (
	"context"
	"strings"
	"testing"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/executor/executortest"
	"github.com/toolbind/toolbind/generated/hackernews"
)

// karmaOf is the code under test. It takes an executor, so a test can choose the backend.
func karmaOf(ctx context.Context, ex *executor.Executor, mention string) (int64, error) {
	user, err := hackernews.GetUser(ctx, ex, hackernews.GetUserInput{UserID: strings.TrimPrefix(mention, "@")})
	if err != nil {
		return 0, err
	}
	return user.Karma, nil
}

func TestKarmaOf(t *testing.T) {
	fake := new(executortest.Fake)
	executortest.Return(fake, hackernews.GetUserTool, &hackernews.GetUserOutput{ID: "reader", Karma: 42})

	karma, err := karmaOf(t.Context(), executor.New(fake), "@reader")
	if err != nil || karma != 42 {
		t.Fatalf("got %d and %v, want 42", karma, err)
	}

	inputs := executortest.Inputs(fake, hackernews.GetUserTool)
	if len(inputs) != 1 || inputs[0].UserID != "reader" {
		t.Errorf("the backend got %+v, want one call for reader", inputs)
	}
}
