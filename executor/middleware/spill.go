package middleware

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/toolbind/toolbind/executor"
)

// SpillOptions configures [Spill].
type SpillOptions struct {
	Dir     string // made private if missing; the system's temporary folder if empty
	Limit   int    // bytes of text that a model gets in full; 32 KiB if zero
	Preview int    // bytes of a longer text that it still gets; 1 KiB if zero
}

// Spill writes a long result to a file that only this user can read, and gives
// the model a preview and the path. It runs after every output modifier, and
// leaves a program's own calls alone. Removing the files is up to the program.
func Spill(opts SpillOptions) executor.Option {
	limit := cmp.Or(opts.Limit, 32<<10)
	preview := max(min(cmp.Or(opts.Preview, 1<<10), limit), 0)
	return executor.Deliver(func(_ context.Context, call *executor.Call, result *executor.Result) error {
		if !call.FromModel {
			return nil
		}
		text := result.Text()
		if len(text) <= limit {
			return nil
		}
		path, err := writePrivate(cmp.Or(opts.Dir, os.TempDir()), text)
		if err != nil {
			return executor.Errorf(executor.HookFailed, "spilling a result of %d bytes: %w", len(text), err)
		}
		parts := []executor.Part{executor.Text(fmt.Sprintf("The result has %d bytes and was written to %s. It begins:\n%s",
			len(text), path, strings.ToValidUTF8(text[:preview], "")))}
		for _, part := range result.Parts() {
			if part.Data != nil && part.Text == "" {
				parts = append(parts, part)
			}
		}
		result.SetParts(parts...)
		return nil
	})
}

// writePrivate picks a random name: a tool's name and a call's id are others' text, and stay out of the path.
func writePrivate(dir, text string) (string, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	f, err := os.CreateTemp(dir, "toolbind-result-*.txt")
	if err != nil {
		return "", err
	}
	_, err = f.WriteString(text)
	if err = errors.Join(err, f.Close()); err != nil {
		return "", errors.Join(err, os.Remove(f.Name()))
	}
	return f.Name(), nil
}
