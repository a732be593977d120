package toolbind

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The README's first screen is about the sample catalog and examples/quickstart.
func TestTheReadmeShowsWhatTheCompilerSays(t *testing.T) {
	r := newReader(t)
	r.must(`git clone -q "$TOOLBIND_URL" .`)
	assert.Contains(t, squeezed(r.read("toolbind.yaml")), squeezed(blockWith(t, "README.md", "hooks:")))

	mainJob, _, _ := strings.Cut(blockWith(t, "README.md", "./quickstart"), "\n")
	assert.Contains(t, r.must(mainJob), `opened #1 "Broken link"`)
	assert.Empty(t, r.must("git status --porcelain"), "generating must change nothing in a clone")

	// The README shows the end of each message.
	compilerSays := func(words string) {
		printed := r.run(mainJob)
		assert.NotZero(t, r.status)
		assert.Contains(t, squeezed(printed), squeezed(blockWith(t, "README.md", words)))
		r.must("git checkout -q . && git clean -fdq")
	}
	r.replace("examples/quickstart/main.go", "BeforeDeleteARepository", "BeforeDeleteRepository")
	compilerSays("missing method")
	r.replace("schemas/github.json", "[", `[{"slug": "GITHUB_WIPE", "toolkit": {"slug": "github"}, "version": "20260101_00", "input_parameters": {}},`)
	assert.Contains(t, r.run(mainJob), "missing method BeforeWipe")
	r.must("git checkout -q . && git clean -fdq")
	r.replace("schemas/github.json", `"body"`, `"text"`)
	compilerSays("unknown field")
}

func TestTheReadmeInstallsFromAClone(t *testing.T) {
	r := newReader(t)
	assert.Contains(t, r.must(blockWith(t, "README.md", "go mod edit")), "1 tool in 1 toolkit")
	r.must("go build ./... && go tool toolbind check")

	_, editorSchema, _ := strings.Cut(strings.SplitN(r.read("toolbind.yaml"), "\n", 2)[0], "$schema=")
	require.NotEmpty(t, editorSchema)
	assert.FileExists(t, filepath.Join(r.dir, editorSchema))
}

func TestABinaryOnThePathWorksToo(t *testing.T) {
	r := newReader(t)
	bin := t.TempDir()
	r.env = append(r.env, "GOBIN="+bin)
	r.must(`PATH="$GOBIN:$PATH"` + "\n" + blockWith(t, "docs/reference/cli.md", "install ./cmd/toolbind") + `
		go mod init example.com/agent
		go mod edit -replace github.com/toolbind/toolbind=../toolbind
		toolbind init && go generate ./... && go mod tidy && go build ./...`)
	assert.Contains(t, r.read("generate.go"), "//go:generate toolbind generate")
}
