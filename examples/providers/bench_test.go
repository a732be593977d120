package providers

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/openai/openai-go/v3"
	"github.com/stretchr/testify/require"

	"github.com/toolbind/toolbind/examples/providers/desk"
	"github.com/toolbind/toolbind/examples/providers/tools/library"
	anthropictools "github.com/toolbind/toolbind/examples/providers/tools/provider/anthropic"
	openaitools "github.com/toolbind/toolbind/examples/providers/tools/provider/openai-strict"
	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/executor/agent"
	"github.com/toolbind/toolbind/generator/config"
	"github.com/toolbind/toolbind/internal/testing/testkit"
)

// BenchmarkWrap takes four tools to the SDK's types.
func BenchmarkWrap(b *testing.B) {
	ex := desk.New()
	unchanged := executor.ModifySchema(func(*executor.Tool, *executor.Definition) error { return nil })
	for name, ex := range map[string]*executor.Executor{"generated": ex, "modified": ex.With(unchanged)} {
		b.Run("openai-strict/"+name, func(b *testing.B) {
			for b.Loop() {
				tools, _ := openaitools.NewChat(ex, library.Tools())
				tools.Tools()
			}
		})
		b.Run("anthropic/"+name, func(b *testing.B) {
			for b.Loop() {
				tools, _ := anthropictools.New(ex, library.Tools())
				tools.Tools()
			}
		})
	}
}

// bareCompletion is as OpenAI itself sends one, with no reasoning to give back.
const bareCompletion = `{"id":"chatcmpl-B9MBs8CjcvOU2jLn4n570S5qMJKcT","object":"chat.completion","created":1741569952,"model":"gpt-4.1-2025-04-14",
	"choices":[{"index":0,"message":{"role":"assistant","content":null,"refusal":null,"annotations":[],
		"tool_calls":[{"id":"c","type":"function","function":{"name":"send_reminders","arguments":%q}}]},"logprobs":null,"finish_reason":"tool_calls"}],
	"usage":{"prompt_tokens":82,"completion_tokens":17,"total_tokens":99,"prompt_tokens_details":{"cached_tokens":0,"audio_tokens":0},
		"completion_tokens_details":{"reasoning_tokens":0,"audio_tokens":0}},"service_tier":"default"}`

// BenchmarkHandle answers a completion. The plain one has reasoning to give back, and so has the restored one, with two calls
// whose aliases and nulls must be turned back. Beside each is the time in which the SDK reads it.
func BenchmarkHandle(b *testing.B) {
	tools, err := openaitools.NewChat(desk.New(), library.Tools())
	require.NoError(b, err)
	search := call{"c", tools.Set().Definitions()[0].Name, `{"query":"Dune","top_81bf98":2,"language":null}`}
	plain, _ := json.Marshal(replyChat(turn{calls: []call{{"c", "send_reminders", `{"member":"m1"}`}}}))
	restored, _ := json.Marshal(replyChat(turn{calls: []call{search, search}}))
	for name, text := range map[string][]byte{
		"plain": plain, "restored": restored,
		"bare": fmt.Appendf(nil, bareCompletion, `{"member":"m1"}`),
		"30KB": fmt.Appendf(nil, bareCompletion, `{"member":"`+strings.Repeat(`one line.\n`, 2700)+`"}`),
	} {
		var completion openai.ChatCompletion
		require.NoError(b, completion.UnmarshalJSON(text))
		messages, _ := tools.Handle(b.Context(), &completion)
		require.NotContains(b, messages[1].OfTool.Content.OfString.Value, "Error")
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, _ = tools.Handle(b.Context(), &completion)
			}
		})
		b.Run(name+" sdk", func(b *testing.B) {
			for b.Loop() {
				_ = new(openai.ChatCompletion).UnmarshalJSON(text)
			}
		})
	}
}

// BenchmarkConversation has a model on loopback call a tool in each turn but the last. In a program's own loop each message is
// converted once, so nearly all the time is the SDK's, which writes the whole history for each request. That is the agent's floor.
func BenchmarkConversation(b *testing.B) {
	kilobyte := strings.Repeat("some words", 100)
	ex := desk.New(executor.After(func(_ context.Context, _ *executor.Call, result *executor.Result) error {
		result.SetText(kilobyte)
		return nil
	}))
	for _, api := range benchedAPIs {
		own := drivers[slices.IndexFunc(drivers, func(d driver) bool { return d.name == api.name })]
		for _, turns := range []int{50, 500} {
			b.Run(fmt.Sprint(api.name, "/", turns), func(b *testing.B) {
				s := serveCanned(b, callsThenAnswer(api.dialect, turns)...)
				a, err := agent.New(models[api.name](s), ex, library.Tools(), agent.WithMaxTurns(turns))
				require.NoError(b, err)
				b.Run("own loop", repeat(func(ctx context.Context) error { return failureOf(own.ask(ctx, s, ex, nil)) }))
				b.Run("agent", repeat(func(ctx context.Context) error { return failureOf(a.Run(ctx, []agent.Message{agent.User(question)})) }))
			})
		}
	}
}

func callsThenAnswer(d dialect, turns int) []*httptest.ResponseRecorder {
	replies := make([]*httptest.ResponseRecorder, turns)
	for i := range replies {
		var t turn
		if i < turns-1 {
			t.calls = []call{{fmt.Sprint("call_", i), "send_reminders", `{"member":"m1"}`}}
		}
		replies[i] = httptest.NewRecorder()
		replies[i].Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(replies[i]).Encode(d.reply(t))
	}
	return replies
}

// BenchmarkFirstCall starts a program that has GitHub's 823 tools. Its figure is the time from main to the result of the first call.
func BenchmarkFirstCall(b *testing.B) {
	m := testkit.NewModule(b)
	cfg := config.Config{Out: "tools", Catalogs: []string{testkit.Corpus(b, "composio", "github.json")}}
	cfg.Providers = []string{"openai-strict", "anthropic", "eino", "fantasy"}
	cfg.ToolLimit = 1000
	m.Generate(cfg)
	for name, from := range map[string]string{"go.mod": "../go.mod", "go.sum": "../go.sum", "main.go": "testdata/firstcall.go"} {
		text, err := os.ReadFile(from)
		require.NoError(b, err)
		m.Write(name, string(text))
	}
	m.Go("mod", "edit", "-module", testkit.ModulePath, "-replace", "github.com/toolbind/toolbind="+testkit.Root())
	m.Go("build", "-o", "firstcall", ".")
	for _, way := range []string{"typed", "set", "ungenerated", "responses", "anthropic", "agent", "search", "eino", "fantasy"} {
		b.Run(way, func(b *testing.B) {
			var times []time.Duration
			for b.Loop() {
				out, err := exec.CommandContext(b.Context(), filepath.Join(m.Dir, "firstcall"), way).CombinedOutput()
				require.NoError(b, err, "%s", out)
				took, err := time.ParseDuration(string(out))
				require.NoError(b, err)
				times = append(times, took)
			}
			slices.Sort(times)
			b.ReportMetric(float64(times[len(times)/2]), "ns/op")
		})
	}
}
