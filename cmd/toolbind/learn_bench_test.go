package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/toolbind/toolbind/internal/testing/testkit"
)

// BenchmarkLearn prints the schema of a file that has real results, one on each line.
func BenchmarkLearn(b *testing.B) {
	var lines []byte
	for _, event := range testkit.Webhooks(b) {
		for _, payload := range event.Examples {
			lines = fmt.Appendf(lines, "%s\n", payload)
		}
	}
	for _, times := range []int{1, 10} {
		file := filepath.Join(b.TempDir(), "results.jsonl")
		require.NoError(b, os.WriteFile(file, bytes.Repeat(lines, times), 0o666))
		b.Run(fmt.Sprintf("%dMB", times*len(lines)/1e6), func(b *testing.B) {
			b.SetBytes(int64(times * len(lines)))
			for b.Loop() {
				var out bytes.Buffer
				require.Zero(b, run(b.Context(), []string{"learn", file}, &out, &out), &out)
			}
		})
	}
}
