package check

import (
	"go/ast"
	"go/types"
)

var (
	mapIterators = oneOf(`maps\.(Keys|Values|All)`)
	orderless    = oneOf(`slices\.Sorted\w*`, `maps\.(Collect|Insert)`)
	collectors   = oneOf(`slices\.(Collect|AppendSeq)`)
	extremes     = oneOf(`slices\.(Max|Min|Contains)`)
)

func (r *reader) callsOneOf(names interface{ MatchString(string) bool }, e ast.Node) bool {
	callee := r.calleeOf(e)
	return callee != nil && names.MatchString(qualifiedName(callee))
}

const sortKeys = "range over portable.Sorted(m), or keep the items in a slice"

// readMapOrder warns of maps.Keys and the like, unless the order is at once forgotten.
func (s scope) readMapOrder(c *ast.CallExpr, stack []ast.Node) {
	if !s.callsOneOf(mapIterators, c) {
		return
	}
	parent := stack[len(stack)-1]
	if _, isLoop := parent.(*ast.RangeStmt); isLoop || s.callsOneOf(orderless, parent) {
		return
	}
	if s.callsOneOf(collectors, parent) {
		above := stack[len(stack)-2]
		assignment, isAssigned := above.(*ast.AssignStmt)
		if s.callsOneOf(extremes, above) || isAssigned && s.isSortedNext(assignment.Lhs[0], assignment, stack) {
			return
		}
	}
	s.warn(c, hazard{Kind: MapOrder, Cause: nameOf(s.calleeOf(c)) + " gives a map's entries in a random order", Cure: "pass it to slices.Sorted"})
}

// isSortedNext reports whether the first statement after some syntax that uses a slice sorts it.
func (r *reader) isSortedNext(slice ast.Expr, after ast.Node, stack []ast.Node) bool {
	name := types.ExprString(slice)
	for n := range ast.Preorder(stack[0]) {
		if e, isExpr := n.(ast.Expr); isExpr && n.Pos() >= after.End() {
			if r.callsOneOf(sorters, e) && mentions(e.(*ast.CallExpr).Args[0], name) > 0 {
				return true
			}
			if types.ExprString(e) == name {
				return false
			}
		}
	}
	return false
}

// mentions counts the times that an expression occurs in some syntax.
func mentions(syntax ast.Node, text string) (count int) {
	for n := range ast.Preorder(syntax) {
		if e, isExpr := n.(ast.Expr); isExpr && types.ExprString(e) == text {
			count++
		}
	}
	return count
}

func (s scope) readMapLoop(loop *ast.RangeStmt, stack []ast.Node) {
	m, isMap := coreOf(s.TypeOf(loop.X)).(*types.Map)
	if !isMap && !s.callsOneOf(mapIterators, loop.X) || loop.Key == nil {
		return
	}
	l := mapLoop{reader: s.reader, RangeStmt: loop, stack: stack, updates: map[string]*update{}}
	l.judge()
	if len(l.ifWrites) == 0 {
		return
	}
	h := hazard{Kind: MapOrder, Cause: "the result of this loop can depend on the order of a map, which is random", Cure: sortKeys, IfWrites: l.ifWrites}
	if isMap && hasKind(m.Key(), types.IsInteger|types.IsString) {
		h.Edits = []edit{s.replace(loop.X.Pos(), loop.X.Pos(), "portable.Sorted("), s.replace(loop.X.End(), loop.X.End(), ")")}
	}
	s.warn(loop, h)
}

// coreOf returns a type's underlying type, or for a type parameter that of its constraint's first term.
func coreOf(t types.Type) types.Type {
	switch t := t.Underlying().(type) {
	case *types.Interface:
		if t.NumEmbeddeds() > 0 {
			return coreOf(t.EmbeddedType(0))
		}
	case *types.Union:
		return coreOf(t.Term(0).Type())
	}
	return t.Underlying()
}

func hasKind(t types.Type, kinds types.BasicInfo) bool {
	basic, isBasic := t.Underlying().(*types.Basic)
	return isBasic && basic.Info()&kinds != 0
}
