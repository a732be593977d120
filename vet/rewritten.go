package vet

import (
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
)

// rewritten reports whether an expression is stored in a part of a local variable that may be stored in again.
func (c *checker) rewritten(at inspector.Cursor) bool {
	var keys []string // from the expression outwards
	var target ast.Expr
	for ; target == nil; at = at.Parent() {
		switch parent := at.Parent().Node().(type) {
		case *ast.KeyValueExpr:
			if name, ok := parent.Key.(*ast.Ident); ok && isField(c.info.Uses[name]) {
				keys = append(keys, name.Name)
			}
		case *ast.CompositeLit:
			if !isStruct(bare(c.info.TypeOf(parent))) {
				keys = nil
			}
		case *ast.ParenExpr, *ast.UnaryExpr:
		case *ast.CallExpr:
			if c.wrapped(parent) == nil {
				return false
			}
		case *ast.AssignStmt:
			target = parent.Lhs[at.ParentEdgeIndex()]
		case *ast.ValueSpec:
			target = parent.Names[at.ParentEdgeIndex()]
		default:
			return false
		}
	}
	for selector, ok := target.(*ast.SelectorExpr); ok; selector, ok = target.(*ast.SelectorExpr) {
		keys, target = append(keys, selector.Sel.Name), selector.X
	}
	h := c.historyAfter(c.mentions[c.local(target)], at)
	for _, key := range slices.Backward(keys) {
		if h = h.field(key); h.writes != nil || h.opaque {
			return true
		}
	}
	return false
}

// historyAfter gives what a variable's mentions may do to it between a store and the call that sends it.
func (c *checker) historyAfter(mentions []inspector.Cursor, store inspector.Cursor) *history {
	h, here := &history{}, enclosingFunc(store)
	for _, at := range mentions[:min(len(mentions), mostMentions)] {
		switch function := enclosingFunc(at); {
		case at.Node().Pos() < store.Node().End():
			if function != here && function != enclosingFunc(mentions[0]) { // a closure may run later
				c.record(h, at, store)
			}
		case areAlternatives(store, at):
		case c.isSent(at):
			return h
		default:
			c.record(h, at, store)
		}
	}
	return h
}

// areAlternatives reports whether two nodes, in that order, lie in different branches of one if, switch or select.
func areAlternatives(first, second inspector.Cursor) bool {
	for branch := range first.Enclosing((*ast.BlockStmt)(nil), (*ast.CaseClause)(nil), (*ast.CommClause)(nil)) {
		if !branch.Parent().Contains(second) {
			continue
		}
		_, isBlock := branch.Node().(*ast.BlockStmt)
		return !branch.Contains(second) && (branch.ParentEdgeKind() == edge.IfStmt_Body || !isBlock && !fallsThrough(branch))
	}
	return false
}

func fallsThrough(clause inspector.Cursor) bool {
	last, _ := clause.LastChild()
	jump, ok := last.Node().(*ast.BranchStmt)
	return ok && jump.Tok == token.FALLTHROUGH
}
