package providers

import (
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime"
	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/responses"
	"github.com/stretchr/testify/require"
	"google.golang.org/genai"

	anthropictools "github.com/toolbind/toolbind/examples/providers/tools/provider/anthropic"
	bedrocktools "github.com/toolbind/toolbind/examples/providers/tools/provider/bedrock"
	geminitools "github.com/toolbind/toolbind/examples/providers/tools/provider/gemini"
	openaitools "github.com/toolbind/toolbind/examples/providers/tools/provider/openai-strict"
)

// streamReaders has two ways to read a stream: the SDK's events alone, which is the floor, and the adapter's whole response.
type streamReaders struct{ sdk, adapter func(context.Context) error }

func drain(stream interface {
	Next() bool
	Err() error
}) error {
	for stream.Next() {
	}
	return stream.Err()
}

func failureOf[T any](_ T, err error) error { return err }

func chatReaders(s *script) streamReaders {
	client, params := openAIClient(s, chatDialect), openai.ChatCompletionNewParams{Model: "m"}
	return streamReaders{
		func(ctx context.Context) error { return drain(client.Chat.Completions.NewStreaming(ctx, params)) },
		func(ctx context.Context) error {
			return failureOf(openaitools.CollectChat(client.Chat.Completions.NewStreaming(ctx, params), nil))
		},
	}
}

func responsesReaders(s *script) streamReaders {
	client, params := openAIClient(s, responsesDialect), responses.ResponseNewParams{Model: "m"}
	return streamReaders{
		func(ctx context.Context) error { return drain(client.Responses.NewStreaming(ctx, params)) },
		func(ctx context.Context) error {
			return failureOf(openaitools.CollectResponse(client.Responses.NewStreaming(ctx, params), nil))
		},
	}
}

func anthropicReaders(s *script) streamReaders {
	client, params := anthropicClient(s), anthropic.MessageNewParams{Model: "m", MaxTokens: 100}
	return streamReaders{
		func(ctx context.Context) error { return drain(client.Messages.NewStreaming(ctx, params)) },
		func(ctx context.Context) error {
			return failureOf(anthropictools.Collect(client.Messages.NewStreaming(ctx, params), nil))
		},
	}
}

func geminiReaders(s *script) streamReaders {
	client, contents := geminiClient(s), genai.Text(question)
	return streamReaders{
		func(ctx context.Context) error {
			for _, err := range client.Models.GenerateContentStream(ctx, "m", contents, nil) {
				if err != nil {
					return err
				}
			}
			return nil
		},
		func(ctx context.Context) error {
			return failureOf(geminitools.Collect(client.Models.GenerateContentStream(ctx, "m", contents, nil), nil))
		},
	}
}

func bedrockReaders(s *script) streamReaders {
	client, input := bedrockClient(s), &bedrockruntime.ConverseStreamInput{ModelId: new("m")}
	return streamReaders{
		func(ctx context.Context) error {
			output, err := client.ConverseStream(ctx, input)
			if err != nil {
				return err
			}
			for range output.GetStream().Events() {
			}
			return output.GetStream().Close()
		},
		func(ctx context.Context) error {
			output, err := client.ConverseStream(ctx, input)
			if err != nil {
				return err
			}
			return failureOf(bedrocktools.Collect(output, nil))
		},
	}
}

var benchedAPIs = []struct {
	name    string
	dialect dialect
	readers func(*script) streamReaders
}{
	{"chat", chatDialect, chatReaders},
	{"responses", responsesDialect, responsesReaders},
	{"anthropic", anthropicDialect, anthropicReaders},
	{"gemini", geminiDialect, geminiReaders},
	{"bedrock", bedrockDialect, bedrockReaders},
}

// serveCanned answers each request with the next of some responses, round and round, and checks nothing.
func serveCanned(b *testing.B, responses ...*httptest.ResponseRecorder) *script {
	served := 0
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		response := responses[served%len(responses)]
		served++
		maps.Copy(w.Header(), response.Header())
		_, _ = w.Write(response.Body.Bytes())
	}))
	b.Cleanup(server.Close)
	return &script{t: b, url: server.URL}
}

// longTurn gives a text, or a call, that is streamed in so many pieces.
func longTurn(isCall bool, count int) turn {
	pieces := slices.Repeat([]string{" word"}, count)
	long, t := finalText, turn{}
	if isCall {
		pieces[0], pieces[count-1] = `{"member":"`, `"}`
		long = strings.Join(pieces, "")
		t.calls = []call{{"c", "send_reminders", long}}
	}
	t.split = func(text string) []string {
		if text == long {
			return pieces
		}
		return []string{text}
	}
	return t
}

// BenchmarkCollect reads a stream from loopback.
func BenchmarkCollect(b *testing.B) {
	for _, api := range benchedAPIs {
		for _, kind := range []string{"text", "call"} {
			if api.name == "gemini" && kind == "call" { // its calls come whole
				continue
			}
			for _, count := range []int{50, 5_000, 50_000} {
				b.Run(fmt.Sprint(api.name, "/", kind, "/", count), func(b *testing.B) {
					stream := httptest.NewRecorder()
					api.dialect.stream(stream, longTurn(kind == "call", count))
					readers := api.readers(serveCanned(b, stream))
					b.Run("sdk", repeat(readers.sdk))
					b.Run("adapter", repeat(readers.adapter))
				})
			}
		}
	}
}

func repeat(work func(context.Context) error) func(*testing.B) {
	return func(b *testing.B) {
		for b.Loop() {
			require.NoError(b, work(b.Context()))
		}
	}
}
