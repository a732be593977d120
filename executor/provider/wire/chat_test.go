package wire_test

import (
	"encoding/json"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolbind/toolbind/executor/agent"
	"github.com/toolbind/toolbind/executor/provider"
	"github.com/toolbind/toolbind/executor/provider/wire"
	"github.com/toolbind/toolbind/internal/testing/vendorcheck"
)

func assemble(chunks ...string) (completion []byte, heard string, err error) {
	var stream wire.ChatStream
	for _, chunk := range chunks {
		heard += stream.Add(chunk)
	}
	completion, err = stream.Completion(nil)
	return completion, heard, err
}

// readChat does what an adapter does with the help of its SDK.
func readChat(t testing.TB, completion []byte) *agent.Response {
	var whole struct {
		Usage   json.RawMessage
		Choices []struct {
			Message json.RawMessage
			Reason  string `json:"finish_reason"`
		}
	}
	require.NoError(t, json.Unmarshal(completion, &whole))
	var message struct {
		Content, Refusal any
		Calls            []json.RawMessage `json:"tool_calls"`
	}
	require.NoError(t, json.Unmarshal(whole.Choices[0].Message, &message))
	choice := wire.ChatChoice{FinishReason: whole.Choices[0].Reason, Message: string(whole.Choices[0].Message), Usage: string(whole.Usage), Completion: string(completion)}
	choice.Content, _ = message.Content.(string)
	choice.Refusal, _ = message.Refusal.(string)
	for _, raw := range message.Calls {
		var call struct {
			ID       string
			Function struct{ Name, Arguments string }
		}
		require.NoError(t, json.Unmarshal(raw, &call))
		choice.Calls = append(choice.Calls, wire.ChatCall{Call: provider.Call{ID: call.ID, Name: call.Function.Name, Arguments: call.Function.Arguments}, JSON: string(raw)})
	}
	return choice.Read()
}

func delta(members string) string { return `{"choices":[{"delta":{` + members + `}}]}` }

func piece(members string) string { return delta(`"tool_calls":[{` + members + `}]`) }

func finish(reason string) string { return `{"choices":[{"finish_reason":"` + reason + `"}]}` }

func streamed(t *testing.T, chunks ...string) *agent.Response {
	completion, _, err := assemble(chunks...)
	require.NoError(t, err)
	return readChat(t, completion)
}

func marshal(t *testing.T, v any) string {
	text, err := json.Marshal(v)
	require.NoError(t, err)
	return string(text)
}

func TestAnyCutAndAnyQuirksGiveTheSameCalls(t *testing.T) {
	for seed := range uint64(2000) {
		r := rand.New(rand.NewPCG(seed, 0))
		turn := vendorcheck.RandomChatTurn(r)
		completion, heard, err := assemble(turn.Chunks...)
		require.NoError(t, err, "seed %d: %+v", seed, turn.Quirks)
		response := readChat(t, completion)
		var calls []vendorcheck.ChatCall
		ids := map[string]bool{"": true}
		for _, call := range response.Calls() {
			calls, ids[call.ID] = append(calls, vendorcheck.ChatCall{Name: call.Name, Arguments: call.Arguments}), true
		}
		require.Equal(t, turn.Calls, calls, "seed %d: %+v", seed, turn.Quirks)
		require.Len(t, ids, len(calls)+1)
		require.Equal(t, provider.WantsCalls, response.End.Kind)
		require.Equal(t, []string{turn.Text, turn.Text}, []string{heard, response.Text()})
		require.Equal(t, agent.Usage{Input: 9, Output: 2}, response.Usage)
		if turn.Reasoning != "" {
			require.JSONEq(t, `{"reasoning_content":"so so so"}`, marshal(t, wire.ChatFields(response.Message)))
		}

		_, _, err = assemble(turn.Chunks[:r.IntN(turn.Finish+1)]...)
		require.ErrorIs(t, err, provider.ErrBroken, "seed %d", seed)

		failures := []string{`{"object":"error","message":"died"}`, `{"choices":[{"delta":{},"error":{"message":"died"}}]}`}
		_, _, err = assemble(slices.Insert(turn.Chunks, r.IntN(len(turn.Chunks)), failures[r.IntN(2)])...)
		require.ErrorContains(t, err, "died", "seed %d", seed)
	}
}

func TestCallsAreNeitherMadeUpNorLost(t *testing.T) {
	const find = `"function":{"name":"find","arguments":"{\"q\":1}"}`
	for name, c := range map[string]struct {
		pieces []string
		want   string
	}{
		"the same call twice, by two ids": {[]string{`"id":"a",` + find, `"id":"b",` + find}, `find{"q":1} find{"q":1}`},
		"the same call twice, by index":   {[]string{`"index":0,` + find, `"index":1,` + find}, `find{"q":1} find{"q":1}`},
		"a call without arguments first":  {[]string{`"id":"a","function":{"name":"now"}`, `"id":"b",` + find}, `now find{"q":1}`},
		"the name comes late":             {[]string{`"index":0,"id":"a",` + find, `"index":1,"id":"b"`, `"index":1,` + find}, `find{"q":1} find{"q":1}`},
		"a late name at the same index":   {[]string{`"id":"a",` + find, `"id":"b"`, find}, `find{"q":1} find{"q":1}`},
		"a new index for each piece":      {[]string{`"index":0,"function":{"name":"find"}`, `"index":1,"function":{"arguments":"{}"}`}, `find{}`},
		"two calls without arguments":     {[]string{`"id":"a","function":{"name":"now"}`, `"id":"b","function":{"name":"now"}`}, `now now`},
		"no arguments, said in full":      {[]string{`"id":"a",` + find, `"id":"b","function":{"name":"find","arguments":"{}"}`}, `find{"q":1} find{}`},
		"an index for each named piece":   {[]string{`"index":0,"id":"a","function":{"name":"find","arguments":"{\"q\""}`, `"index":1,"id":"a","function":{"name":"find","arguments":":1}"}`}, `find{"q":1}`},
		"empty pieces keep the order": {[]string{
			`"index":0,"id":"a","function":{"name":"find"}`, `"index":1,"id":"b","function":{"name":"now"}`, `"index":0,"id":"c","function":{"name":"find"}`, `"index":0,"id":"d",` + find,
		}, `find{"q":1} now`},
		"a call after a closing piece":     {[]string{`"id":"a",` + find, `"id":"a","function":{"name":"find"}`, `"id":"b",` + find}, `find{"q":1} find{"q":1}`},
		"a placeholder":                    {[]string{`"index":0,"function":{"name":"","arguments":""}`, `"index":1,` + find}, `find{"q":1}`},
		"a closing piece with the name":    {[]string{find, `"function":{"name":"find","arguments":""}`}, `find{"q":1}`},
		"whole snapshots that grow":        {[]string{`"id":"a",` + find, `"id":"a","function":{"name":"find","arguments":"{\"q\":1,\"r\":2}"}`}, `find{"q":1,"r":2}`},
		"a broken call before a whole one": {[]string{`"id":"a","function":{"name":"find","arguments":"{'q'}"}`, `"id":"b",` + find}, `find{'q'} find{"q":1}`},
		"other arguments without a name":   {[]string{find, `"function":{"arguments":"{\"r\":2}"}`}, `find{"q":1}{"r":2}`},
		"a repetition that breaks off":     {[]string{find, `"function":{"arguments":"{\"q\""}`}, `find{"q":1}{"q"`},
	} {
		response := streamed(t, append(provider.Map(c.pieces, piece), finish("tool_calls"))...)
		got := provider.Map(response.Calls(), func(call provider.Call) string { return call.Name + call.Arguments })
		assert.Equal(t, c.want, strings.Join(got, " "), name)
	}
}

func TestEndsOfAChatStream(t *testing.T) {
	call := piece(`"id":"a","function":{"name":"find","arguments":"{}"}`)
	const usage = `{"choices":[],"usage":{"prompt_tokens":1}}`
	assert.Equal(t, provider.CutOff, streamed(t, call, finish("length"), finish("stop")).End.Kind)
	assert.Equal(t, provider.Refused, streamed(t, call, finish("stop"), finish("content_filter")).End.Kind)
	assert.Equal(t, provider.Malformed, streamed(t, delta(`"content":" "`), finish("tool_calls")).End.Kind)
	assert.Equal(t, provider.Finished, streamed(t, delta(`"content":"Hi"`), finish("tool_calls")).End.Kind)
	assert.Equal(t, provider.Broken, streamed(t, delta(`"content":""`), usage).End.Kind)
	assert.Equal(t, provider.CutOff, streamed(t, piece(`"id":"a","function":{"name":"find"}`), usage).End.Kind)
	assert.Equal(t, provider.End{Kind: provider.Refused, Detail: "No no"}, streamed(t, delta(`"refusal":"No"`), delta(`"refusal":" no"`), finish("stop")).End)
	assert.Equal(t, "Hi", streamed(t, `{"choices":[{"message":{"content":"Hi"},"finish_reason":"stop"}]}`).Text())

	for _, chunks := range [][]string{
		{call, finish("tool_calls"), piece(`"id":"b","function":{"name":"delete"}`)},
		{call, "nonsense", finish("stop")},
		{usage, call},
		{`{"choices":[{"delta":{"content":"a"}}],"usage":{"prompt_tokens":1}}`, `{"choices":[{"delta":{}}],"usage":{"prompt_tokens":1}}`},
		{finish("stop"), `{"choices":[{"index":1,"delta":{"content":"a"}}]}`},
	} {
		_, _, err := assemble(chunks...)
		assert.ErrorIs(t, err, provider.ErrBroken, chunks)
	}
	var stream wire.ChatStream
	stream.Add(finish("stop"))
	cause := errors.New("reset")
	_, err := stream.Completion(cause)
	assert.ErrorIs(t, err, cause)
}

func TestUnknownFieldsAddUp(t *testing.T) {
	details := func(members string) string { return delta(`"channel":"final","reasoning_details":[{` + members + `}]`) }
	response := streamed(t,
		delta(`"channel":"analysis"`), details(`"type":"text","index":0,"format":"v1","text":"ha"`), details(`"type":"text","index":0,"format":"v1","text":"ha"`),
		details(`"type":"text","index":0,"signature":"s1"`), details(`"type":"text","index":0,"text":"next"`),
		details(`"type":"sealed","index":0,"data":"x"`), details(`"type":"sealed","index":0,"data":"y"`),
		delta(`"content":[{"type":"thinking","thinking":[{"type":"text","text":"h"}]}],"reasoning_content":""`),
		delta(`"content":[{"type":"thinking","thinking":[{"type":"text","text":"m"}]}]`),
		delta(`"content":"secret","annotations":[{"type":"url"}],"audio":{"id":"au","data":"AA"}`),
		piece(`"id":"a","function":{"name":"find","arguments":"{}","mark":1}`), piece(`"extra_content":{"google":{"thought_signature":"g"}}`),
		finish("stop"))
	assert.Equal(t, "secret", response.Text())
	response.Blocks[0].Text = "hidden"
	assert.NotContains(t, marshal(t, response.Message), "secret")
	assert.JSONEq(t, `{"channel":"final","reasoning_content":"","audio":{"id":"au"},
		"reasoning_details":[{"type":"text","index":0,"format":"v1","text":"haha","signature":"s1"},{"type":"text","index":0,"text":"next"},
			{"type":"sealed","index":0,"data":"x"},{"type":"sealed","index":0,"data":"y"}],
		"content":[{"type":"thinking","thinking":[{"type":"text","text":"hm"}]},{"type":"text","text":"hidden"}]}`, marshal(t, wire.ChatFields(response.Message)))
	call, function := wire.ChatCallFields(response.Blocks[1])
	assert.JSONEq(t, `[{"extra_content":{"google":{"thought_signature":"g"}}},{"mark":1}]`, marshal(t, []any{call, function}))

	text, isList := wire.ChatText(`{"content":[{"type":"text","text":"a"},{"type":"thinking"}]}`)
	assert.True(t, isList)
	assert.Equal(t, "a", text)
}

func TestCharacterThatIsCutInTwo(t *testing.T) {
	texts := []string{`a\ud83d`, `\ude00\uD83E`, `\uDD16 \ud83d\ude00`, `\\ud83d`, `\\ude00`}
	_, heard, _ := assemble(provider.Map(texts, func(text string) string { return delta(`"content":"` + text + `"`) })...)
	assert.Equal(t, `a😀🤖 😀\ud83d\ude00`, heard)
}

func TestChatUsage(t *testing.T) {
	for usage, want := range map[string]agent.Usage{
		`{"prompt_tokens":10,"prompt_cache_hit_tokens":8}`:                                                                {Input: 10, CacheRead: 8},
		`{"prompt_tokens":10,"completion_tokens":5,"total_tokens":15,"completion_tokens_details":{"reasoning_tokens":3}}`: {Input: 10, Output: 5, Reasoning: 3},
		`{"prompt_tokens":10,"completion_tokens":2,"total_tokens":15,"completion_tokens_details":{"reasoning_tokens":3}}`: {Input: 10, Output: 5, Reasoning: 3},
	} {
		assert.Equal(t, want, wire.ChatChoice{Usage: usage}.Read().Usage)
	}
}

func FuzzStreams(f *testing.F) {
	for seed := range uint64(5) {
		f.Add(strings.Join(vendorcheck.RandomChatTurn(rand.New(rand.NewPCG(seed, 0))).Chunks, "\n"))
	}
	f.Add(strings.Join([]string{added, argumentsDelta, done, completed("")}, "\n"))
	f.Fuzz(func(t *testing.T, text string) {
		var chat wire.ChatStream
		var events wire.ResponseStream
		var blocks wire.AnthropicStream
		for line := range strings.SplitSeq(text, "\n") {
			chat.Add(line)
			events.Add(line)
			blocks.Mend(line)
		}
		blocks.Inputs()
		for _, finish := range []func(error) ([]byte, error){chat.Completion, events.Response} {
			whole, err := finish(nil)
			assert.Equal(t, err == nil, json.Valid(whole))
		}
		wire.ResponsesItems(wire.ResponsesOutput{Items: strings.Split(text, "\n")}.Read().Message)
		wire.ChatFields(wire.ChatChoice{Message: text}.Read().Message)
	})
}
