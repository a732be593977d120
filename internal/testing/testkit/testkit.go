// Package testkit is what the tests of several packages share: the corpus, scratch modules and sample values.
package testkit

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/toolbind/toolbind/generator"
	"github.com/toolbind/toolbind/generator/config"
)

// Root gives the root of the checkout.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", "..")
}

// ModulePath is the path of every scratch module.
const ModulePath = "example.com/scratch"

// Module is a Go module outside the checkout that requires the checkout.
type Module struct {
	Dir string
	tb  testing.TB
}

// NewModule makes a module that is removed with the test.
func NewModule(tb testing.TB) *Module {
	tb.Helper()
	m := &Module{tb.TempDir(), tb}
	require.NoError(tb, InitModule(m.Dir))
	return m
}

// InitModule writes a go.mod and go.sum that need no network: they repeat the checkout's requirements.
func InitModule(dir string) error {
	mod, err := os.ReadFile(filepath.Join(Root(), "go.mod"))
	if err != nil {
		return err
	}
	sum, err := os.ReadFile(filepath.Join(Root(), "go.sum"))
	if err != nil {
		return err
	}
	_, rest, _ := strings.Cut(string(mod), "\n")
	text := "module " + ModulePath + "\n" + rest +
		"\nrequire github.com/toolbind/toolbind v0.0.0\n\nreplace github.com/toolbind/toolbind => " + Root() + "\n"
	if err := os.WriteFile(filepath.Join(dir, "go.mod"), []byte(text), 0o666); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "go.sum"), sum, 0o666)
}

// Write writes a file, and gives its path.
func (m *Module) Write(name, text string) string {
	m.tb.Helper()
	path := filepath.Join(m.Dir, name)
	require.NoError(m.tb, os.MkdirAll(filepath.Dir(path), 0o777))
	require.NoError(m.tb, os.WriteFile(path, []byte(text), 0o666))
	return path
}

// Generate writes the packages of cfg, whose Out is relative to the module, and gives the warnings.
func (m *Module) Generate(cfg config.Config) (*generator.Output, generator.Diagnostics) {
	m.tb.Helper()
	cfg.Out = filepath.Join(m.Dir, cfg.Out)
	out, diags := generator.Generate(&cfg, generator.Disk)
	require.False(m.tb, diags.HasErrors(), "%v", diags)
	_, failures := out.Write(m.tb.Context(), cfg.Out)
	require.Empty(m.tb, failures)
	return out, diags
}

// Try runs the go command in the module, and gives all that it printed.
func (m *Module) Try(args ...string) (string, error) {
	cmd := exec.CommandContext(m.tb.Context(), "go", args...)
	cmd.Dir = m.Dir
	out, err := cmd.CombinedOutput()
	return string(out), err
}

// Go is Try for a command that must succeed.
func (m *Module) Go(args ...string) string {
	m.tb.Helper()
	out, err := m.Try(args...)
	require.NoError(m.tb, err, "go %s\n%s", strings.Join(args, " "), out)
	return out
}
