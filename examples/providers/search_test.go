package providers

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime/types"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolbind/toolbind/examples/providers/desk"
	"github.com/toolbind/toolbind/examples/providers/tools/library"
	anthropictools "github.com/toolbind/toolbind/examples/providers/tools/provider/anthropic"
	bedrocktools "github.com/toolbind/toolbind/examples/providers/tools/provider/bedrock"
	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/executor/agent"
	"github.com/toolbind/toolbind/executor/dynamic"
	"github.com/toolbind/toolbind/executor/provider"
	"github.com/toolbind/toolbind/executor/provider/wire"
	"github.com/toolbind/toolbind/executor/search"
	"github.com/toolbind/toolbind/internal/testing/testkit"
	"github.com/toolbind/toolbind/internal/testing/vendorcheck"
)

var vendors = map[string]string{"chat": "openai", "responses": "openai", "anthropic": "anthropic", "gemini": "gemini", "bedrock": "bedrock"}

func defersTools(api string) bool { return api == "anthropic" || api == "responses" }

func searchFor(query string) turn {
	return turn{calls: []call{{tool: "Finds tools that are not listed", arguments: fmt.Sprintf(`{"query":%q}`, query)}}}
}

func lend(natively bool) turn {
	const arguments = `{"id":7,"member":"m1"}`
	if natively {
		return turn{loaded: true, calls: []call{{tool: "lend_book", arguments: arguments}}}
	}
	return turn{calls: []call{{tool: "Runs a tool that", arguments: `{"name":"lend_book","arguments":` + arguments + `}`}}}
}

// watchedDesk has a typed hook and an approver, and notes what the approver sees.
func watchedDesk(approved *[]string, opts ...executor.Option) *executor.Executor {
	return desk.New(executor.Chain(opts...),
		executor.BeforeTool(library.LendBookTool, func(_ context.Context, _ *executor.Call, in *library.LendBookInput) error {
			in.Member = strings.ToUpper(in.Member)
			return nil
		}),
		executor.RequireApproval(), executor.WithApprover(func(_ context.Context, call *executor.Call) error {
			*approved = append(*approved, call.Tool().Slug()+" "+string(call.Arguments()))
			return nil
		}))
}

const lent = `{"id":7,"member":"M1","branch":"main"}`

func TestSearchThenCall(t *testing.T) {
	for _, d := range drivers {
		for _, way := range []string{"usual", "streamed", "call tool"} {
			if way == "streamed" && !d.streams || way == "call tool" && !defersTools(d.api) {
				continue
			}
			t.Run(d.name+"/"+way, func(t *testing.T) {
				opts := []search.Option{search.AlwaysVisible(executor.Tools(library.BooksSearchTool.Tool))}
				var onText func(string)
				switch way {
				case "streamed":
					onText = func(string) {}
				case "call tool":
					opts = append(opts, search.WithCallTool())
				}
				natively := defersTools(d.api) && way != "call tool"
				s := withSearchRules(&script{t: t, vendor: d.vendor, turns: []turn{searchFor("zebra"), searchFor("lend to a member"), lend(natively)}})
				var approved []string
				answer, err := d.ask(t.Context(), s, watchedDesk(&approved, search.Enable(opts...)), onText)
				require.NoError(t, err)
				assert.Equal(t, finalText, answer)
				assert.Equal(t, []string{"lend_book " + lent}, approved)

				results := s.results()
				require.Len(t, results, 3)
				assert.Regexp(t, `^(No tool fits|\[\]$)`, results[0].text)
				assert.Contains(t, results[1].text, "lend_book")
				assert.NotContains(t, results[1].text, "branch")
				assert.JSONEq(t, lent, results[2].text)
				visible := 3
				if natively {
					visible = 2
				}
				read, _ := byDeferral(s.requests[0].tools)
				assert.Len(t, read, visible)
			})
		}
	}
}

func byDeferral(tools []json.RawMessage) (read, deferred []json.RawMessage) {
	for _, definition := range tools {
		if strings.Contains(string(definition), `"defer_loading":true`) {
			deferred = append(deferred, definition)
		} else {
			read = append(read, definition)
		}
	}
	return read, deferred
}

func stored(t *testing.T, messages []agent.Message) (again []agent.Message) {
	text, err := json.Marshal(messages)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(text, &again))
	return again
}

func TestWhatWasLoadedSurvivesStoring(t *testing.T) {
	for api, model := range models {
		t.Run(api, func(t *testing.T) {
			s := withSearchRules(&script{t: t, vendor: vendors[api], turns: []turn{searchFor("lend_book"), {}, lend(defersTools(api))}})
			var approved []string
			var messages []agent.Message
			for range 2 { // each run has an agent of its own, as in another process
				a, err := NewSearchingAgent(model(s), watchedDesk(&approved), library.Tools())
				require.NoError(t, err)
				outcome, err := a.Run(t.Context(), append(messages, agent.User(question)))
				require.NoError(t, err)
				messages = stored(t, outcome.Messages)
			}
			assert.Equal(t, []string{"lend_book " + lent}, approved)

			// The conversation also goes on once the tool has been taken away.
			s.requests, s.turns = nil, nil
			a, err := NewSearchingAgent(model(s), desk.New(), []*executor.Tool{library.GetCoverTool.Tool})
			require.NoError(t, err)
			_, err = a.Run(t.Context(), append(messages, agent.User(question)))
			require.NoError(t, err)
		})
	}
}

func TestOfferAndWithhold(t *testing.T) {
	for api, model := range models {
		t.Run(api, func(t *testing.T) {
			natively := defersTools(api)
			s := withSearchRules(&script{t: t, vendor: vendors[api], turns: []turn{searchFor("lend_book"), searchFor("cover"), lend(natively), lend(natively)}})
			var approved []string
			a, err := NewSearchingAgent(model(s), watchedDesk(&approved), library.Tools())
			require.NoError(t, err)
			_, err = a.Run(t.Context(), []agent.Message{agent.User(question)}, agent.OnRequest(func(_ context.Context, request *agent.Request) error {
				request.Offer(library.LendBookTool.Tool)
				if request.Turn == 1 || request.Turn == 3 {
					request.Tools = slices.DeleteFunc(request.Tools, func(d provider.Definition) bool { return !d.Tool.ReadOnly() })
				}
				return nil
			}))
			require.NoError(t, err)
			results := s.results()
			assert.NotContains(t, results[0].text, "lend_book")
			assert.Contains(t, results[2].text, "not available in this turn")
			assert.Equal(t, []string{"lend_book " + lent}, approved)
			for i, want := range []int{0, 1, 1, 1, 1} {
				body := s.requests[i].body
				assert.Equal(t, want, strings.Count(body, "These tools may help")+strings.Count(body, "additional_tools"), "request %d", i)
			}
		})
	}
}

func TestAnEmptySearchSaysWhy(t *testing.T) {
	wrong := turn{calls: []call{{tool: "Finds tools that are not listed", arguments: `{"query":"book","limit":"lots"}`}}}
	s := withSearchRules(&script{t: t, vendor: "openai", turns: []turn{searchFor("zebra"), wrong}})
	_, err := throughAgent(models["responses"])(t.Context(), s, desk.New(search.Enable()), nil)
	require.NoError(t, err)
	assert.Contains(t, s.requests[1].body, "No tool fits")
	assert.NotContains(t, s.requests[1].body, "The search failed")
	assert.Contains(t, s.requests[2].body, "The search failed")
}

func TestDefinitionsAreCached(t *testing.T) {
	claude := func(system ...anthropic.TextBlockParam) func(*script) agent.Model {
		return func(s *script) agent.Model {
			return anthropictools.Model(anthropicClient(s), anthropic.MessageNewParams{Model: "m", System: system})
		}
	}
	bedrock := func(id string, system ...types.SystemContentBlock) func(*script) agent.Model {
		return func(s *script) agent.Model {
			return bedrocktools.Model(bedrockClient(s), bedrockruntime.ConverseInput{ModelId: &id, System: system})
		}
	}
	brief := anthropic.TextBlockParam{Text: "a", CacheControl: anthropic.NewCacheControlEphemeralParam()}
	long := anthropic.TextBlockParam{Text: "a", CacheControl: anthropic.CacheControlEphemeralParam{TTL: "1h"}}
	const sonnet = "us.anthropic.claude-sonnet-4-5-20250929-v1:0"
	for name, c := range map[string]struct {
		model  func(*script) agent.Model
		option executor.Option
		want   []int // the places among the tools that have a cache point
	}{
		"anthropic":             {claude(brief), nil, []int{3}},
		"anthropic with search": {claude(), search.Enable(), []int{0}},
		"anthropic, opted out":  {claude(), provider.WithoutCachePoint(), nil},
		"anthropic, four taken": {claude(brief, brief, brief, brief), nil, nil},
		"anthropic, an hour":    {claude(long), nil, nil},
		"bedrock":               {bedrock(sonnet), nil, []int{4}},
		"bedrock, its own":      {bedrock(sonnet, &types.SystemContentBlockMemberCachePoint{Value: types.CachePointBlock{Type: "default"}}), nil, nil},
		"bedrock, old":          {bedrock("anthropic.claude-3-haiku-20240307-v1:0"), nil, nil},
		"bedrock, nova":         {bedrock("amazon.nova-pro-v1:0"), nil, nil},
	} {
		s := &script{t: t, vendor: strings.FieldsFunc(name, func(r rune) bool { return r == ' ' || r == ',' })[0]}
		_, err := throughAgent(c.model)(t.Context(), s, desk.New(c.option), nil)
		require.NoError(t, err, name)
		var got []int
		for i, definition := range s.requests[0].tools {
			if strings.Contains(string(definition), "cache") {
				got = append(got, i)
			}
		}
		assert.Equal(t, c.want, got, name)
	}
}

// Run it with -v for the table in docs/guides/search.md.
func TestASearchSpares98Percent(t *testing.T) {
	catalog, err := os.ReadFile(testkit.Corpus(t, "composio", "github.json"))
	require.NoError(t, err)
	tools, _, err := dynamic.Tools("github", catalog)
	require.NoError(t, err)
	labelled, err := os.ReadFile(filepath.Join(testkit.Root(), "executor", "search", "testdata", "github.txt"))
	require.NoError(t, err)
	var queries []string
	for line := range strings.Lines(string(labelled)) {
		if query, labels, _ := strings.Cut(line, ":"); line[0] != '#' && strings.TrimSpace(labels) != "" {
			queries = append(queries, query)
		}
	}
	for _, api := range slices.Sorted(maps.Keys(models)) {
		s := &script{t: t, vendor: vendors[api]}
		model := models[api](s)
		a, err := agent.New(model, desk.New(), tools, agent.WithToolOptions(search.Enable()))
		require.NoError(t, err)
		// One turn has all the searches, which spares checking 823 definitions for each.
		s.turns = []turn{{}}
		for _, query := range queries {
			s.turns[0].calls = append(s.turns[0].calls, searchFor(query).calls...)
		}
		outcome, err := a.Run(t.Context(), []agent.Message{agent.User(question)})
		require.NoError(t, err)

		listed, deferred := byDeferral(s.requests[0].tools)
		var sizes []int
		for i, sent := range s.results() {
			size := len(sent.text)
			if deferred != nil { // the vendor puts each definition in the place of its reference
				size = bytesOf(referenced(deferred, outcome.Messages[2].Results[i].Loaded))
			}
			sizes = append(sizes, bytesOf(listed)+size)
		}
		slices.Sort(sizes)
		whole, median, largest := wholeSize(t, model.Rules(), tools), sizes[len(sizes)/2], sizes[len(sizes)-1]
		t.Logf("%s: whole %d, listed %d, with a search %d (%.2f%%), at most %d (%.2f%%), sent but deferred %d",
			api, whole, bytesOf(listed), median, 100*float64(median)/float64(whole), largest, 100*float64(largest)/float64(whole), bytesOf(deferred))
		assert.LessOrEqual(t, largest*50, whole, api)
	}
}

func referenced(deferred []json.RawMessage, loaded []provider.LoadedTool) []json.RawMessage {
	return slices.DeleteFunc(slices.Clone(deferred), func(definition json.RawMessage) bool {
		tool, _ := vendorcheck.Read(definition)
		return !slices.ContainsFunc(loaded, func(l provider.LoadedTool) bool { return l.Name == tool.Name })
	})
}

func bytesOf(definitions []json.RawMessage) (size int) {
	for _, definition := range definitions {
		size += len(definition)
	}
	return size
}

// wholeSize leaves out the vendor's envelope, and so understates what a search spares.
func wholeSize(t *testing.T, rules provider.Rules, tools []*executor.Tool) (size int) {
	rules.ToolLimit = provider.NoLimit
	set, err := provider.NewSet(rules, desk.New(), tools)
	require.NoError(t, err)
	for _, d := range set.Definitions() {
		size += len(d.Name) + len(d.Description) + len(d.Schema)
	}
	return size
}

func TestTheStandInRefuses(t *testing.T) {
	const first = `{"tools":[{"name":"s"}],"messages":[{"content":"a"}]}`
	for body, fault := range map[string]string{
		`{"messages":[{"content":"b"},{}]}`:                                                    "the history has changed",
		`{"system":"x","messages":[{"content":"a"},{}]}`:                                       "the instructions have changed",
		`{"tools":[{"name":"s","defer_loading":true}]}`:                                        "all tools are deferred",
		`{"messages":[{"content":[{"content":[{"type":"tool_reference","tool_name":"x"}]}]}]}`: "a reference names no declared tool",
		`{"input":[{"type":"function_call","name":"x","namespace":"x"}]}`:                      "never loaded",
	} {
		s := withSearchRules(&script{requests: []request{{body: first}}})
		assert.ErrorContains(t, s.refuse(request{body: body}), fault)
	}
	s := withSearchRules(&script{requests: []request{{}}})
	assert.ErrorContains(t, s.refuse(request{tools: []json.RawMessage{[]byte("{}")}}), "the tools have changed")
}

func TestAProgramsOwnVendorSearchIsLeftToIt(t *testing.T) {
	set, err := provider.NewSet(provider.Rules{Deferral: provider.Loaded}, desk.New(), library.Tools())
	require.NoError(t, err)
	response := wire.ResponsesOutput{Status: "completed", Items: []string{`{"type":"tool_search_call","execution":"client","call_id":"c","arguments":{}}`}}.Read()
	next, err := response.Handle(t.Context(), set)
	require.NoError(t, err)
	assert.Nil(t, next)
}
