package providers

import (
	"encoding/json"
	"testing"

	"github.com/openai/openai-go/v3"
	"github.com/stretchr/testify/require"

	"github.com/toolbind/toolbind/examples/providers/desk"
	"github.com/toolbind/toolbind/examples/providers/tools/library"
	anthropictools "github.com/toolbind/toolbind/examples/providers/tools/provider/anthropic"
	openaitools "github.com/toolbind/toolbind/examples/providers/tools/provider/openai-strict"
	"github.com/toolbind/toolbind/executor"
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

// BenchmarkHandle answers a completion: with one plain call, and with two whose aliases and nulls must be turned back.
func BenchmarkHandle(b *testing.B) {
	tools, err := openaitools.NewChat(desk.New(), library.Tools())
	require.NoError(b, err)
	search := call{"c", tools.Set().Definitions()[0].Name, `{"query":"Dune","top_81bf98":2,"language":null}`}
	for name, calls := range map[string][]call{"plain": {{"c", "send_reminders", `{"member":"m1"}`}}, "restored": {search, search}} {
		text, _ := json.Marshal(replyChat(turn{calls: calls}))
		var completion openai.ChatCompletion
		require.NoError(b, json.Unmarshal(text, &completion))
		messages, _ := tools.Handle(b.Context(), &completion)
		require.NotContains(b, messages[1].OfTool.Content.OfString.Value, "Error")
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, _ = tools.Handle(b.Context(), &completion)
			}
		})
	}
}
