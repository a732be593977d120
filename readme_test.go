package toolbind

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func shell(t *testing.T, dir, script string, env ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "sh", "-ec", script)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	out, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s\n%s", script, out)
	return string(out)
}

// A new module follows docs/tutorials/getting-started.md, with this checkout standing in for the public repository.
func TestGettingStarted(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds toolbind and all that it imports from nothing")
	}
	repo, bin := t.TempDir(), t.TempDir()
	shell(t, ".", `tar -c --exclude=.git --exclude=node_modules . | tar -x -C "$REPO"
		go build -o "$BIN" ./cmd/toolbind
		cd "$REPO"; git init -q; git add .; git -c user.name=test -c user.email=test@example.com commit -qm test`, "REPO="+repo, "BIN="+bin)
	goEnv := strings.Fields(shell(t, ".", "go env GOMODCACHE GOPROXY"))
	env := []string{
		"GOMODCACHE=" + t.TempDir(), "GOFLAGS=-modcacherw -buildvcs=false -trimpath", "GOPROXY=file://" + goEnv[0] + "/cache/download," + goEnv[1],
		"GONOPROXY=github.com/toolbind", "GONOSUMDB=*", "GOWORK=off",
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://" + repo + ".insteadOf", "GIT_CONFIG_VALUE_0=https://github.com/toolbind/toolbind",
	}
	page, err := os.ReadFile("docs/tutorials/getting-started.md")
	require.NoError(t, err)
	blocks := regexp.MustCompile("(?s)```(sh|go)\n(.*?)```").FindAllStringSubmatch(string(page), -1)

	for name, install := range map[string]string{"go get -tool": "go get -tool", "a binary": "go get github.com/toolbind/toolbind/executor #"} {
		t.Run(name, func(t *testing.T) {
			dir, printed := t.TempDir(), ""
			for _, block := range blocks {
				if block[1] == "go" {
					require.NoError(t, os.WriteFile(filepath.Join(dir, "main.go"), []byte(block[2]), 0o666))
					continue
				}
				script, path := strings.ReplaceAll(block[2], "go get -tool", install), os.Getenv("PATH")
				if name == "a binary" {
					script, path = strings.ReplaceAll(script, "go tool toolbind", "toolbind"), bin+string(os.PathListSeparator)+path
				}
				printed += shell(t, dir, script, append(env, "PATH="+path)...)
			}
			assert.Contains(t, printed, "Hello, Ada\ngreet: invalid arguments: name: must have at least 1 character\n")
			assert.Contains(t, printed, "up to date")
		})
	}
}
