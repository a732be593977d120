package vet

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
)

// history is all that may have happened to a local variable, or to a part of one, by some point of its function.
type history struct {
	writes []write
	// appends are the calls in statements like v = append(v, item), which keep what was there.
	appends []ast.Expr
	fields  map[string]*history
	// opaque says that it may have changed in ways that are not listed.
	opaque bool
	// shared says that a copy was made, through which what its pointers, slices and maps hold may have changed.
	shared bool
}

// write is an expression that was stored. It is sure if that happens on every way to the point.
type write struct {
	value ast.Expr
	sure  bool
}

func (h *history) field(name string) *history {
	if h.fields == nil {
		h.fields = map[string]*history{}
	}
	if h.fields[name] == nil {
		h.fields[name] = &history{}
	}
	return h.fields[name]
}

// part gives the history of a field, with what it inherits, and changes nothing.
func (h *history) part(name string) *history {
	part := history{}
	if known := h.fields[name]; known != nil {
		part = *known
	}
	part.opaque, part.shared = part.opaque || h.opaque, part.shared || h.shared
	return &part
}

func (h *history) isEmpty() bool {
	for _, f := range h.fields {
		if !f.isEmpty() {
			return false
		}
	}
	return h.writes == nil && h.appends == nil && !h.opaque
}

// with gives what h and other say together.
func (h *history) with(other *history) *history {
	both := &history{
		writes: slices.Concat(h.writes, other.writes), appends: slices.Concat(h.appends, other.appends),
		opaque: h.opaque || other.opaque, shared: h.shared || other.shared,
	}
	for _, side := range []*history{h, other} {
		for name, f := range side.fields {
			*both.field(name) = *both.field(name).with(f)
		}
	}
	return both
}

func (c *checker) findMentions() {
	for at := range c.root.Preorder((*ast.Ident)(nil)) {
		if v := c.local(at.Node().(ast.Expr)); v != nil {
			c.mentions[v] = append(c.mentions[v], at)
		}
	}
}

// local gives the variable that an expression names, if a statement declares it.
func (c *checker) local(e ast.Expr) *types.Var {
	name, _ := ast.Unparen(e).(*ast.Ident)
	if v, ok := c.info.ObjectOf(name).(*types.Var); ok && v.Kind() == types.LocalVar {
		return v
	}
	return nil
}

func enclosingFunc(at inspector.Cursor) ast.Node {
	for f := range at.Enclosing((*ast.FuncDecl)(nil), (*ast.FuncLit)(nil)) {
		return f.Node()
	}
	return nil
}

// historyAt gives the history of a variable by a point. The mention via is the one that is being followed.
func (c *checker) historyAt(v *types.Var, point inspector.Cursor, via ast.Node) *history {
	mentions, h := c.mentions[v], &history{}
	if len(mentions) == 0 || len(mentions) > mostMentions || mentions[0].Node().Pos() != v.Pos() {
		return &history{opaque: true}
	}
	home, horizon := enclosingFunc(mentions[0]), horizon(v, point)
	for _, at := range mentions {
		if at.Node() != via && (at.Node().Pos() < horizon || enclosingFunc(at) != home) {
			c.record(h, at, point)
		}
	}
	return h
}

// mostMentions keeps the work on a very long function from growing with the square of its length.
const mostMentions = 2000

// horizon gives the position before which statements may run ahead of a point, within one life of a variable.
func horizon(v *types.Var, point inspector.Cursor) token.Pos {
	end := point.Node().End()
	for outer := range point.Enclosing() {
		inScope := outer.Node().Pos() > v.Pos()
		switch n := outer.Node().(type) {
		case *ast.ForStmt:
			if inScope || n.Body.Pos() > v.Pos() {
				end = n.End()
			}
		case *ast.RangeStmt:
			if inScope {
				end = n.End()
			}
		case *ast.FuncLit, *ast.DeferStmt, *ast.GoStmt:
			if inScope {
				return v.Parent().End()
			}
		case *ast.BlockStmt:
			if slices.ContainsFunc(n.List, isLabeled) { // a goto may lead back
				return v.Parent().End()
			}
		}
	}
	return end
}

func isLabeled(s ast.Stmt) bool {
	_, ok := s.(*ast.LabeledStmt)
	return ok
}

// access follows a mention out through the fields that are selected from it. It gives the history of
// the last one, and the whole expression. What is done to an element counts as done to its container.
func (c *checker) access(h *history, at inspector.Cursor) (_ *history, _ inspector.Cursor, element bool) {
	for ; ; at = at.Parent() {
		switch at.ParentEdgeKind() {
		case edge.ParenExpr_X:
		case edge.StarExpr_X:
			element = element || !isStruct(c.info.TypeOf(at.Parent().Node().(ast.Expr)))
		case edge.IndexExpr_X:
			element = true
		case edge.SelectorExpr_X:
			selection := c.info.Selections[at.Parent().Node().(*ast.SelectorExpr)]
			if selection == nil || selection.Kind() != types.FieldVal || len(selection.Index()) > 1 {
				h.opaque = true // a method may change its receiver
				return h, at, element
			}
			if element = element || isExecutorType(selection.Recv(), "Nullable"); !element {
				h = h.field(selection.Obj().Name())
			}
		default:
			return h, at, element
		}
	}
}

// record adds to a variable's history what one mention of it does.
func (c *checker) record(h *history, at, point inspector.Cursor) {
	h, at, element := c.access(h, at)
	store := func(values []ast.Expr, targets int) {
		switch {
		case element || len(values) != targets:
			h.opaque = true
		case c.growsItself(at.Parent()):
			h.appends = append(h.appends, values[0])
		default:
			h.writes = append(h.writes, write{values[at.ParentEdgeIndex()], precedes(at, point)})
		}
	}
	switch parent := at.Parent().Node().(type) {
	case *ast.AssignStmt:
		if at.ParentEdgeKind() == edge.AssignStmt_Lhs {
			h.opaque = h.opaque || parent.Tok != token.ASSIGN && parent.Tok != token.DEFINE
			store(parent.Rhs, len(parent.Lhs))
			return
		}
	case *ast.ValueSpec:
		if at.ParentEdgeKind() == edge.ValueSpec_Names {
			if parent.Values != nil {
				store(parent.Values, len(parent.Names))
			}
			return
		}
	case *ast.RangeStmt:
		h.opaque = h.opaque || at.ParentEdgeKind() != edge.RangeStmt_X
	case *ast.IncDecStmt, *ast.SliceExpr:
		h.opaque = true
	case *ast.UnaryExpr:
		h.opaque = h.opaque || parent.Op == token.AND && !c.isSent(at.Parent())
		return
	case *ast.BinaryExpr: // a comparison may keep the value from the call
		h.opaque = h.opaque || parent.Op.Precedence() == token.EQL.Precedence()
		return
	case *ast.CallExpr:
		if c.isBuiltin(parent, "len") || at.ParentEdgeIndex() == 0 && c.growsItself(at.Parent().Parent()) {
			return
		}
	}
	h.shared = h.shared || !c.isSent(at)
}

// growsItself reports whether a statement is like v = append(v, item).
func (c *checker) growsItself(statement inspector.Cursor) bool {
	assignment, ok := statement.Node().(*ast.AssignStmt)
	if !ok || assignment.Tok != token.ASSIGN || len(assignment.Lhs) != 1 {
		return false
	}
	call, ok := assignment.Rhs[0].(*ast.CallExpr)
	return ok && c.isBuiltin(call, "append") && types.ExprString(call.Args[0]) == types.ExprString(assignment.Lhs[0])
}

// precedes reports whether the statement that holds at runs on every way to a point.
func precedes(at, point inspector.Cursor) bool {
	for outer := range at.Enclosing((*ast.AssignStmt)(nil), (*ast.DeclStmt)(nil)) {
		kind := outer.ParentEdgeKind()
		inList := kind == edge.BlockStmt_List || kind == edge.CaseClause_Body || kind == edge.CommClause_Body || kind == edge.IfStmt_Init
		return inList && outer.Parent().Contains(point) && outer.Node().End() <= point.Node().Pos()
	}
	return false
}

func isField(obj types.Object) bool {
	v, ok := obj.(*types.Var)
	return ok && v.IsField()
}
