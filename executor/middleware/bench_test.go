package middleware_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/executor/middleware"
	"github.com/toolbind/toolbind/executor/provider"
	"github.com/toolbind/toolbind/generated/github"
	"github.com/toolbind/toolbind/internal/testing/testkit"
)

// webhooksResult gives real JSON, in which "email" is a key now and then.
func webhooksResult(b *testing.B, size int) *executor.Result {
	return executor.NewResult(fmt.Appendf(nil, `{"full_name":"acme/site","events":%s}`, testkit.WebhookList(b, size)))
}

// proseResult gives real descriptions of tools, with an "email:" line after every fiftieth.
func proseResult(b *testing.B, size int) *executor.Result {
	catalog, err := os.ReadFile(testkit.Corpus(b, "search", "livemcp", "tools.json"))
	require.NoError(b, err)
	var listed struct {
		Tools []struct{ Description string }
	}
	require.NoError(b, json.Unmarshal(catalog, &listed))
	var text strings.Builder
	for i := 0; text.Len() < size; i++ {
		fmt.Fprintln(&text, listed.Tools[i%len(listed.Tools)].Description)
		if i%50 == 0 {
			fmt.Fprintf(&text, "email: user%d@example.com\n", i)
		}
	}
	return executor.TextResult(text.String())
}

// BenchmarkRedact makes a typed call and a model's call: without the middleware, with nothing to remove, and with secrets.
func BenchmarkRedact(b *testing.B) {
	for _, size := range []int{5_000, 1_000_000, 10_000_000} {
		b.Run(fmt.Sprintf("typed/json/%dKB", size/1000), func(b *testing.B) { timeRedaction(b, webhooksResult(b, size), typedCall) })
		b.Run(fmt.Sprintf("model/json/%dKB", size/1000), func(b *testing.B) { timeRedaction(b, webhooksResult(b, size), modelCall) })
		b.Run(fmt.Sprintf("model/prose/%dKB", size/1000), func(b *testing.B) { timeRedaction(b, proseResult(b, size), modelCall) })
	}
}

func timeRedaction(b *testing.B, result *executor.Result, call func(*testing.B, *executor.Executor)) {
	backend := executor.BackendFunc(func(context.Context, *executor.Call) (*executor.Result, error) { return result, nil })
	for _, c := range []struct {
		name  string
		paths []string
	}{
		{"off", nil},
		{"clean", []string{"**.passphrase", "user.ssn"}},
		{"secrets", []string{"**.email", "**.node_id"}},
	} {
		b.Run(c.name, func(b *testing.B) { call(b, executor.New(backend, middleware.Redact(c.paths...))) })
	}
}

func typedCall(b *testing.B, ex *executor.Executor) {
	for b.Loop() {
		_, err := github.GetRepo(b.Context(), ex, github.GetRepoInput{Owner: "acme", Repo: "site"})
		require.NoError(b, err)
	}
}

func modelCall(b *testing.B, ex *executor.Executor) {
	set, err := provider.NewSet(provider.Rules{}, ex, []*executor.Tool{github.GetRepoTool.Tool})
	require.NoError(b, err)
	call := provider.Call{Name: set.Definitions()[0].Name, Arguments: `{"owner":"acme","repo":"site"}`}
	for b.Loop() {
		result, err := set.Execute(b.Context(), call)
		require.NoError(b, err)
		require.False(b, result.Failed)
	}
}
