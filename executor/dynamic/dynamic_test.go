package dynamic_test

import (
	"context"
	"fmt"
	"log"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/executor/dynamic"
)

var echo = executor.BackendFunc(func(_ context.Context, call *executor.Call) (*executor.Result, error) {
	return executor.NewResult(call.Arguments()), nil
})

func Example() {
	backend := echo
	catalog := []byte(`{"tools": [{"name": "search", "inputSchema": {"properties": {"limit": {"type": "integer", "maximum": 10}}}}]}`)

	tools, warnings, err := dynamic.Tools("docs", catalog)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(tools[0].Slug(), "has", len(warnings), "warnings")

	_, err = executor.New(backend).Dispatch(context.Background(), tools[0], []byte(`{"limit": 50}`))
	fmt.Println(err)
	// Output:
	// search has 0 warnings
	// search: invalid arguments: limit: must be at most 10
}

func TestASchemaModifierNarrowsARunTimeTool(t *testing.T) {
	tools, _, err := dynamic.Tools("docs", []byte(`{"name": "search", "inputSchema": {"properties": {"limit": {"type": "integer"}}}}`))
	require.NoError(t, err)
	ex := executor.New(echo, executor.ModifySchema(func(_ *executor.Tool, d *executor.Definition) error {
		return d.Narrow("limit", `{"maximum": 10}`)
	}))
	_, err = ex.Dispatch(t.Context(), tools[0], []byte(`{"limit": 50}`))
	assert.EqualError(t, err, "search: invalid arguments: limit: must be at most 10")
}

func TestToolsKeepWhatTheCatalogSays(t *testing.T) {
	tools, warnings, err := dynamic.Tools("my.kit/v2", []byte(`[
		{"slug":"ACME_MAIL_SEND","toolkit":{"slug":"acme_mail"},"version":"20260301_00","tags":["readOnlyHint"],"input_parameters":{},"output_parameters":{}},
		{"name":"rare","inputSchema":{"properties":{"a":{"not":{"const":1}},"b":{"$ref":"#/nowhere"}}}},
		{"slug":"AN_EVENT","config":{},"payload":{}}]`))
	require.NoError(t, err)
	require.Len(t, tools, 2)
	assert.Equal(t, []string{"acme_mail", "20260301_00", "my.kit/v2"}, []string{tools[0].Toolkit(), tools[0].Spec.Version, tools[1].Toolkit()})
	assert.True(t, tools[0].ReadOnly())
	assert.True(t, tools[1].Destructive())
	require.Len(t, warnings, 1)
	assert.Contains(t, warnings[0], "nowhere")

	_, err = executor.New(echo).Dispatch(t.Context(), tools[1], []byte(`{"a":1}`))
	require.ErrorContains(t, err, "invalid arguments: a:")
	result, err := executor.New(echo, executor.Bind("b", "fixed")).Dispatch(t.Context(), tools[1], []byte(`{"a":2}`))
	require.NoError(t, err)
	assert.JSONEq(t, `{"a":2,"b":"fixed"}`, result.Text())
}

func TestWhatIsNoCatalog(t *testing.T) {
	for _, text := range []string{"", "{", `{"a":1}`} {
		_, _, err := dynamic.Tools("kit", []byte(text))
		assert.ErrorContains(t, err, "toolkit kit: ")
	}
}
