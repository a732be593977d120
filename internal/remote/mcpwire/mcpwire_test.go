package mcpwire

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func decode(t *testing.T, data []byte) (value any) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	require.NoError(t, decoder.Decode(&value))
	return value
}

// Whatever the value, the message is what encoding/json would have written, and on one line.
func FuzzSet(f *testing.F) {
	for _, seed := range []string{
		"{}", "1e999", "{\r\n\t\"a\": \"b \\n c\",\n\"a\": 1.50}\n", "\"\u2028\u2029\u2027\"", "[\"\xff\\ud83d\"\n]",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, value []byte) {
		if !json.Valid(value) {
			return
		}
		before := string(value)
		member := NewMember("arguments", value)
		pieces, err := Set([]byte(`{"params":{"arguments":{},"name":"a"},"id":1}`), member, Member{"more", []byte("2")})
		require.NoError(t, err)
		got := bytes.Join(pieces, nil)
		require.Equal(t, before, string(value))
		require.Len(t, got, pieces.Len())
		require.True(t, json.Valid(got))
		require.False(t, bytes.ContainsAny(got, "\r\n\u2028\u2029"))
		require.Equal(t, map[string]any{
			"id": json.Number("1"), "params": map[string]any{"name": "a", "more": json.Number("2"), "arguments": decode(t, value)},
		}, decode(t, got))
	})
}

func TestAMessageWithNoPlaceForAMemberIsRefused(t *testing.T) {
	for _, message := range []string{`{"id":1}`, `{"result":null}`, `{"params":{},"result":{}}`, `{"params":{}`} {
		_, err := Set([]byte(message), Member{"a", []byte("1")})
		assert.Error(t, err, message)
	}
}
