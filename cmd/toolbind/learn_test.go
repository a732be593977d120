package main

import (
	"path/filepath"
	"testing"

	"github.com/toolbind/toolbind/internal/testing/testkit"
)

func TestCallAndLearnScripts(t *testing.T) { runScripts(t, "learn") }

// This version of the reference server declares no outputs, as most servers do.
func TestTheTutorialOnTypedResultsAgainstARealServer(t *testing.T) {
	assertShownIn(t, "typed-results.md", "memory/tutorial.txtar")
	dir := testkit.NPM(t, "@modelcontextprotocol/server-memory@2025.4.25")
	runScripts(t, "memory", "NODE_MODULES="+filepath.Join(dir, "node_modules"))
}
