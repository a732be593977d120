package report_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolbind/toolbind/internal/check/report"
	"github.com/toolbind/toolbind/internal/testing/testkit"
)

// rulesInSource finds the strings that are given to a parameter, field, constant or type whose name says "rule".
func rulesInSource(t *testing.T) []string {
	var nodes []ast.Node
	require.NoError(t, filepath.WalkDir(testkit.Root(), func(name string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
		nodes = slices.AppendSeq(nodes, ast.Preorder(file))
		return err
	}))
	ruleParams := map[string][]int{} // by the function's name
	for _, n := range nodes {
		if f, ok := n.(*ast.FuncDecl); ok {
			i := 0
			for _, param := range f.Type.Params.List {
				for _, name := range param.Names {
					if i++; name.Name == "rule" {
						ruleParams[f.Name.Name] = append(ruleParams[f.Name.Name], i-1)
					}
				}
			}
		}
	}
	var ids []string
	id, constant := regexp.MustCompile(`^"([a-z]+(?:-[a-z]+)*)"$`), regexp.MustCompile(`^rule[A-Z]`)
	add := func(e ast.Expr) {
		if m := id.FindStringSubmatch(types.ExprString(e)); m != nil {
			ids = append(ids, m[1])
		}
	}
	for _, n := range nodes {
		switch n := n.(type) {
		case *ast.CallExpr:
			callee := types.ExprString(n.Fun)
			for _, i := range ruleParams[callee[strings.LastIndexByte(callee, '.')+1:]] {
				if i+1 < len(n.Args) && callee != "fmt.Errorf" && callee != "executor.Errorf" && callee != "Errorf" && callee != "add" {
					add(n.Args[i])
				}
			}
		case *ast.KeyValueExpr:
			if types.ExprString(n.Key) == "Rule" {
				add(n.Value)
			}
		case *ast.ValueSpec:
			if constant.MatchString(n.Names[0].Name) && n.Values != nil {
				add(n.Values[0])
			}
		case *ast.CompositeLit:
			if n.Type != nil && types.ExprString(n.Type) == "rule" && n.Elts != nil {
				add(n.Elts[0])
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(ids)))
}

func TestTheDocsListEveryRule(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(testkit.Root(), "docs", "reference", "rules.md"))
	require.NoError(t, err)
	listed := func(text string) (ids []string) {
		for _, m := range regexp.MustCompile("(?m)^\\| `([a-z-]+)` \\|").FindAllStringSubmatch(text, -1) {
			ids = append(ids, m[1])
		}
		return ids
	}
	assert.ElementsMatch(t, rulesInSource(t), listed(string(page)), "list A is the code, and list B is docs/reference/rules.md")
	waivable, _, _ := strings.Cut(string(page), "## Other findings")
	assert.ElementsMatch(t, report.WaivableRules(), listed(waivable), "list A is WaivableRules, and list B is docs/reference/rules.md")
}
