// Package toolkit applies a config to its catalogs: it groups, selects and
// modifies tools, and gives each its Go model.
package toolkit

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"github.com/toolbind/toolbind/generator/config"
	"github.com/toolbind/toolbind/internal/core/catalog"
	"github.com/toolbind/toolbind/internal/core/diag"
	"github.com/toolbind/toolbind/internal/core/limits"
	"github.com/toolbind/toolbind/internal/core/parallel"
	"github.com/toolbind/toolbind/internal/core/schema"
	"github.com/toolbind/toolbind/internal/core/selector"
	"github.com/toolbind/toolbind/internal/core/validator"
	"github.com/toolbind/toolbind/internal/gen/ir"
	"github.com/toolbind/toolbind/internal/gen/learned"
)

// Toolkit is one generated package.
type Toolkit struct {
	Name     string
	Package  string // from the config, or set by package naming
	Tools    []*Tool
	Triggers []*Tool
	Bindings []*Binding
	LeftOut  []*Tool // by include or exclude
	Settings config.Toolkit
	// HasHooks says that the config names hooks, even if no tool has the tag yet.
	HasHooks bool

	Position diag.Position // of its entry in the config
}

// Tool is a catalog's tool as the config has changed it.
type Tool struct {
	*catalog.Tool

	// Claimed is what the catalog says of the tool, before the config corrects its hints.
	Claimed selector.Traits

	GoName        string // from the config
	Name          string // set by package naming
	Before, After bool   // whether the toolkit's Hooks has that hook
	// Hidden, Bound and Narrowed are sorted paths of parameters.
	Hidden, Bound, Narrowed []string
	Lookalikes              []string // the real names that look like slips of its own
	// Rare says that the input has rare keywords, and Formats that it has formats which are enforced.
	Rare, Formats bool

	In  *ir.Model
	Out *ir.Model // nil where the output is an executor.Result

	params, fields map[string]ir.Override // by path
	hasOwnOutput   bool                   // the config gives the output schema
}

// Unconfigured gives a tool with the Go model that it has where there is no config.
func Unconfigured(read *catalog.Tool) *Tool {
	t := &Tool{Tool: read, Claimed: read.Traits}
	t.lower(nil)
	return t
}

// Shown gives the input schema as a model sees it: without hidden and bound parameters.
func (t *Tool) Shown() *schema.Node {
	n := t.Input
	for _, path := range slices.Concat(t.Hidden, t.Bound) {
		n = n.Without(schema.ParsePath(path))
	}
	return n
}

// Binding is a bound parameter, which has one function for all the toolkit's tools.
type Binding struct {
	Path  string
	Types schema.Types // that all its tools allow
	Name  string       // set by package naming
}

// Load reads a config's catalogs. Toolkits come sorted by name, and their tools by slug.
func Load(cfg *config.Config, fsys fs.FS, diags *diag.List) []*Toolkit {
	l := loader{cfg: cfg, fsys: fsys, diags: diags}
	formats := l.formatTypes()
	found := map[string][]*catalog.Tool{}
	for _, name := range cfg.Catalogs {
		for _, t := range ReadCatalog(fsys, name, diags) {
			found[t.Toolkit] = append(found[t.Toolkit], t)
		}
	}
	for name, settings := range cfg.Toolkits {
		before := len(*diags)
		if !isCatalog(settings.Schema) {
			l.errorf(place{"toolkits", name, "schema"}, "this file holds learned schemas; name the catalog beside it")
		}
		found[name] = append(ReadCatalog(fsys, settings.Schema, diags), found[name]...)
		if (*diags)[before:].HasErrors() {
			delete(found, name) // its selectors would only add noise
		}
	}
	if !slices.ContainsFunc(cfg.Catalogs, isCatalog) && len(cfg.Toolkits) == 0 {
		diags.Errorf(cfg.Position(), "config", "there is nothing to generate; list a catalog under toolkits or catalogs")
	}
	var toolkits []*Toolkit
	for _, name := range slices.Sorted(maps.Keys(found)) {
		kit := l.toolkit(name, catalog.Unique(found[name]))
		tools := slices.Concat(kit.Tools, kit.Triggers)
		parallel.Each(tools, func(_ int, t *Tool) { t.model(formats, cfg.Formats.Enforce) })
		for _, t := range tools {
			*diags = append(*diags, t.Warnings...)
		}
		toolkits = append(toolkits, kit)
	}
	findLookalikes(toolkits)
	return toolkits
}

type loader struct {
	cfg   *config.Config
	fsys  fs.FS
	diags *diag.List
	all   []*Tool // the whole catalog of the toolkit that is being loaded
}

// place is an entry of the config, as the keys that lead to it.
type place []string

func (p place) at(keys ...string) place { return append(slices.Clip(p), keys...) }

func (l loader) errorf(at place, format string, args ...any) {
	l.diags.Errorf(l.cfg.Position(at...), "config", format, args...)
}

func (l loader) toolkit(name string, read []*catalog.Tool) *Toolkit {
	settings, at := l.cfg.Toolkits[name], place{"toolkits", name}
	kit := &Toolkit{Name: name, Package: settings.Package, Settings: settings, Position: l.cfg.Position(at...)}
	all := make([]*Tool, len(read))
	for i, t := range read {
		if !isPinned(t.Version) {
			t.Version = cmp.Or(settings.Version, t.Version)
		}
		all[i] = &Tool{Tool: t, Claimed: t.Traits}
	}
	l.all = all
	l.correctHints(all, settings, at.at("tools"))
	selected, leftOut := l.selectTools(all, settings, at)
	kit.LeftOut = leftOut
	for _, t := range selected {
		if t.Trigger {
			kit.Triggers = append(kit.Triggers, t)
		} else {
			kit.Tools = append(kit.Tools, t)
		}
	}
	l.checkSelectors(kit.Tools, settings.Hooks.Before, at.at("hooks", "before"))
	l.checkSelectors(kit.Tools, settings.Hooks.After, at.at("hooks", "after"))
	for _, t := range kit.Tools {
		t.Before = t.MatchesAny(settings.Hooks.Before)
		t.After = t.MatchesAny(settings.Hooks.After)
	}
	kit.HasHooks = len(settings.Hooks.Before)+len(settings.Hooks.After) > 0
	l.modify(selected, settings.Tools, at.at("tools"))
	kit.Bindings = bindings(kit.Tools)
	l.warnOfNoVersion(kit)
	return kit
}

// warnOfNoVersion warns once for a Composio toolkit, whose backend refuses a tool that has no pinned version.
func (l loader) warnOfNoVersion(kit *Toolkit) {
	i := slices.IndexFunc(kit.Tools, func(t *Tool) bool { return t.Composio && !isPinned(t.Version) })
	if i < 0 {
		return
	}
	*l.diags = append(*l.diags, diag.Diagnostic{
		Position: kit.Tools[i].Position(), Severity: diag.Warning, Rule: "no-version",
		Message: fmt.Sprintf("the Composio toolkit %q has no version, so the Composio backend will refuse its calls", kit.Name),
		Fix:     "fetch the catalog with toolbind pull, or give the toolkit a version in the config",
	})
}

func isPinned(version string) bool { return version != "" && version != "latest" }

func bindings(tools []*Tool) []*Binding {
	byPath := map[string]*Binding{}
	for _, t := range tools {
		for _, path := range t.Bound {
			if byPath[path] == nil {
				byPath[path] = &Binding{Path: path, Types: schema.AllTypes}
			}
			byPath[path].Types &= (&schema.Node{AnyOf: t.Input.At(schema.ParsePath(path))}).PossibleTypes()
		}
	}
	return slices.SortedFunc(maps.Values(byPath), func(a, b *Binding) int { return cmp.Compare(a.Path, b.Path) })
}

func (t *Tool) lower(formats map[string]ir.GoType) {
	t.In = ir.Input(t.Input, ir.Options{Overrides: bySchema(t.Input, t.params), Formats: formats})
	t.Out = ir.Output(t.Output, ir.Options{Overrides: bySchema(t.Output, t.fields), Formats: formats, Learned: t.Learned != nil})
	if t.Learned != nil {
		learned.DropEvidence(t.Output)
	}
}

func (t *Tool) model(formats map[string]ir.GoType, enforce bool) {
	t.lower(formats)
	if t.In.Truncated || t.Out != nil && t.Out.Truncated {
		t.Warn(t.Offset, "expansion-limit", fmt.Sprintf("the schema's unions and references pass the expansion limit of %d, "+
			"so part of it gets a wider Go type; it is still validated", limits.Expansion), "")
	}
	for _, f := range t.In.Impossible {
		t.Warn(cmp.Or(f.Offset, t.Offset), "unsatisfiable", fmt.Sprintf("%q is required, and additionalProperties: false in another part of allOf forbids it, "+
			"so every such value is refused", f.Wire), "declare it in that part too")
	}
	if enforce {
		for n := range t.Input.All() {
			t.Formats = t.Formats || n.Format != ""
		}
	}
	t.Rare = t.Input.NeedsLibrary()
	if t.Rare || t.Formats {
		if _, err := validator.Compile(t.Input.JSON(), false); err != nil {
			t.Warn(t.Input.Offset, "unsatisfiable", fmt.Sprintf("the schema cannot be checked, so every call will be refused: %v", err), "")
		}
	}
}

func bySchema(root *schema.Node, byPath map[string]ir.Override) map[*schema.Node]ir.Override {
	if byPath == nil || root == nil {
		return nil
	}
	overrides := map[*schema.Node]ir.Override{}
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		for _, n := range root.At(schema.ParsePath(path)) {
			overrides[n] = byPath[path]
		}
	}
	return overrides
}
