package toolbind

import (
	"flag"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// block is a fenced block of a page. Its first line may name a file, as in "```yaml file=toolbind.yaml".
type block struct{ language, file, text string }

var blockParts = regexp.MustCompile("(?ms)^```(\\w*)(?: file=(\\S+))?\n(.*?)^```$")

func blocksOf(t *testing.T, page string) []block {
	text, err := os.ReadFile(page)
	require.NoError(t, err)
	var blocks []block
	for _, m := range blockParts.FindAllStringSubmatch(string(text), -1) {
		blocks = append(blocks, block{m[1], m[2], m[3]})
	}
	return blocks
}

// blockWith gives the text of the first block of a page that holds the words.
func blockWith(t *testing.T, page, words string) string {
	blocks := blocksOf(t, page)
	i := slices.IndexFunc(blocks, func(b block) bool { return strings.Contains(b.text, words) })
	require.GreaterOrEqual(t, i, 0, "%s has no block with %q", page, words)
	return blocks[i].text
}

// reader is someone at a shell, in an empty folder beside a clone of toolbind.
type reader struct {
	*testing.T
	dir    string
	env    []string
	status int // of the last command
}

// home holds the clone, and the readers' folders beside it. All tests share the one clone, since go tool compiles each copy anew.
var home string

func TestMain(m *testing.M) {
	var err error
	home, err = os.MkdirTemp("", "toolbind-pages")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(home)
	m.Run()
}

var cloneOnce sync.Once

func newReader(t *testing.T) *reader {
	if testing.Short() {
		t.Skip("it builds toolbind and all that it imports")
	}
	dir, err := os.MkdirTemp(home, "agent")
	require.NoError(t, err)
	r, clone := &reader{T: t, dir: dir}, filepath.Join(home, "toolbind")
	checkout, err := os.Getwd()
	require.NoError(t, err)
	goEnv := strings.Split(r.must("go env GOMODCACHE GOPROXY GOCACHE"), "\n")
	r.env = []string{
		"CHECKOUT=" + checkout, "TOOLBIND_URL=file://" + clone, "XDG_CACHE_HOME=" + filepath.Join(home, "cache"), "GOCACHE=" + goEnv[2],
		"GOFLAGS=-buildvcs=false", "GOWORK=off", "GOPROXY=file://" + goEnv[0] + "/cache/download," + goEnv[1], "GONOSUMDB=*",
		// toolbind's module is not published, so a command that tries to download it must fail.
		"GONOPROXY=github.com/toolbind", "GOVCS=*:off",
		"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=protocol.file.allow", "GIT_CONFIG_VALUE_0=always",
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com",
	}
	cloneOnce.Do(func() { // of this checkout as it is now
		r.must(`git init -q ../toolbind && cd ../toolbind
			tar -c -C "$CHECKOUT" --exclude=.git --exclude=node_modules . | tar -x
			git add . && git commit -qm toolbind`)
	})
	return r
}

// run gives all that a script printed. Its $? starts as the status of the one before.
func (r *reader) run(script string) string {
	r.Helper()
	cmd := exec.CommandContext(r.Context(), "sh", "-c", "(exit "+strconv.Itoa(r.status)+"); "+script)
	cmd.Dir, cmd.Env = r.dir, append(os.Environ(), r.env...)
	out, err := cmd.CombinedOutput()
	require.NotNil(r, cmd.ProcessState, err)
	r.status = cmd.ProcessState.ExitCode()
	return string(out)
}

func (r *reader) must(script string) string {
	r.Helper()
	out := r.run("set -e\n" + script)
	require.Zero(r, r.status, "%s\n%s", script, out)
	return out
}

// install sets up a module as the README says.
func (r *reader) install() {
	lines := strings.Split(blockWith(r.T, "README.md", "go mod edit"), "\n")
	tidy := slices.Index(lines, "go mod tidy")
	r.must(strings.Join(lines[:tidy+1], "\n"))
}

func (r *reader) write(name, text string) {
	name = filepath.Join(r.dir, name)
	require.NoError(r, os.MkdirAll(filepath.Dir(name), 0o777))
	require.NoError(r, os.WriteFile(name, []byte(text), 0o666))
}

func (r *reader) read(name string) string {
	text, err := os.ReadFile(filepath.Join(r.dir, name))
	require.NoError(r, err)
	return string(text)
}

// replace changes the first place in a file that has the old text.
func (r *reader) replace(name, old, next string) {
	r.Helper()
	text := r.read(name)
	require.True(r, strings.Contains(text, old), "%s lacks:\n%s", name, old)
	r.write(name, strings.Replace(text, old, next, 1))
}

// patch applies a block of lines that start with "-", "+" or a space.
func (r *reader) patch(name, diff string) {
	var old, next string
	for line := range strings.Lines(diff) {
		if line[0] != '+' {
			old += line[1:]
		}
		if line[0] != '-' {
			next += line[1:]
		}
	}
	r.replace(name, old, next)
}

var (
	prompt      = regexp.MustCompile(`(?m)^\$ `)
	downloading = regexp.MustCompile(`(?m)^go: downloading .*\n`)
)

// session runs each command of a console block, and gives the block with what they print. In the block, a line "..." stands for any lines.
func (r *reader) session(text string) (seen string) {
	for _, step := range prompt.Split(text, -1)[1:] {
		command, shown, _ := strings.Cut(step, "\n")
		var pattern string
		for line := range strings.Lines(shown) {
			if strings.TrimSpace(line) == "..." {
				pattern += `(?:.*\n)*`
			} else {
				pattern += regexp.QuoteMeta(line)
			}
		}
		printed := downloading.ReplaceAllString(r.run(command), "")
		if !regexp.MustCompile(`\A` + pattern + `\z`).MatchString(printed) {
			shown = printed
		}
		seen += "$ " + command + "\n" + shown
	}
	return seen
}

var update = flag.Bool("update", false, "write what the commands print into the pages' console blocks")

// expectSession fails if a console block differs from what was seen, or corrects the page.
func (r *reader) expectSession(page, shown string) {
	seen := r.session(shown)
	if !*update || seen == shown {
		assert.Equal(r, shown, seen, "if the page is out of date, run: go test . -run Pages -update")
		return
	}
	text, err := os.ReadFile(page)
	require.NoError(r, err)
	corrected := strings.Replace(string(text), "console\n"+shown+"```", "console\n"+seen+"```", 1)
	require.NoError(r, os.WriteFile(page, []byte(corrected), 0o666))
}

// A page that has a block with a file's name is followed from top to bottom. Its files are written, its diff blocks are
// applied, and its console blocks must print what they show. In a tutorial, the sh blocks are run too.
func TestPagesDoWhatTheyShow(t *testing.T) {
	for _, page := range slices.Sorted(maps.Keys(filesEndingIn(t, ".md"))) {
		blocks := blocksOf(t, page)
		if page == "README.md" || !slices.ContainsFunc(blocks, func(b block) bool { return b.file != "" }) {
			continue
		}
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			r := newReader(t)
			isTutorial := filepath.Base(filepath.Dir(page)) == "tutorials"
			if !isTutorial {
				r.install()
			}
			for _, b := range blocks {
				switch {
				case b.language == "diff":
					r.patch(b.file, b.text)
				case b.file != "":
					r.write(b.file, b.text)
				case b.language == "console":
					r.expectSession(page, b.text)
				case b.language == "sh" && isTutorial:
					r.must(b.text)
				}
			}
		})
	}
}

// Until the module is published, these commands cannot work.
func TestNoPageDownloadsToolbind(t *testing.T) {
	download := regexp.MustCompile(`go (get|install|run)( -tool)? github\.com/toolbind`)
	for name, text := range filesEndingIn(t, ".md") {
		assert.Empty(t, download.FindString(text), name)
	}
}
