package main

import (
	"fmt"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/toolbind/toolbind/bench/madeup"
	"github.com/toolbind/toolbind/internal/core/diag"
	"github.com/toolbind/toolbind/internal/core/jsontree"
	"github.com/toolbind/toolbind/internal/gen/learn"
	"github.com/toolbind/toolbind/internal/gen/learned"
)

// learnedOutputs generates and compiles the catalog with a learned output for every tool that declares none.
func (w *workspace) learnedOutputs() ([]row, error) {
	files, err := learnedInputs(w.tools)
	if err != nil {
		return nil, err
	}
	if err := w.write(files); err != nil {
		return nil, err
	}
	// go-jsonschema takes most of a minute to generate these, so it does that only once.
	theirs, err := w.goJSONSchema("gjslearned", "learned/schemas")()
	if err != nil {
		return nil, err
	}
	r, err := w.race(w.toolbind("ourslearned", "learned/github.json"), w.rebuild("ourslearned/github"), w.rebuild("gjslearned"))
	if err != nil {
		return nil, err
	}
	oneRun := slices.Repeat(series{theirs}, w.rounds)
	return []row{
		{"Generation with learned outputs, wall time", "go-jsonschema, one run", seconds, r[0].wall(), oneRun.wall(), target{}},
		{"Generation with learned outputs, peak memory", "go-jsonschema, one run", megabytes, r[0].memory(), oneRun.memory(), target{}},
		{"Compiling with learned outputs, CPU time", "go-jsonschema", seconds, r[1].cpu(), r[2].cpu(), target{}},
		{"Compiling with learned outputs, peak memory", "go-jsonschema", megabytes, r[1].memory(), r[2].memory(), target{}},
	}, nil
}

// learnedInputs learns from made-up results. go-jsonschema gets the same schemas, and no envelopes.
func learnedInputs(tools []*jsontree.Value) (map[string]string, error) {
	files := map[string]string{"learned/github.json": string(jsontree.NewArray(tools...).Indented())}
	schemas := learned.Read(fstest.MapFS{}, "learned/github.json", new(diag.List)) // there is none yet, so it is empty
	for i, tool := range withoutEnvelopes(tools) {
		output := tool.Get("output_parameters")
		if len(output.Get("properties").Entries()) == 0 {
			var learner learn.Learner
			for _, result := range madeup.Results(slug(tool)) {
				if err := learner.Add(result, nil); err != nil {
					return nil, fmt.Errorf("%s: %w", slug(tool), err)
				}
			}
			schemas.Set(slug(tool), learner.Schema())
			output = learner.PlainSchema()
		}
		files["learned/schemas/"+peerName(i)+"In.json"] = tool.Get("input_parameters").String()
		files["learned/schemas/"+peerName(i)+"Out.json"] = withOwnDefinitions(output, peerName(i))
	}
	files[schemas.Name] = string(schemas.Bytes())
	return files, nil
}

// withOwnDefinitions gives a schema's text with a prefix on the names in its $defs.
// What go-jsonschema writes does not compile where two files have a definition of one name.
func withOwnDefinitions(schema *jsontree.Value, prefix string) string {
	schema = schema.Clone()
	definitions := schema.Get("$defs").Entries()
	for i := range definitions {
		definitions[i].Key = prefix + definitions[i].Key
	}
	return strings.ReplaceAll(schema.String(), `"#/$defs/`, `"#/$defs/`+prefix)
}
