package executortest_test

import (
	"context"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/executor/executortest"
	"github.com/toolbind/toolbind/internal/testing/testkit"
)

// shortTest ends when the benchmark says so, since a recording is written at the end of its test.
type shortTest struct {
	*testing.B
	end func()
}

func (t *shortTest) Cleanup(end func()) { t.end = end }

// BenchmarkRecording records and replays a test. Each of its calls returns real JSON and a token of its own.
func BenchmarkRecording(b *testing.B) {
	tool := &executor.Tool{Spec: executor.Spec{Slug: "list_events"}}
	for _, c := range []struct{ calls, size int }{{1, 5_000}, {1, 1_000_000}, {1, 10_000_000}, {200, 5_000}, {2000, 5_000}} {
		events := testkit.WebhookList(b, c.size)
		backend := executor.BackendFunc(func(_ context.Context, call *executor.Call) (*executor.Result, error) {
			return executor.NewResult(fmt.Appendf(nil, `{"token":"tok_%x","events":%s}`, call.Arguments(), events)), nil
		})
		makeCalls := func(b *testing.B, backend executor.Backend) {
			ex := executor.New(backend)
			for page := range c.calls {
				_, err := ex.Execute(b.Context(), tool, fmt.Appendf(nil, `{"page":%d,"api_key":"key-1234567890"}`, page))
				require.NoError(b, err)
			}
		}
		file := filepath.Join(b.TempDir(), "calls.json")
		record := func(b *testing.B) {
			test := &shortTest{B: b}
			makeCalls(b, executortest.Record(test, file, backend, executortest.Options{}))
			test.end()
		}
		name := fmt.Sprintf("%dx%dKB", c.calls, c.size/1000)
		b.Run("record/"+name, func(b *testing.B) {
			for b.Loop() {
				record(b)
			}
		})
		b.Run("replay/"+name, func(b *testing.B) {
			record(b)
			for b.Loop() {
				makeCalls(b, executortest.Replay(b, file, executortest.Options{}))
			}
		})
	}
}
