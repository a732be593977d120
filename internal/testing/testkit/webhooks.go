package testkit

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// WebhookEvent is one of GitHub's events, with real payloads of it.
type WebhookEvent struct {
	Name     string
	Examples []json.RawMessage
}

// Webhooks gives GitHub's published examples of its webhooks, as compact JSON. They stand for the results of real tools.
func Webhooks(tb testing.TB) []WebhookEvent {
	tb.Helper()
	dir := NPM(tb, "@octokit/webhooks-examples@7.6.1")
	text, err := os.ReadFile(filepath.Join(dir, "node_modules/@octokit/webhooks-examples/api.github.com/index.json"))
	require.NoError(tb, err)
	var compact bytes.Buffer
	require.NoError(tb, json.Compact(&compact, text))
	var events []WebhookEvent
	require.NoError(tb, json.Unmarshal(compact.Bytes(), &events))
	return events
}

// WebhookList gives a JSON list of at least size bytes, with the payloads of [Webhooks] in turn.
func WebhookList(tb testing.TB, size int) []byte {
	tb.Helper()
	var payloads []json.RawMessage
	for _, event := range Webhooks(tb) {
		payloads = append(payloads, event.Examples...)
	}
	list := append([]byte("["), payloads[0]...)
	for i := 1; len(list) < size; i++ {
		list = append(list, ',')
		list = append(list, payloads[i%len(payloads)]...)
	}
	return append(list, ']')
}
