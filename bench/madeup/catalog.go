// Package madeup makes seeded inputs for the benchmarks: a catalog, searches in it, and its tools' results.
package madeup

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

type object = map[string]any

// Tools is how many the catalog has.
const Tools = 823

// Catalog gives the tools of a code host, in Composio's form. It stands in for Composio's GitHub toolkit, so it has
// that one's prefix, and about its numbers of parameters, enums, lists and objects, and its lengths of text.
func Catalog() []byte {
	r := newRandom(1)
	text := object{"type": "string"}
	first := object{"type": "object", "properties": object{"owner": text, "repo": text, "title": text}, "required": []string{"owner", "repo", "title"}}
	tools := map[string]object{"create_an_issue": r.tool("create_an_issue", first)} // the one that the one-tool program calls
	for len(tools) < Tools {
		name := r.toolName()
		tools[name] = r.tool(name, r.input(name))
	}
	var sorted []object
	for _, name := range slices.Sorted(maps.Keys(tools)) {
		sorted = append(sorted, tools[name])
	}
	catalog, _ := json.MarshalIndent(sorted, "", "  ") // it holds only maps, lists and scalars
	return catalog
}

// Queries gives searches that some tool of the catalog answers.
func Queries(count int) []string {
	r := newRandom(2)
	queries := make([]string, count)
	for i := range queries {
		queries[i] = spaced(r.toolName())
	}
	return queries
}

func (r random) toolName() string {
	thing := r.one(things)
	if r.chance(50) {
		thing = r.one(qualities) + "_" + thing
	}
	return r.one(verbs) + "_" + thing + "_of_the_" + r.one(owners)
}

func (r random) tool(name string, input object) object {
	verb, _, _ := strings.Cut(name, "_")
	hints := map[string]string{"get": "readOnlyHint", "list": "readOnlyHint", "check": "readOnlyHint", "delete": "destructiveHint", "remove": "destructiveHint"}
	tags := []string{"openWorldHint", title(r.one(things)), r.one(owners)}
	if hints[verb] != "" {
		tags = append(tags, hints[verb], "idempotentHint")
	}
	return object{
		"slug": "GITHUB_" + strings.ToUpper(name), "name": title(name), "tags": tags, "available_versions": []string{"latest"},
		"description":      fmt.Sprintf("Use this to %s, %s. %s", spaced(name), r.one(conditions), r.one(remarks)),
		"input_parameters": input, "output_parameters": r.output(name),
	}
}

// parameterCounts are drawn evenly. A few tools get many more.
var parameterCounts = []int{1, 1, 2, 2, 2, 3, 3, 3, 3, 3, 3, 4, 4, 4, 4, 5, 5, 6, 7, 9}

func (r random) input(name string) object {
	count := parameterCounts[r.IntN(len(parameterCounts))]
	if r.chance(3) {
		count += r.IntN(24)
	}
	input := r.object(count, true)
	input["title"] = strings.ReplaceAll(title(name), " ", "") + "Request"
	input["description"] = "The arguments with which to " + spaced(name) + "."
	return input
}

func (r random) object(count int, mayNest bool) object {
	properties, required := object{}, []string{}
	for len(properties) < count {
		name, schema := r.parameter(mayNest)
		if properties[name] != nil {
			continue
		}
		schema["title"] = title(name)
		schema["description"] = fmt.Sprintf("The %s of the %s that this call is about. %s", spaced(name), r.one(things), r.one(remarks))
		properties[name] = schema
		examples, _ := schema["examples"].([]any)
		switch {
		case len(properties) <= 3 && r.chance(80):
			required = append(required, name)
		case schema["type"] != "array" && examples != nil && r.chance(55):
			schema["default"] = examples[0]
		case r.chance(6):
			schema["nullable"] = true
		}
	}
	schema := object{"type": "object", "properties": properties}
	if len(required) > 0 {
		schema["required"] = required
	}
	return schema
}

func (r random) parameter(mayNest bool) (name string, schema object) {
	switch roll := r.IntN(1000); {
	case roll < 230:
		return r.one(things) + "_" + r.one(quantities), object{"type": "integer", "examples": []any{1 + r.IntN(100), r.IntN(100_000)}}
	case roll < 285:
		return "is_" + r.one(qualities), object{"type": "boolean", "examples": []any{r.chance(50)}}
	case roll < 380:
		values := r.some(2+r.IntN(4), choices)
		return r.one(attributes), object{"type": "string", "enum": values, "examples": []any{values[0]}}
	case roll < 408:
		return r.one(things) + "_names", object{"type": "array", "items": object{"type": "string"}, "examples": []any{r.some(2, things)}}
	case roll < 415 && mayNest:
		return r.one(things) + "_entries", object{"type": "array", "items": r.object(2+r.IntN(3), false)}
	case roll < 418:
		return r.one(things) + "_settings", object{"type": "object", "additionalProperties": true}
	}
	return r.one(attributes), object{"type": "string", "examples": []any{r.one(things), r.one(qualities) + "-" + r.one(things)}}
}

// output gives Composio's envelope. As there, hardly any tool says what is in its data.
func (r random) output(name string) object {
	data := object{"type": "object", "additionalProperties": true}
	if r.chance(1) {
		data = r.object(3, false)
	}
	data["title"] = "Data"
	data["description"] = "All that the service sends back when it is asked to " + spaced(name) + ", as it came."
	return object{
		"type": "object", "title": strings.ReplaceAll(title(name), " ", "") + "ResponseWrapper", "required": []string{"data", "successful"},
		"properties": object{
			"data":       data,
			"error":      object{"type": "string", "title": "Error", "nullable": true, "default": nil, "description": "What went wrong, where the call has failed."},
			"successful": object{"type": "boolean", "title": "Successful", "description": "Whether the service did what it was asked to."},
		},
	}
}
