package provider_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/executor/provider"
	"github.com/toolbind/toolbind/internal/run/wiring"
)

func newTool(slug, properties string) *executor.Tool {
	return &executor.Tool{Spec: executor.Spec{Slug: slug, Toolkit: "kit", InputSchema: `{"type":"object","properties":{` + properties + `}}`}}
}

var echo = executor.BackendFunc(func(_ context.Context, call *executor.Call) (*executor.Result, error) {
	return executor.TextResult(call.Tool().Slug() + " " + string(call.Arguments())), nil
})

func newSet(t testing.TB, rules string, ex *executor.Executor, tools ...*executor.Tool) *provider.Set {
	set, err := provider.NewSet(provider.Rules{Name: rules}, ex, tools)
	require.NoError(t, err)
	return set
}

func execute(t *testing.T, set *provider.Set, call provider.Call, opts ...executor.Option) provider.Result {
	result, err := set.Execute(t.Context(), call, opts...)
	require.NoError(t, err)
	return result
}

func many(count int, properties string) (tools []*executor.Tool) {
	for i := range count {
		tools = append(tools, newTool(fmt.Sprint("tool", i), properties))
	}
	return tools
}

func Example() {
	tool := &executor.Tool{Spec: executor.Spec{Slug: "files.read", InputSchema: `{"properties":{"$path":{"type":"string"}}}`}}
	set, err := provider.NewSet(provider.Rules{Name: "anthropic"}, executor.New(echo), []*executor.Tool{tool})
	if err != nil {
		log.Fatal(err)
	}
	d := set.Definitions()[0]
	fmt.Println(d.Name, string(d.Schema))

	result, _ := set.Execute(context.Background(), provider.Call{Name: d.Name, Arguments: `{"path_78ad0d":"a.txt"}`})
	fmt.Println(result.Text())
	// Output:
	// files_read_601e4e {"type":"object","properties":{"path_78ad0d":{"type":"string","description":"Stands for \"$path\"."}}}
	// files.read {"$path":"a.txt"}
}

func TestEachNameLeadsToItsTool(t *testing.T) {
	long, other := strings.Repeat("a", 64), newTool("search", "")
	other.Spec.Toolkit = "other"
	tools := []*executor.Tool{newTool(long+"_get", ""), newTool(long+"_set", ""), newTool(long[:59], ""), newTool("files.read", ""), newTool("files_read", ""), newTool("search", ""), other}
	var called *executor.Tool
	ex := executor.New(echo, executor.Before(func(_ context.Context, call *executor.Call) error { called = call.Tool(); return nil }))
	set, err := provider.NewSet(provider.Rules{Name: "openai", NameLimit: 50}, ex, slices.Concat(tools, tools))
	require.NoError(t, err)
	require.Len(t, set.Definitions(), len(tools))
	for i, d := range set.Definitions() {
		assert.Regexp(t, `^[\w-]{1,50}$`, d.Name)
		assert.False(t, execute(t, set, provider.Call{Name: d.Name}).Failed)
		assert.Same(t, tools[i], called)
	}
	result := execute(t, set, provider.Call{Name: "kit_serch"})
	assert.Equal(t, executor.UnknownTool, result.Err.Code)
	assert.Equal(t, `Error: there is no tool "kit_serch"; did you mean "kit_search"?`, result.Marked().Text())
	assert.Contains(t, execute(t, set, provider.Call{Name: "files.read"}).Text(), `did you mean "files_read_601e4e"?`)
}

func TestRefusesBeforeSending(t *testing.T) {
	ex := executor.New(echo)
	for want, tools := range map[string][]*executor.Tool{
		"129 tools, and openai takes 128": many(129, ""),
		`are called "a"`:                  {newTool("a", ""), newTool("a", `"b":{}`)},
		"a: the schema cannot be read":    {newTool("a", "nonsense")},
		"is nil":                          {nil},
	} {
		_, err := provider.NewSet(provider.Rules{Name: "openai"}, ex, tools)
		assert.ErrorContains(t, err, want)
	}
	_, err := provider.NewSet(provider.Rules{Name: "openai", ToolLimit: provider.NoLimit}, ex, many(129, ""))
	assert.NoError(t, err)
	_, err = provider.NewSet(provider.Rules{Name: "opneai"}, ex, nil)
	assert.ErrorContains(t, err, `did you mean "openai"?`)
}

func TestStrictBudgetIsSpentInOrder(t *testing.T) {
	const s = `{"type":"string","maxLength":9}`
	for want, tools := range map[int][]*executor.Tool{20: many(21, ""), 4: many(5, `"a":`+s+`,"b":`+s+`,"c":`+s+`,"d":`+s+`,"e":`+s)} {
		definitions := newSet(t, "anthropic-strict", executor.New(echo), tools...).Definitions()
		assert.Equal(t, want, slices.IndexFunc(definitions, func(d provider.Definition) bool { return !d.Strict }))
		assert.Equal(t, newSet(t, "anthropic", executor.New(echo), tools[want]).Definitions()[0], definitions[want])
	}
}

func TestArguments(t *testing.T) {
	tool := newTool("t", `"q":{"type":"string","pattern":"^x"},"lang":{"type":"string"},"owner":{"type":["string","null"]},
		"n":{"type":"integer"},"tags":{"type":"array"},"note":{"type":"string"}`)
	set := newSet(t, "gemini", executor.New(echo), tool)
	for arguments, want := range map[string]string{
		`{"q":"x","lang":null,"owner":null}`:       `t {"q":"x","owner":null}`,
		`{"n":"42","tags":"[\"a\"]","note":"[1]"}`: `t {"n":42,"tags":["a"],"note":"[1]"}`,
		`{"n":"4.5"}`:                            "Error: invalid arguments: n: ",
		`{"q":"y"}`:                              "Error: invalid arguments: q: ", // the pattern is only in the description
		``:                                       "t {}",
		`null`:                                   "t {}",
		`{"n":9007199254740991}`:                 `t {"n":9007199254740991}`,
		`{"n":1234567890123456789}`:              `t {"n":1234567890123456789}`, // no float64 prints so
		`{"n":1e+21}`:                            "Error: invalid arguments: n: is too large",
		`{"n":9007199254740992}`:                 "Error: invalid arguments: n: is too large",
		`{"tags":[{"id":-1234567890123456800}]}`: "Error: invalid arguments: tags[0].id: is too large",
	} {
		assert.Contains(t, execute(t, set, provider.Call{Name: "t", Arguments: arguments, FromFloats: true}).Marked().Text(), want, arguments)
	}
}

func TestStrictNullsNeedNoRepair(t *testing.T) {
	set := newSet(t, "openai-strict", executor.New(echo, executor.WithoutRepair()), newTool("t", `"a":{"type":"string"}`))
	assert.Equal(t, "t {}", execute(t, set, provider.Call{Name: "t", Arguments: `{"a":null}`}).Text())
}

func TestReplay(t *testing.T) {
	for arguments, want := range map[string]string{``: `{}`, `null`: `{}`, `{"a":`: `{}`, `[1]`: `{}`, `"{\"a\":1}"`: `{"a":1}`, `{"a": 1}`: `{"a": 1}`} {
		assert.Equal(t, want, provider.Replay(arguments))
	}
	for name, want := range map[string]string{"a-B_1": "a-B_1", "": "_", "files.réad": "files_r_ad", strings.Repeat("a", 65): strings.Repeat("a", 64)} {
		assert.Equal(t, want, provider.ReplayName(name))
	}
}

func TestModifiersRunInOrder(t *testing.T) {
	suffix := func(text string) executor.Option {
		return executor.After(func(_ context.Context, call *executor.Call, r *executor.Result) error {
			r.SetText(r.Text() + " " + text + call.ID)
			return nil
		})
	}
	set, err := provider.NewSet(provider.Rules{}, executor.New(echo, suffix("executor")), many(1, ""), suffix("set"))
	require.NoError(t, err)
	assert.Equal(t, "tool0 {} executor1 set1 call1", execute(t, set, provider.Call{ID: "1", Name: "tool0"}, suffix("call")).Text())
}

func TestGeneratedDefinitionHoldsUntilAModifierRuns(t *testing.T) {
	tool := newTool("t", `"a":{"type":"string"}`)
	tool.Spec.Generated.Wrapped = []wiring.Wrapped{{Provider: "openai", Schema: "{\n\t\t\"generated\":true}"}}
	schemaFor := func(rules provider.Rules, opts ...executor.Option) string {
		set, err := provider.NewSet(rules, executor.New(echo), []*executor.Tool{tool}, opts...)
		require.NoError(t, err)
		return string(set.Definitions()[0].Schema)
	}
	assert.JSONEq(t, `{"generated":true}`, schemaFor(provider.Rules{Name: "openai"}))
	assert.JSONEq(t, tool.Spec.InputSchema, schemaFor(provider.Rules{Name: "openai", Compact: true}))
	assert.JSONEq(t, `{"type":"object","properties":{}}`, schemaFor(provider.Rules{Name: "openai"}, executor.Bind("a", "x")))
}

func TestResultIsNeverBlank(t *testing.T) {
	blank := executor.BackendFunc(func(context.Context, *executor.Call) (*executor.Result, error) { return executor.TextResult(" "), nil })
	assert.Equal(t, "(no output)", execute(t, newSet(t, "", executor.New(blank), many(1, "")...), provider.Call{Name: "tool0"}).Text())
}

// held is a backend whose calls wait until they are let go.
type held struct {
	mu      sync.Mutex
	running []string
	release chan struct{}
}

func (h *held) Execute(_ context.Context, call *executor.Call) (*executor.Result, error) {
	h.mu.Lock()
	h.running = append(h.running, call.ID)
	release := h.release
	h.mu.Unlock()
	<-release
	if call.ID == "r2" {
		return nil, errors.New("broken")
	}
	return executor.TextResult(call.ID), nil
}

// waves gives the calls that ran together, in the order of their turns.
func (h *held) waves() (waves []string) {
	for synctest.Wait(); h.running != nil; synctest.Wait() {
		h.mu.Lock()
		waves = append(waves, strings.Join(slices.Sorted(slices.Values(h.running)), " "))
		close(h.release)
		h.running, h.release = nil, make(chan struct{})
		h.mu.Unlock()
	}
	return waves
}

func readAndWrite() []*executor.Tool {
	read := newTool("r", "")
	read.Spec.ReadOnly = true
	return []*executor.Tool{read, newTool("w", "")}
}

func calls(ids string) []provider.Call {
	return provider.Map(strings.Fields(ids), func(id string) provider.Call { return provider.Call{ID: id, Name: id[:1], Arguments: "{}"} })
}

func texts(results []provider.Result) []string { return provider.Map(results, provider.Result.Text) }

func TestOnlyReadsRunSideBySide(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		backend := &held{release: make(chan struct{})}
		set, done := newSet(t, "", executor.New(backend), readAndWrite()...), make(chan []provider.Result, 1)
		set.Parallel = 2
		go func() {
			results, err := set.ExecuteAll(t.Context(), provider.Batch[provider.Call]{Calls: calls("r1 r2 r3 w4 w5 r6")})
			assert.NoError(t, err)
			done <- results
		}()
		assert.Equal(t, []string{"r1 r2", "r3", "w4", "w5", "r6"}, backend.waves())
		assert.Equal(t, []string{"r1", "broken", "r3", "w4", "w5", "r6"}, texts(<-done))
	})
}

type bare struct{}

func (bare) Rules() provider.Rules { return provider.Rules{} }

func (bare) WrapTool(_ provider.Definition, execute provider.Execute) (provider.Execute, error) {
	return execute, nil
}

func TestInRunKeepsWritesApart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		backend := &held{release: make(chan struct{})}
		tools, err := provider.Wrap(bare{}, executor.New(backend), readAndWrite())
		require.NoError(t, err)
		waves, err := provider.InRun(t.Context(), func(ctx context.Context) ([]string, error) {
			for _, call := range calls("r1 r2 w3 w4") {
				go func() { _, _ = tools[strings.Index("rw", call.Name)](ctx, call) }()
				synctest.Wait()
			}
			return backend.waves(), nil
		})
		require.NoError(t, err)
		assert.Equal(t, []string{"r1 r2", "w3", "w4"}, waves)
	})
}

func TestCancelStillAnswersEveryCall(t *testing.T) {
	gate := executor.Gate(func(_ context.Context, call *executor.Call) executor.Decision {
		if call.ID == "w2" {
			return executor.Cancel("enough")
		}
		return executor.Proceed()
	})
	set := newSet(t, "", executor.New(echo, gate), readAndWrite()...)
	results, err := set.ExecuteAll(t.Context(), provider.Batch[provider.Call]{Calls: calls("w1 w2 w3")})
	assert.EqualError(t, err, "w: enough")
	assert.Equal(t, []string{"w {}", "enough", "the run was canceled, and this call was not made"}, texts(results))

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	results, err = set.ExecuteAll(ctx, provider.Batch[provider.Call]{Calls: calls("r1 r2")})
	assert.ErrorIs(t, err, context.Canceled)
	assert.Len(t, results, 2)
}

func TestTruncatedBatchRunsOnlyWhatIsWhole(t *testing.T) {
	batch := provider.Batch[provider.Call]{Calls: calls("w1 w2 w3"), Truncated: true}
	batch.Calls[1].Arguments = ""
	results, err := newSet(t, "", executor.New(echo), readAndWrite()...).ExecuteAll(t.Context(), batch)
	require.NoError(t, err)
	assert.False(t, results[0].Failed)
	assert.ErrorIs(t, results[1].Err, provider.ErrTruncated)
	assert.ErrorIs(t, results[2].Err, provider.ErrTruncated)
}

func TestACallThatSaysItWasCutOffIsNotRun(t *testing.T) {
	set, call := newSet(t, "", executor.New(echo), readAndWrite()...), calls("w1")[0]
	call.Truncated = true
	assert.ErrorIs(t, execute(t, set, call).Err, provider.ErrTruncated)
	assert.False(t, set.Jobs(provider.Batch[provider.Call]{Calls: []provider.Call{call}})[0].MayRun())
}

func TestMisconfigurationIsForTheProgram(t *testing.T) {
	backend := executor.BackendFunc(func(context.Context, *executor.Call) (*executor.Result, error) {
		return nil, executor.Errorf(executor.Misconfigured, "pass a handler to local.New")
	})
	results, err := newSet(t, "", executor.New(backend), readAndWrite()...).ExecuteAll(t.Context(), provider.Batch[provider.Call]{Calls: calls("w1 w2")})
	assert.ErrorContains(t, err, "pass a handler")
	assert.Equal(t, "the tool is not available", results[0].Text())
	assert.Contains(t, results[1].Text(), "this call was not made")
}

// plain is an adapter whose SDK has toolbind's own types.
type plain struct{}

func (plain) Rules() provider.Rules                              { return provider.Rules{} }
func (plain) WrapTool(d provider.Definition) provider.Definition { return d }
func (plain) ReadCall(call provider.Call) provider.Call          { return call }
func (plain) WriteResult(r provider.Result) string               { return r.Text() }

func TestToolIsItsToolkitAndSlug(t *testing.T) {
	tools, err := provider.New(plain{}, executor.New(echo), []*executor.Tool{newTool("a", `"b":{}`), newTool("a", ` "b": {}`)})
	require.NoError(t, err)
	assert.Len(t, tools.Tools(), 1)

	twin := newTool("a", "")
	_, found := tools.Tool(twin)
	assert.True(t, found)
	twin = newTool("a", "")
	twin.Spec.Toolkit = "other"
	_, found = tools.Tool(twin)
	assert.False(t, found)
}

func TestOneReportForParallelCalls(t *testing.T) {
	var report executor.Report
	_, err := newSet(t, "", executor.New(echo), readAndWrite()...).ExecuteAll(t.Context(), provider.Batch[provider.Call]{Calls: calls("r1 r2 r3 r4")}, executor.Capture(&report))
	require.NoError(t, err)
	assert.Contains(t, []string{"r1", "r2", "r3", "r4"}, report.CallID)
}

func TestWaitingCallStopsThoseAfterIt(t *testing.T) {
	wait := executor.WithApprover(func(context.Context, *executor.Call) error { return executor.ErrPending })
	set := newSet(t, "", executor.New(echo, executor.For(executor.Matching("w"), executor.RequireApproval(), wait)), readAndWrite()...)
	results, err := set.ExecuteAll(t.Context(), provider.Batch[provider.Call]{Calls: calls("r1 w2 r3")})
	assert.ErrorIs(t, err, executor.ErrPending)
	assert.False(t, results[0].Failed)
	assert.Equal(t, "w2", results[1].Err.Plan.CallID)
	assert.Equal(t, executor.RanNo, results[2].Err.Ran)
}

func TestInStateEndsOnlyItsOwnRun(t *testing.T) {
	stop := executor.For(executor.Matching("w"), executor.Gate(func(context.Context, *executor.Call) executor.Decision { return executor.Cancel("enough") }))
	tools, err := provider.Wrap(bare{}, executor.New(echo, stop), readAndWrite())
	require.NoError(t, err)
	ended, other := new([]string), new([]string)
	for _, state := range []any{ended, nil} {
		_, err = tools[1].InState(t.Context(), state, provider.Call{})
		require.EqualError(t, err, "w: enough")
	}
	for state, runs := range map[any]bool{ended: false, other: true, nil: true} {
		result, err := tools[0].InState(t.Context(), state, provider.Call{})
		assert.Equal(t, runs, err == nil)
		assert.Equal(t, runs, !result.Failed)
	}
}
