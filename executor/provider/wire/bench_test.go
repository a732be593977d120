package wire_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/go-faster/jx"
	"github.com/stretchr/testify/require"

	"github.com/toolbind/toolbind/executor/provider/wire"
)

// streamForm is a stream that repeats one event, with a number in it, between those that open and close it.
type streamForm struct {
	name     string
	open     []string
	repeated string
	close    []string
	assemble func(events []string) error
}

func chatChunk(delta string) string {
	return `{"id":"chatcmpl-B9MBs8CjcvOU2jLn4n570S5qMJKcT","object":"chat.completion.chunk","created":1741569952,"model":"gpt-4.1-2025-04-14",` +
		`"service_tier":"default","system_fingerprint":"fp_44709d6fcb","choices":[{"index":0,"delta":` + delta +
		`,"logprobs":null,"finish_reason":null}],"usage":null,"obfuscation":"Qx7"}`
}

func assembleChat(chunks []string) error {
	var stream wire.ChatStream
	for _, chunk := range chunks {
		stream.Add(chunk)
	}
	_, err := stream.Completion(nil)
	return err
}

func assembleResponse(events []string) error {
	var stream wire.ResponseStream
	for _, event := range events {
		stream.Add(event)
	}
	_, err := stream.Response(nil)
	return err
}

func mendAnthropic(events []string) error {
	var stream wire.AnthropicStream
	for _, event := range events {
		stream.Mend(event)
	}
	stream.Inputs()
	return nil
}

const responseCompleted = `{"type":"response.completed","response":{"id":"resp_1","output":[]}}`

var streamForms = []streamForm{
	{"chat/text", nil, chatChunk(`{"content":" w%d"}`), []string{finish("stop")}, assembleChat},
	{"chat/reasoning", nil, chatChunk(`{"content":null,"reasoning_content":" w%d"}`), []string{finish("stop")}, assembleChat},
	{
		"chat/call",
		[]string{chatChunk(`{"tool_calls":[{"index":0,"id":"c","type":"function","function":{"name":"find","arguments":"{\"a\":["}}]}`)},
		chatChunk(`{"tool_calls":[{"index":0,"function":{"arguments":"%d,"}}]}`),
		[]string{chatChunk(`{"tool_calls":[{"index":0,"function":{"arguments":"0]}"}}]}`), finish("tool_calls")},
		assembleChat,
	},
	{
		"chat/new ids",
		[]string{piece(`"index":0,"id":"c","function":{"name":"find","arguments":"{\"a\":["}`)},
		piece(`"index":0,"id":"c%d","function":{"name":"find","arguments":"{\"b\":1},"}`),
		[]string{piece(`"index":0,"id":"d","function":{"name":"find","arguments":"1]}"}`), finish("tool_calls")},
		assembleChat,
	},
	{
		"responses/text", nil,
		`{"type":"response.output_text.delta","sequence_number":%[1]d,"item_id":"msg_67c9fdcf37fc8190ba82116e33fb28c507b8b0ad4e5eb654",` +
			`"output_index":0,"content_index":0,"delta":" w%[1]d","logprobs":[],"obfuscation":"Qx7"}`,
		[]string{responseCompleted}, assembleResponse,
	},
	{
		"responses/refusal", nil,
		`{"type":"response.refusal.delta","item_id":"msg_1","output_index":0,"content_index":0,"delta":" w%d"}`,
		[]string{responseCompleted}, assembleResponse,
	},
	{
		"anthropic/text",
		[]string{`{"type":"content_block_start","index":0,"content_block":{"type":"text","text":""}}`},
		`{"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":" w%d"}}`, nil, mendAnthropic,
	},
}

// BenchmarkStream puts streams together. Its floor is one pass of the tokenizer over the same events.
func BenchmarkStream(b *testing.B) {
	for _, form := range streamForms {
		for _, count := range []int{50, 5_000, 50_000} {
			events := slices.Clone(form.open)
			for i := range count {
				events = append(events, fmt.Sprintf(form.repeated, i))
			}
			events = append(events, form.close...)
			b.Run(fmt.Sprint(form.name, "/", count), func(b *testing.B) {
				for b.Loop() {
					require.NoError(b, form.assemble(events))
				}
			})
			if count != 5_000 {
				continue
			}
			b.Run(fmt.Sprint(form.name, "/", count, " floor"), func(b *testing.B) {
				for b.Loop() {
					for _, event := range events {
						jx.Valid([]byte(event))
					}
				}
			})
		}
	}
}
