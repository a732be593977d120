package toolkit

import (
	"io/fs"
	"strings"

	"github.com/toolbind/toolbind/internal/core/catalog"
	"github.com/toolbind/toolbind/internal/core/diag"
	"github.com/toolbind/toolbind/internal/core/drafts"
	"github.com/toolbind/toolbind/internal/core/parallel"
	"github.com/toolbind/toolbind/internal/core/source"
	"github.com/toolbind/toolbind/internal/core/validator"
	"github.com/toolbind/toolbind/internal/gen/ir"
	"github.com/toolbind/toolbind/internal/gen/learned"
)

// ReadCatalog is [catalog.Read] with the output schemas that were learned. A declared one wins.
func ReadCatalog(fsys fs.FS, name string, diags *diag.List) []*catalog.Tool {
	tools := catalog.Read(fsys, name, diags)
	files := map[*source.File]*learned.File{}
	for _, t := range tools {
		if _, isRead := files[t.File]; !isRead {
			files[t.File] = learned.Read(fsys, t.File.Name, diags)
		}
	}
	for _, errs := range parallel.Map(tools, func(t *catalog.Tool) diag.List { return giveLearned(t, files[t.File]) }) {
		*diags = append(*diags, errs...)
	}
	return tools
}

// giveLearned gives a tool the schema that the file has for it. The file is nil if it could not be read.
func giveLearned(t *catalog.Tool, file *learned.File) (errs diag.List) {
	if file == nil || file.Schema(t.Slug) == nil || t.Trigger || ir.Output(t.Output, ir.Options{}) != nil {
		return nil
	}
	output, warnings := drafts.Load(file.Schema(t.Slug), validator.Runs)
	for _, w := range warnings {
		errs.Errorf(file.Position(w.Offset), "learned", "%s", w.Message)
	}
	t.Output, t.Learned = output, file.Source
	return errs
}

func isCatalog(name string) bool { return !strings.HasSuffix(name, catalog.LearnedEnding) }

// DeclaresOutput reports whether the catalog or the config gives the tool's result a type, so that none is learned.
func (t *Tool) DeclaresOutput() bool { return t.Learned == nil && (t.Out != nil || t.hasOwnOutput) }

// requireLearned applies the config's require_learned. A tool for which nothing is learned yet has nothing to require.
func (t *Tool) requireLearned() {
	if t.Learned != nil {
		learned.RequireAlwaysSeen(t.Output)
	}
}
