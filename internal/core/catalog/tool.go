package catalog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolbind/toolbind/internal/core/drafts"
	"github.com/toolbind/toolbind/internal/core/jsontree"
	"github.com/toolbind/toolbind/internal/core/schema"
	"github.com/toolbind/toolbind/internal/core/selector"
	"github.com/toolbind/toolbind/internal/core/source"
	"github.com/toolbind/toolbind/internal/core/validator"
)

func readTool(file *source.File, v *jsontree.Value, slug string) *Tool {
	toolkit := v.Get("toolkit")
	t := &Tool{
		Title:       cmp.Or(v.Get("title").Str(), v.Get("annotations").Get("title").Str()),
		Description: v.Get("description").Str(),
		Toolkit:     cmp.Or(toolkit.Get("slug").Str(), toolkit.Str(), Stem(file.Name)),
		Version:     v.Get("version").Str(),
		Deprecated: v.First("is_deprecated", "isDeprecated").IsTrue() ||
			v.Get("deprecated").IsTrue() || v.Get("deprecated").Get("is_deprecated").IsTrue(),
		File: file, Offset: v.Offset,
	}
	t.Slug, t.NamesToolkit = slug, toolkit.Get("slug").Str()+toolkit.Str() != ""
	t.Composio = v.First("input_parameters", "inputParameters") != nil
	t.readHints(v)
	t.Trigger = isTrigger(v)
	if t.Trigger {
		t.Input, t.Output = t.input("config", v.Get("config"), nil), t.load(v.Get("payload"))
		return t
	}
	var input *jsontree.Value
	switch m := findInput(v); {
	case m != nil:
		input = m.Value
		t.Input = t.input(m.Key, input, v.Get("required"))
	case isOwnSchema(v):
		input = v.Get("properties")
		t.Input = t.load(schemaKeywords(v))
		t.Warn(input.Offset, "guessed", "the properties stand in the definition itself, and are read as its schema", "move the schema under inputSchema")
	default:
		t.Input = &schema.Node{Offset: t.Offset, Types: schema.Object}
	}
	output := v.First("output_parameters", "outputParameters")
	if output != nil {
		t.Output = withoutEnvelope(t.load(output))
	} else if v.First(outputKeys...).Is(jsontree.Object) {
		output = v.First(outputKeys...)
		t.Output = t.load(output)
	}
	t.warnOfUnread(v, input, output, v.Get("$defs"), v.Get("definitions"))
	if t.Output.AllowsAll() {
		t.Output = nil
	}
	return t
}

// isOwnSchema reports whether a definition has its properties beside its name.
func isOwnSchema(v *jsontree.Value) bool {
	return len(v.Get("properties").Entries()) > 0 && parameterNames(v.Get("properties")) != nil
}

// schemaKeywords gives the schema in a definition that is its own.
func schemaKeywords(v *jsontree.Value) *jsontree.Value {
	keywords := &jsontree.Value{Kind: jsontree.Object, Offset: v.Offset}
	keywords.Add("type", jsontree.NewString("object"))
	for _, m := range v.Members {
		if drafts.IsKeyword(m.Key) && !slices.Contains([]string{"type", "id", "title", "description", "deprecated"}, m.Key) {
			keywords.Members = append(keywords.Members, m)
		}
	}
	return keywords
}

// readHints leaves a tool destructive unless its catalog says otherwise.
func (t *Tool) readHints(v *jsontree.Value) {
	for _, tag := range v.Get("tags").Elements() {
		if tag.Str() != "" {
			t.Tags = append(t.Tags, tag.Text)
		}
	}
	hints := v.Get("annotations")
	if slices.ContainsFunc(t.Tags, func(tag string) bool { return strings.HasSuffix(tag, "Hint") }) { // Composio
		tagged := selector.Traits{Tags: t.Tags} // which takes any spelling, so that none makes a tool look harmless
		t.Destructive = tagged.HasTag("destructiveHint")
		t.ReadOnly = tagged.HasTag("readOnlyHint") && !t.Destructive
	} else {
		t.ReadOnly = hints.Get("readOnlyHint").IsTrue()
		t.Destructive = !t.ReadOnly && !hints.Get("destructiveHint").IsFalse()
	}
	for _, hint := range hints.Entries() {
		if hint.Value.IsTrue() {
			t.Tags = append(t.Tags, hint.Key)
		}
	}
	slices.Sort(t.Tags)
	t.Tags = slices.Compact(t.Tags)
}

func (t *Tool) load(v *jsontree.Value) *schema.Node {
	n, warnings := drafts.Load(v, validator.Runs)
	for _, w := range warnings {
		t.Warn(w.Offset, w.Rule, w.Message, w.Fix)
	}
	return n
}

// withoutEnvelope gives the data of Composio's {data, error, successful}.
func withoutEnvelope(output *schema.Node) *schema.Node {
	for _, part := range output.Parts() {
		if data := part.Property("data"); data != nil {
			return data
		}
		if part.Property("successful") != nil || part.Property("successfull") != nil { //nolint:misspell // older catalogs spell it so
			return nil
		}
	}
	return output
}
