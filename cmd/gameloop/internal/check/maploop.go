package check

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"
)

// A mapLoop's result does not depend on order if each round changes only what is its entry's own, or makes
// updates that commute, such as adding to an integer.
type mapLoop struct {
	*reader
	*ast.RangeStmt
	stack []ast.Node

	ifWrites []string           // it depends on order if one of these is written to
	updates  map[string]*update // of what is outside the loop
	fields   []*types.Var       // that it sets in entries
	exits    []string           // what it returns, or "break"
	changes  bool               // it does more than set things to constants
}

type update struct {
	how      string // an operator, or a constant
	mentions int    // in the updates themselves
}

func (l *mapLoop) dependsIf(condition bool) {
	if condition {
		l.ifWrites = append(l.ifWrites, surely)
	}
}

func (l *mapLoop) judge() {
	ast.PreorderStack(l.Body, nil, l.judgeNode)
	l.dependsIf(l.changes && l.readsOthers())
	for text, u := range l.updates {
		l.dependsIf(mentions(l.Body, text) > u.mentions) // as in id++, then e.id = id
	}
	l.dependsIf(len(slices.Compact(l.exits)) > 1 || len(l.exits) > 0 && l.changes || l.Tok == token.ASSIGN)
	for n := range ast.Preorder(l.Body) {
		if selector, isSelector := n.(*ast.SelectorExpr); isSelector {
			field, _ := l.Uses[selector.Sel].(*types.Var)
			l.dependsIf(slices.Contains(l.fields, field) && !l.isOwn(selector)) // as in e.x = e.target.x
		}
	}
}

func (l *mapLoop) judgeNode(n ast.Node, stack []ast.Node) bool {
	switch n := n.(type) {
	case *ast.AssignStmt:
		for i := 0; i < len(n.Lhs) && n.Tok != token.DEFINE; i++ {
			l.judgeWrite(n.Lhs[i], n.Tok, n.Rhs[min(i, len(n.Rhs)-1)], stack)
		}
	case *ast.IncDecStmt:
		l.judgeWrite(n.X, token.ADD_ASSIGN, nil, stack)
	case *ast.CallExpr:
		l.judgeCall(n)
	case *ast.ReturnStmt:
		text := "return"
		for _, result := range n.Results {
			text += l.constant(result)
			l.dependsIf(l.constant(result) == "" && !l.findsKey(stack))
		}
		l.exits = append(l.exits, text)
	case *ast.BranchStmt:
		if n.Label != nil && !l.continuesItself(n) || n.Tok == token.BREAK && !slices.ContainsFunc(stack, takesBreak) {
			l.exits = append(l.exits, "break")
		}
	case *ast.SendStmt, *ast.DeferStmt:
		l.dependsIf(true)
	case *ast.FuncLit:
		return false // It does nothing until it is called.
	}
	return true
}

func (l *mapLoop) continuesItself(branch *ast.BranchStmt) bool {
	labelled, isLabelled := l.stack[len(l.stack)-1].(*ast.LabeledStmt)
	return isLabelled && branch.Tok == token.CONTINUE && labelled.Label.Name == branch.Label.Name
}

// readsOthers reports whether the loop looks at more of its map than the round's own entry.
func (l *mapLoop) readsOthers() bool {
	name, own := types.ExprString(l.X), 0
	for n := range ast.Preorder(l.Body) {
		switch n := n.(type) {
		case *ast.IndexExpr:
			own += mentions(n.X, name) * count(l.isKey(n.Index))
		case *ast.CallExpr:
			own += count(len(n.Args) == 2 && types.ExprString(n.Fun) == "delete" && types.ExprString(n.Args[0]) == name)
		}
	}
	return own > 0 && mentions(l.Body, name) > own || slices.ContainsFunc(slices.Collect(maps.Keys(l.updates)), func(target string) bool {
		return strings.HasPrefix(target, name+"[")
	})
}

func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func takesBreak(n ast.Node) bool {
	switch n.(type) {
	case *ast.ForStmt, *ast.RangeStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt:
		return true
	}
	return false
}

// findsKey reports whether a statement is under a test that only one key can pass.
func (l *mapLoop) findsKey(stack []ast.Node) bool {
	test := conditionOf(stack)
	return test != nil && test.Op == token.EQL && (l.isKey(test.X) || l.isKey(test.Y))
}

// conditionOf returns the comparison of the if statement whose block is innermost, or nil.
func conditionOf(stack []ast.Node) *ast.BinaryExpr {
	if len(stack) < 2 {
		return nil
	}
	if branch, isIf := stack[len(stack)-2].(*ast.IfStmt); isIf && branch.Body == stack[len(stack)-1] {
		test, _ := branch.Cond.(*ast.BinaryExpr)
		return test
	}
	return nil
}

func (l *mapLoop) isKey(e ast.Expr) bool { return types.ExprString(e) == types.ExprString(l.Key) }

func (l *mapLoop) constant(e ast.Expr) string {
	if value := l.Info.Types[e]; value.Value != nil {
		return value.Value.ExactString()
	} else if value.IsNil() || types.ExprString(e) == "struct{}{}" {
		return "empty"
	}
	return ""
}

func (l *mapLoop) isInside(v *types.Var) bool {
	return v != nil && v.Pos() >= l.Pos() && v.Pos() < l.End()
}

// isOwn reports whether an expression is a local variable, or a part of the round's own entry.
func (l *mapLoop) isOwn(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.Ident:
		v, _ := l.ObjectOf(e).(*types.Var)
		return e.Name == "_" || l.isInside(v)
	case *ast.SelectorExpr:
		return l.isOwn(e.X) && l.ownsReferent(e.X)
	case *ast.IndexExpr:
		return l.isKey(e.Index) || l.isOwn(e.X) && l.ownsReferent(e.X)
	}
	return innerOf(e) != nil && l.isOwn(innerOf(e)) && l.ownsReferent(innerOf(e))
}

// ownsReferent takes an entry to own its slices and maps, but not what it points to, which others may share.
func (l *mapLoop) ownsReferent(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.Ident:
		v, _ := l.ObjectOf(e).(*types.Var)
		from := l.aliases[v]
		return from == nil || from == l.X || innerOf(from) == nil && !isPath(from) || l.isOwn(from) && l.ownsReferent(from)
	case *ast.SelectorExpr:
		return !is[*types.Pointer](l.TypeOf(e).Underlying())
	}
	return true
}

func isPath(e ast.Expr) bool {
	switch e.(type) {
	case *ast.Ident, *ast.SelectorExpr:
		return true
	}
	return false
}

func (l *mapLoop) judgeWrite(target ast.Expr, operator token.Token, value ast.Expr, stack []ast.Node) {
	if l.isOwn(target) {
		root, indirect := l.rootOf(target)
		if selector, isField := target.(*ast.SelectorExpr); isField && indirect {
			l.fields = append(l.fields, l.Uses[selector.Sel].(*types.Var))
		}
		l.changes = l.changes || indirect || root != nil && !l.isInside(root)
		return
	}
	if item, isItem := target.(*ast.IndexExpr); isItem && l.isSortedNext(item.X, l.RangeStmt, l.stack) {
		l.updates[types.ExprString(item.Index)] = &update{how: "+", mentions: 1} // It fills a slice that is then sorted.
		return
	}
	how, reads := l.updateOf(target, operator, value, stack)
	text := types.ExprString(target)
	if l.updates[text] == nil {
		l.updates[text] = &update{how: how}
	}
	l.updates[text].mentions += 1 + reads
	l.dependsIf(how == "" || how != l.updates[text].how)
	l.changes = l.changes || operator != token.ASSIGN || !isPath(target) || l.constant(value) == ""
}

// updateOf names a write that commutes with others of that name, and counts the times that it reads its target.
func (l *mapLoop) updateOf(target ast.Expr, operator token.Token, value ast.Expr, stack []ast.Node) (how string, reads int) {
	isWhole, text := hasKind(l.TypeOf(target), types.IsInteger), types.ExprString(target)
	switch operator {
	case token.ASSIGN:
	case token.ADD_ASSIGN, token.SUB_ASSIGN:
		return when(isWhole || value == nil, "+"), 0
	default:
		return when(isWhole && slices.Contains([]token.Token{token.MUL_ASSIGN, token.OR_ASSIGN, token.AND_ASSIGN, token.XOR_ASSIGN}, operator), operator.String()), 0
	}
	switch v := value.(type) {
	case *ast.CallExpr:
		name := types.ExprString(v.Fun)
		isExtreme := slices.Contains([]string{"max", "min", "math.Max", "math.Min"}, name)
		return when(mentions(v, text) == 1 && (isExtreme || name == "append" && l.isSortedNext(target, l.RangeStmt, l.stack)), name), 1
	case *ast.BinaryExpr:
		if commutes := v.Op == token.LOR || v.Op == token.LAND || v.Op == token.ADD && isWhole; commutes && firstTerm(v) == text {
			return v.Op.String(), 1
		}
	}
	if test := conditionOf(stack); test != nil && slices.Contains([]token.Token{token.LSS, token.GTR, token.LEQ, token.GEQ}, test.Op) {
		if sides := []string{types.ExprString(test.X), types.ExprString(test.Y)}; slices.Contains(sides, text) && slices.Contains(sides, types.ExprString(value)) {
			return test.Op.String(), 1 // It keeps the greatest, or the least.
		}
	}
	return l.constant(value), 0
}

// firstTerm returns the start of a chain of one operator, as n in n + a + b.
func firstTerm(e *ast.BinaryExpr) string {
	if inner, isChain := e.X.(*ast.BinaryExpr); isChain && inner.Op == e.Op {
		return firstTerm(inner)
	}
	return types.ExprString(e.X)
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func (l *mapLoop) judgeCall(c *ast.CallExpr) {
	if effect := l.effectOf(c); effect != "" {
		l.ifWrites = append(l.ifWrites, effect)
	}
	if callee := l.calleeOf(c); callee != nil && isAbstract(callee) {
		l.dependsIf(!l.isOwn(l.argumentsOf(c)[0]))
	}
	if types.ExprString(c.Fun) == "delete" && len(c.Args) == 2 {
		l.changes = true
		l.dependsIf(!l.isKey(c.Args[1]) && types.ExprString(c.Args[0]) == types.ExprString(l.X))
		return
	}
	for argument, condition := range l.writtenBy(c) {
		if root, _ := l.rootOf(argument); root != nil && (!l.isOwn(argument) || !l.ownsReferent(argument)) {
			l.ifWrites = append(l.ifWrites, condition)
		} else if hasExit(l.Body) {
			l.ifWrites = append(l.ifWrites, condition) // Which entries it has changed by then depends on the order.
		}
	}
}

func hasExit(body ast.Node) bool {
	for n := range ast.Preorder(body) {
		if branch, isBranch := n.(*ast.BranchStmt); isBranch && branch.Tok == token.BREAK {
			return true
		} else if _, isReturn := n.(*ast.ReturnStmt); isReturn {
			return true
		}
	}
	return false
}
