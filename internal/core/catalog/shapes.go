package catalog

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/toolbind/toolbind/internal/core/diag"
	"github.com/toolbind/toolbind/internal/core/jsontree"
	"github.com/toolbind/toolbind/internal/core/parallel"
	"github.com/toolbind/toolbind/internal/core/source"
	"github.com/toolbind/toolbind/internal/core/suggest"
)

var (
	nameKeys   = []string{"slug", "name", "tool_name", "toolName", "function_name"}
	outputKeys = []string{"outputSchema", "output_schema", "responseJsonSchema", "response_json_schema", "response"}
	// listKeys hold a list of tools, and wrapperKeys one tool or one list.
	listKeys    = []string{"tools", "items", "triggers", "functions", "functionDeclarations", "function_declarations"}
	wrapperKeys = []string{"result", "function", "toolSpec", "toolConfig"}
)

// finder walks through a file's envelopes to the definitions inside.
type finder struct {
	file     *source.File
	found    []definition
	certain  bool // whether something marks the file as a catalog, and not just JSON with names in it
	warnings diag.List
}

// definition is a tool that is found, and not yet read.
type definition struct {
	value *jsontree.Value
	name  string
}

// FromFile reads the tools of one parsed file.
func FromFile(file *source.File, diags *diag.List) []*Tool {
	f := finder{file: file}
	f.find(file.Root, "", false)
	at := file.Position(file.Root.Offset)
	switch failure := f.lastMessage().Get("error"); {
	case f.certain && f.found != nil:
		*diags = append(*diags, f.warnings...)
		return parallel.Map(f.found, func(d definition) *Tool { return readTool(file, d.value, d.name) })
	case f.certain:
		*diags = append(*diags, f.warnings...)
		diags.Warnf(at, "empty-catalog", "the catalog holds no tools")
	case failure.Get("message").Is(jsontree.String):
		diags.Errorf(at, "not-a-catalog", "the file is an error reply, not a catalog: %s", failure.Get("message"))
	default:
		*diags = append(*diags, diag.Diagnostic{
			Position: at, Severity: diag.Error, Rule: "not-a-catalog", Message: "the file is not a catalog: it holds no tool definition",
			Fix: "give tools as MCP, Composio or a model's provider lists them, each with a name and a schema",
		})
	}
	return nil
}

// find reads v. key is the name that it has if it states none, and listed says that the key above it promises tools.
func (f *finder) find(v *jsontree.Value, key string, listed bool) {
	if v.Kind == jsontree.Array {
		for _, item := range v.Items {
			f.find(item, "", listed)
		}
		return
	}
	if isOtherMessage(v) {
		return
	}
	ownName := v.First(nameKeys...).Str()
	name := cmp.Or(ownName, key)
	if ownName == "" && key == "" && isMapOfDefinitions(v) {
		f.findByName(v)
		return
	}
	hasSchema := findInput(v) != nil || isTrigger(v) || name != "" && isOwnSchema(v)
	if (ownName == "" || !hasSchema) && f.open(v, name) {
		return
	}
	switch kind := v.Get("type").Str(); {
	case !hasSchema && kind != "" && kind != "function":
		f.warnings.Warnf(f.file.Position(v.Offset), "skipped-entry", "an entry of type %q has no schema, and is left out", kind)
	case name == "":
		f.warnings.Warnf(f.file.Position(v.Offset), "skipped-entry", "an entry has no name, and is left out")
	default:
		f.certain = f.certain || hasSchema || listed || kind == "function" || ownName != "" && isOnlyDescribed(v)
		f.found = append(f.found, definition{v, name})
	}
}

// isOnlyDescribed knows the definition of a tool that takes nothing.
func isOnlyDescribed(v *jsontree.Value) bool {
	others := slices.ContainsFunc(v.Members, func(m jsontree.Member) bool {
		return !slices.Contains([]string{"slug", "name", "description", "annotations"}, m.Key)
	})
	return len(v.Members) > 1 && !others
}

// isOtherMessage knows the messages of a saved MCP session that are neither a list of tools nor an error.
func isOtherMessage(v *jsontree.Value) bool {
	result := v.Get("result")
	return v.Get("jsonrpc") != nil && (v.Get("method") != nil || result.Get("protocolVersion") != nil && result.Get("tools") == nil)
}

// isMapOfDefinitions reports whether v holds definitions by name, with no key above it to say so.
// Since any JSON could be such a map, each object in it must look like a definition, and one must have a schema.
func isMapOfDefinitions(v *jsontree.Value) bool {
	if v.Get("type").Is(jsontree.String) || v.Get("jsonrpc") != nil {
		return false
	}
	found := false
	for _, m := range v.Entries() {
		isEnvelopeKey := slices.Contains(listKeys, m.Key) || slices.Contains(wrapperKeys, m.Key)
		switch inner := m.Value; {
		case inner.Kind == jsontree.Array && isEnvelopeKey:
			return false
		case inner.Kind != jsontree.Object:
		case slices.Contains(inputKeys, suggest.Fold(m.Key)) && inner.Get("properties") != nil:
			return false // one definition, which lacks its name
		case holdsDefinition(inner):
			found = found || !isEnvelopeKey
		case !isEmpty(inner) && inner.First("description", "annotations") == nil:
			return false
		}
	}
	return found
}

// holdsDefinition reports whether v is a definition with a schema, or the envelope of some.
func holdsDefinition(v *jsontree.Value) bool {
	input := findInput(v)
	return input != nil && v.Get("type").Str() != "object" || isOwnSchema(v) ||
		v.Get("tools").Is(jsontree.Array) || findInput(v.First("function", "toolSpec")) != nil
}

func (f *finder) findByName(v *jsontree.Value) {
	for _, m := range v.Members {
		switch m.Value.Kind {
		case jsontree.Object, jsontree.Null: // YAML has null where nothing follows a name
			f.find(m.Value, m.Key, true)
		case jsontree.Array:
			f.warnIfDefinitions(m)
		}
	}
}

// open descends into an envelope, and reports whether v is one. name is v's own, which a lone definition inside may need.
func (f *finder) open(v *jsontree.Value, name string) bool {
	var closed []jsontree.Member
	for _, m := range v.Members {
		isListKey := slices.Contains(listKeys, m.Key)
		switch kind := m.Value.Kind; {
		case kind == jsontree.Array && isListKey:
			f.certain = f.certain || m.Key == "tools" && len(m.Value.Items) == 0
			f.find(m.Value, "", m.Key != "items")
		case kind == jsontree.Object && isListKey && slices.ContainsFunc(m.Value.Members, isDefinitionByName):
			f.findByName(m.Value)
		case kind == jsontree.Object && m.Key == "result":
			f.find(m.Value, "", false)
		case kind == jsontree.Object && slices.Contains(wrapperKeys, m.Key):
			f.find(m.Value, name, true)
		default:
			closed = append(closed, m)
		}
	}
	if len(closed) == len(v.Members) {
		return false
	}
	for _, m := range closed {
		f.warnIfDefinitions(m)
	}
	if cursor := v.First("next_cursor", "nextCursor"); cursor.Str() != "" && v == f.lastPage() {
		f.warnings.Warnf(f.file.Position(cursor.Offset), "partial-catalog", "this page has a cursor, so more tools may follow; toolbind pull fetches every page")
	}
	return true
}

func isDefinitionByName(m jsontree.Member) bool {
	return holdsDefinition(m.Value) || m.Value.Get("description").Is(jsontree.String)
}

// warnIfDefinitions warns of tools under a key that is not read. MCP's prompts have arguments too, and are no tools.
func (f *finder) warnIfDefinitions(m jsontree.Member) {
	isDefinition := func(v *jsontree.Value) bool { return v.First(nameKeys...) != nil && findInput(v) != nil }
	if m.Key != "prompts" && slices.ContainsFunc(m.Value.Items, isDefinition) {
		f.warnings.Warnf(f.file.Position(m.Offset), "skipped-entry", "%q seems to hold tools, and is left out; list them under tools", m.Key)
	}
}

// lastMessage gives the file's one value or, of several, the last.
func (f *finder) lastMessage() *jsontree.Value {
	if items := f.file.Root.Items; len(items) > 0 {
		return items[len(items)-1]
	}
	return f.file.Root
}

// lastPage gives the object whose cursor would say that the file lacks a page.
func (f *finder) lastPage() *jsontree.Value {
	return cmp.Or(f.lastMessage().Get("result"), f.lastMessage())
}

func isTrigger(v *jsontree.Value) bool {
	return v.Get("config").Is(jsontree.Object) && v.Get("payload").Is(jsontree.Object) && findInput(v) == nil
}

// Stem gives a file's name without folder and extension.
func Stem(file string) string {
	base := path.Base(strings.ReplaceAll(file, `\`, "/"))
	return strings.TrimSuffix(base, path.Ext(base))
}
