package conformance

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolbind/toolbind/generator/config"
	"github.com/toolbind/toolbind/internal/testing/testkit"
)

const guarded = `package main

import (
	"context"

	"example.com/scratch/tools/desk"
	"github.com/toolbind/toolbind/executor"
)

type policy struct{}

func (policy) BeforeDrop(context.Context, *executor.Call, *desk.DropInput) error { return nil }
func (policy) AfterFind(context.Context, *executor.Call, *desk.FindOutput) error { return nil }

func main() {
	ex := executor.New(nil, desk.WithHooks(policy{}), executor.BeforeTool(desk.DropTool, policy{}.BeforeDrop))
	desk.Find(context.Background(), ex, desk.FindInput{Query: new("x")})
}
`

func TestProgramsThatMustNotCompile(t *testing.T) {
	const (
		find = `{"name":"find","annotations":{"readOnlyHint":true},"inputSchema":{"type":"object","properties":{"query":{"type":"string"}}}}`
		drop = `{"name":"drop","inputSchema":{"type":"object"}}`
	)
	m := testkit.NewModule(t)
	generate := func(tools ...string) {
		m.Generate(config.Config{Out: "tools", Toolkits: map[string]config.Toolkit{"desk": {
			Schema: m.Write("desk.json", "["+strings.Join(tools, ",")+"]"),
			Hooks:  config.Hooks{Before: []string{"tag:destructive"}, After: []string{"find"}},
		}}})
	}
	fails := func(want string) {
		t.Helper()
		out, err := m.Try("build", "-o", os.DevNull, ".")
		require.Error(t, err)
		assert.Contains(t, out, want)
	}
	generate(find, drop)
	for _, c := range []struct{ old, changed, want string }{
		{"AfterFind(", "AfterFnid(", "missing method AfterFind"},
		{"*desk.DropInput", "*desk.FindInput", "wrong type for method BeforeDrop"},
		{"func (policy) AfterFind", "// func (policy) AfterFind", "missing method AfterFind"},
		{"BeforeTool(desk.DropTool", "BeforeTool(desk.FindTool", "does not match"},
	} {
		m.Write("main.go", strings.Replace(guarded, c.old, c.changed, 1))
		fails(c.want)
	}
	m.Write("main.go", guarded)
	m.Go("build", "-o", os.DevNull, ".")

	generate(find, drop, `{"name":"wipe","inputSchema":{"type":"object"}}`)
	fails("missing method BeforeWipe")
	generate(strings.Replace(find, `"string"`, `"integer"`, 1), drop)
	fails("as *int64 value")

	generate(find, drop)
	doc, err := os.ReadFile(filepath.Join(m.Dir, "tools/desk/doc.go"))
	require.NoError(t, err)
	for format, want := range map[string]string{"0": "codeFormat - support.OldestFormat", "99": "support.NewestFormat - codeFormat"} {
		m.Write("tools/desk/doc.go", regexp.MustCompile(`codeFormat = \d+`).ReplaceAllString(string(doc), "codeFormat = "+format))
		fails(want)
	}
}

func TestOneToolLinksNoOther(t *testing.T) {
	cfg, toolkits := corpusToolkits(t, "composio/github.json")
	cfg.Out = "tools"
	m := testkit.NewModule(t)
	m.Generate(cfg)
	m.Write("main.go", `package main

import (
	"context"
	"fmt"

	"example.com/scratch/tools/github"
	"github.com/toolbind/toolbind/executor"
)

func main() { fmt.Println(github.CreateAnIssue(context.Background(), executor.New(nil), github.CreateAnIssueInput{})) }
`)
	m.Go("build", "-o", "one", ".")
	binary, err := os.ReadFile(filepath.Join(m.Dir, "one"))
	require.NoError(t, err)
	require.Len(t, toolkits[0].Tools, 823)
	var linked []string
	for _, tool := range toolkits[0].Tools {
		if bytes.Contains(binary, []byte(tool.Slug)) || bytes.Contains(binary, []byte(tool.Description)) {
			linked = append(linked, tool.Slug)
		}
	}
	assert.Equal(t, []string{"GITHUB_CREATE_AN_ISSUE"}, linked)
	symbols := m.Go("tool", "nm", "one")
	for _, symbol := range regexp.MustCompile(`tools/github\.\(?\*?([A-Z]\w+)`).FindAllStringSubmatch(symbols, -1) {
		assert.Regexp(t, `^CreateAnIssue(Input|Tool)?$`, symbol[1])
	}
	assert.NotRegexp(t, `santhosh|regexp2|opentelemetry|jennifer|text/template|yaml|net/http`, symbols)
}

func TestOneToolProgramIsThin(t *testing.T) {
	m := testkit.NewModule(t)
	m.Write("one/main.go", `package main

import (
	"context"
	"fmt"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/generated/hackernews"
)

func main() { fmt.Println(hackernews.GetUser(context.Background(), executor.New(nil), hackernews.GetUserInput{})) }
`)
	m.Write("plain/main.go", `package main

import (
	"encoding/json"
	"fmt"
)

func main() {
	var user struct{ ID string }
	text, _ := json.Marshal(user)
	fmt.Println(json.Unmarshal(text, &user), user)
}
`)
	size := func(program string) float64 {
		m.Go("build", "-o", program+".bin", "./"+program)
		info, err := os.Stat(filepath.Join(m.Dir, program+".bin"))
		require.NoError(t, err)
		return float64(info.Size())
	}
	ratio := size("one") / size("plain")
	t.Logf("%.3f times the size of a program that uses only encoding/json", ratio)
	assert.LessOrEqual(t, ratio, 1.6)
	assert.NotRegexp(t, `core/(drafts|catalog|source|validator)|go-json-experiment|crypto|net/`, m.Go("list", "-deps", "./one"))
}

func TestOwnGoTypes(t *testing.T) {
	cfg := catalogOf(t, map[string]string{"plan": object(`"at":{"type":"string","format":"date-time"},"n":I,"ip":{"type":["string","null"]},
		"days":{"type":"array","items":{"type":"string","format":"date-time"}},"when":{"anyOf":[{"type":"string","format":"date-time"},{"type":"number"}]},
		"f":{"type":"number"},"a":{"$ref":"#/$defs/P"},"b":{"$ref":"#/$defs/P"}`,
		`"$defs":{"P":`+object(`"n":I`)+"}")})
	cfg.Formats.Types = map[string]string{"date-time": "time.Time"}
	cfg.Toolkits = map[string]config.Toolkit{"cases": {Schema: cfg.Catalogs[0], Tools: map[string]config.Tool{"plan": {Params: map[string]config.Field{
		"n": {Type: "uint8", Narrow: []byte(`{"minimum":1}`)}, "ip": {Type: "net/netip.Addr"}, "f": {Type: "float32"}, "a.n": {Type: "int8"},
	}}}}}
	cfg.Catalogs = nil
	d := newDriver(t, cfg)
	d.expectValid("cases", "plan", `{"at":"2026-03-01T10:00:00Z","n":255,"ip":"::1","days":["2026-03-01T10:00:00+02:00"]}`)
	d.expectValid("cases", "plan", `{"when":1557933565}`)
	d.expectValid("cases", "plan", `{"when":"2026-03-01T10:00:00Z"}`)
	d.expectValid("cases", "plan", `{"ip":null,"days":[]}`)
	d.expectInvalid("cases", "plan", `{"at":"a secret","n":256}`, "at: does not fit the Go type time.Time; n: does not fit the Go type uint8")
	d.expectInvalid("cases", "plan", `{"n":0}`, "n: must be at least 1")
	d.expectInvalid("cases", "plan", `{"days":["2026-03-01T10:00:00Z","soon"]}`, "days[1]: does not fit the Go type time.Time")
	d.expectValid("cases", "plan", `{"n":1.0}`)
	d.expectInvalid("cases", "plan", `{"f":16777217}`, "f: does not fit the Go type float32")
	d.expectKept("cases", "plan", `{"at":"yesterday","days":[null]}`)
	d.ask(request{Package: "cases", Slug: "plan", Value: []byte(`{"days":[null,"2026-03-01T10:00:00Z"]}`), IsResult: true}, func(r response) {
		assert.Equal(t, "Days ", r.Go, "the list keeps its items")
		assert.Equal(t, "days[0]", r.Typed.Faults[0].Path)
	})
	d.expectValid("cases", "plan", `{"a":{"n":1},"b":{"n":1000}}`)
	d.expectInvalid("cases", "plan", `{"a":{"n":1000}}`, "a.n: does not fit the Go type int8")
	d.run()
}
