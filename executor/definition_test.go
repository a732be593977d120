package executor_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolbind/toolbind/executor"
	"github.com/toolbind/toolbind/executor/fullschema"
	"github.com/toolbind/toolbind/generated/github"
	"github.com/toolbind/toolbind/generated/orders"
)

func TestModelCannotSetBoundOrHiddenParameters(t *testing.T) {
	backend := answering(`{}`)
	ex, search := executor.New(backend, orders.BindShop("north")), orders.SearchOrdersTool.Tool
	definition, err := ex.Definition(search)
	require.NoError(t, err)
	assert.NotRegexp(t, `"shop"|"debug"`, string(definition.InputSchema))

	for _, key := range []string{"shop", "Shop", "SHOP", `\u0073hop`, "ſhop", "s_hop", " shop", `shop\u0000`, "debug", "Debug"} {
		for _, args := range []string{`{"query":"q","` + key + `":"south"}`, `{"query":"q","limit":"1","` + key + `":null}`} {
			_, err := ex.Dispatch(t.Context(), search, []byte(args))
			assert.Contains(t, failure(t, err, executor.InvalidArguments).Message, "is not a parameter that you can set", args)
		}
	}
	_, err = ex.Dispatch(t.Context(), search, []byte(`"{\"query\":\"q\",\"shop\":\"south\"}"`))
	failsWith(t, err, executor.InvalidArguments)
	_, err = ex.Dispatch(t.Context(), search, []byte(`{"query":"q","limit":51}`))
	assert.ErrorContains(t, err, "limit: must be at most 50", "the config narrows it")
	_, err = orders.SearchOrders(t.Context(), ex, orders.SearchOrdersInput{AdditionalProperties: map[string]any{"Shop": "south"}})
	assert.ErrorContains(t, err, "Shop: repeats a hidden or bound parameter")
	_, err = orders.SearchOrders(t.Context(), executor.New(backend), orders.SearchOrdersInput{Shop: "south"})
	assert.Contains(t, failure(t, err, executor.Misconfigured).Message, "shop is bound")
	assert.Empty(t, backend.calls)

	_, err = ex.Dispatch(t.Context(), search, []byte(`{"query":"q"}`), replacing(`{"query":"r","shop":"south"}`))
	require.NoError(t, err)
	_, err = orders.SearchOrders(t.Context(), ex, orders.SearchOrdersInput{Shop: "south", Debug: new(true)}, orders.BindShop("east"))
	require.NoError(t, err)
	assert.Equal(t, []string{`{"query":"r","shop":"north"}`, `{"shop":"east","query":"","debug":true}`}, backend.calls)
}

func TestNestedBinding(t *testing.T) {
	const filter = `{"type":"object","properties":{"tenant":{"type":"string"},"q":{"type":"string"}}}`
	tool := &executor.Tool{Spec: executor.Spec{Slug: "find", InputSchema: `{"type":"object","$defs":{"f":` + filter + `},
		"properties":{"filter":{"$ref":"#/$defs/f"},"other":{"$ref":"#/$defs/f"},"list":{"type":"array","items":{"$ref":"#/$defs/f"}}}}`}}
	backend := answering(`{}`)
	ex := executor.New(backend, executor.Bind("filter.tenant", "t1"), executor.Bind("list.tenant", "t1"), executor.Bind("absent", 1))
	for _, args := range []string{`{"filter":{"tenant":"t2"}}`, `{"filter":"{\"Tenant\":\"t2\"}"}`, `{"list":[{},{"tenant":"t2"}]}`, `{"Filter":{"tenant":"t2"}}`,
		`{"fil_ter":{"tenant":"t2"}}`, `{"filter.tenant":"t2"}`} {
		_, err := ex.Dispatch(t.Context(), tool, []byte(args))
		failsWith(t, err, executor.InvalidArguments)
	}
	_, err := ex.Dispatch(t.Context(), tool, []byte(`{"other":{"tenant":"free"},"list":[{}]}`))
	require.NoError(t, err)
	assert.Equal(t, []string{`{"other":{"tenant":"free"},"list":[{"tenant":"t1"}],"filter":{"tenant":"t1"}}`}, backend.calls)
}

func TestRulesThatMentionABoundParameter(t *testing.T) {
	const properties = `"type":"object","properties":{"owner":{"type":"string"},"repo":{"type":"string"}}`
	for _, rules := range []string{
		`"dependentRequired":{"repo":["owner"]}`,
		`"if":{"required":["repo"]},"then":{"required":["owner"]}`,
		`"if":{"required":["owner"]},"else":false`,
		`"oneOf":[{"properties":{"owner":{"const":"acme"}}},{"properties":{"owner":{"const":"other"}}}]`,
	} {
		tool := &executor.Tool{Spec: executor.Spec{InputSchema: "{" + properties + "," + rules + "}", Validator: fullschema.Compile, Bound: []string{"owner"}}}
		ex := executor.New(answering(`{}`), executor.Bind("owner", "acme"))
		_, err := ex.Dispatch(t.Context(), tool, []byte(`{"repo":"site"}`))
		assert.NoError(t, err, rules)
		d, err := ex.Definition(tool)
		require.NoError(t, err)
		assert.NotContains(t, string(d.InputSchema), "owner")
	}

	narrow := executor.ModifySchema(func(_ *executor.Tool, d *executor.Definition) error { return d.Narrow("owner", `{"maxLength":3}`) })
	_, err := github.GetRepo(t.Context(), executor.New(answering(`{}`), executor.Bind("owner", "too long")), site, narrow)
	assert.ErrorContains(t, err, "owner: must have at most 3 characters")
	_, err = orders.RefundOrder(t.Context(), executor.New(answering(`{}`), executor.Bind("to", map[string]string{"kind": "voucher"})), orders.RefundOrderInput{OrderID: "1", Amount: 1})
	assert.NoError(t, err, "a bound union need not be set")
}

func TestHookSuppliesAHiddenZero(t *testing.T) {
	backend := answering(`{}`)
	ex := executor.New(backend,
		executor.ModifySchema(func(_ *executor.Tool, d *executor.Definition) error { return d.Hide("owner") }),
		executor.BeforeTool(github.GetRepoTool, func(_ context.Context, _ *executor.Call, in *github.GetRepoInput) error { in.Owner = ""; return nil }),
	)
	_, err := ex.Dispatch(t.Context(), github.GetRepoTool.Tool, []byte(`{"repo":"site"}`))
	require.NoError(t, err)
	assert.Equal(t, []string{`{"owner":"","repo":"site"}`}, backend.calls)
}

func TestModifiedSchemaIsEnforced(t *testing.T) {
	backend, list := answering(`{}`), github.ListIssuesTool.Tool
	plain := executor.New(backend)
	modify := func(change func(*executor.Definition) error) executor.Option {
		return executor.ModifySchema(func(_ *executor.Tool, d *executor.Definition) error { return change(d) })
	}
	ex := plain.With(
		modify(func(d *executor.Definition) error { return d.Narrow("per_page", `{"maximum":10}`) }),
		modify(func(d *executor.Definition) error { return d.Hide("owner") }),
		executor.BeforeTool(github.ListIssuesTool, func(_ context.Context, _ *executor.Call, in *github.ListIssuesInput) error {
			in.Owner = "acme"
			return nil
		}),
	)
	modified, err := ex.Definition(list)
	require.NoError(t, err)
	assert.True(t, modified.Modified)
	assert.Contains(t, string(modified.InputSchema), `"maximum":10,`)
	original, err := plain.Definition(list)
	require.NoError(t, err)
	assert.Equal(t, list.Spec.InputSchema, string(original.InputSchema))

	_, err = ex.Dispatch(t.Context(), list, []byte(`{"repo":"r","per_page":11}`))
	assert.ErrorContains(t, err, "per_page: must be at most 10")
	_, err = ex.Dispatch(t.Context(), list, []byte(`{"repo":"r"}`), replacing(`{"owner":"o","repo":"r","per_page":11}`))
	assert.ErrorContains(t, err, "per_page: must be at most 10")
	_, err = github.ListIssues(t.Context(), ex, github.ListIssuesInput{PerPage: new(int64(11))})
	assert.ErrorContains(t, err, "per_page: must be at most 10")
	_, err = ex.Dispatch(t.Context(), list, []byte(`{"repo":"r","owner":"evil"}`))
	assert.ErrorContains(t, err, "owner: is not a parameter")
	_, err = plain.Definition(list, modify(func(d *executor.Definition) error { return d.Hide("onwer") }))
	assert.Contains(t, failure(t, err, executor.Misconfigured).Message, `did you mean "owner"?`)
	_, err = plain.Definition(list, modify(func(d *executor.Definition) error { return d.Narrow("per_page", `{"max":1}`) }))
	assert.ErrorContains(t, err, `"max" is no JSON Schema keyword`)

	rare := modify(func(d *executor.Definition) error { return d.Narrow("repo", `{"not":{"const":"vault"}}`) })
	_, err = ex.Dispatch(t.Context(), list, []byte(`{"repo":"vault"}`), rare)
	assert.Contains(t, failure(t, err, executor.Misconfigured).Message, "WithValidator")
	_, err = ex.Dispatch(t.Context(), list, []byte(`{"repo":"vault"}`), rare, executor.WithValidator(fullschema.Compile))
	assert.Equal(t, "repo", failure(t, err, executor.InvalidArguments).Faults[0].Path)
	assert.Empty(t, backend.calls)

	_, err = ex.Dispatch(t.Context(), list, []byte(`{"repo":"r","per_page":10}`))
	require.NoError(t, err)
	assert.Equal(t, []string{`{"owner":"acme","repo":"r","per_page":10}`}, backend.calls)
}
