package check

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"
)

// A tracer follows products through one function, in the order of its statements.
type tracer struct {
	*reader
	floatFlow
	signature *types.Signature
	values    map[*types.Var]strands
	literals  map[*types.Var]*floatFlow
}

func (r *reader) trace(signature *types.Signature, body *ast.BlockStmt, captured map[*types.Var]strands) *floatFlow {
	t := &tracer{reader: r, signature: signature, values: map[*types.Var]strands{}, literals: map[*types.Var]*floatFlow{}}
	for v, all := range captured {
		t.values[v] = slices.DeleteFunc(slices.Clone(all), func(s strand) bool { return s.Product == nil })
	}
	for i, param := range paramsOf(signature) {
		t.values[param] = strands{{Param: i}}
	}
	t.walk(body)
	for i, param := range paramsOf(signature) {
		stored := slices.DeleteFunc(t.values[param], func(s strand) bool { return s == strand{Param: i} || !isReference(param.Type()) })
		t.Stores = append(t.Stores, stored)
	}
	return &t.floatFlow
}

func (t *tracer) walk(syntax ast.Node) {
	ast.Inspect(syntax, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.BlockStmt:
			t.walkBranch(n.List, n != syntax)
		case *ast.CaseClause:
			t.valuesOf(n.List)
			t.walkBranch(n.Body, n.List != nil)
		case *ast.AssignStmt:
			t.assignAll(n.Lhs, n.Tok, n.Rhs, n)
		case *ast.ValueSpec:
			var targets []ast.Expr
			for _, name := range n.Names {
				targets = append(targets, name)
			}
			if len(n.Values) > 0 {
				t.assignAll(targets, token.DEFINE, n.Values, n)
			}
		case *ast.IfStmt:
			t.walkIf(n)
		case *ast.IncDecStmt:
			t.add(t.valueOf(n.X), n, n.TokPos)
			t.set(n.X, nil)
		case *ast.ReturnStmt:
			t.Results = t.Results.with(t.valuesOf(n.Results))
			for i := 0; i < t.signature.Results().Len() && len(n.Results) == 0; i++ {
				t.Results = t.Results.with(t.values[t.signature.Results().At(i)].under(index(i)))
			}
		case ast.Expr:
			t.valueOf(n)
		default:
			return true
		}
		return false
	})
}

// walkIf takes a branch for certain if the other one is never taken, or leaves the function.
func (t *tracer) walkIf(n *ast.IfStmt) {
	if n.Init != nil {
		t.walk(n.Init)
	}
	t.valueOf(n.Cond)
	otherwise, _ := n.Else.(*ast.BlockStmt)
	t.walkBranch(n.Body.List, t.Info.Types[n.Cond].Value == nil && !leaves(otherwise))
	if n.Else != nil {
		t.walkBranch([]ast.Stmt{n.Else}, !leaves(n.Body))
	}
}

func leaves(block *ast.BlockStmt) bool {
	if block == nil || len(block.List) == 0 {
		return false
	}
	switch block.List[len(block.List)-1].(type) {
	case *ast.ReturnStmt, *ast.BranchStmt:
		return true
	}
	return false
}

// walkBranch keeps what was so before statements that may be skipped.
func (t *tracer) walkBranch(statements []ast.Stmt, optional bool) {
	before := maps.Clone(t.values)
	for _, statement := range statements {
		if block, isBlock := statement.(*ast.BlockStmt); isBlock {
			t.walkBranch(block.List, false)
		} else {
			t.walk(statement)
		}
	}
	// Where two paths meet, a value that differs between them is no longer a product to the compiler.
	for v, all := range t.values {
		if optional {
			t.values[v] = slices.DeleteFunc(slices.Clone(all), func(s strand) bool { return !slices.Contains(before[v], s) }).with(before[v])
		}
	}
}

func index(i int) string { return fmt.Sprint("[", i, "]") }

// valuesOf returns a list of values as the parts of one.
func (t *tracer) valuesOf(list []ast.Expr) (all strands) {
	for i, e := range list {
		if is[*types.Tuple](t.TypeOf(e)) {
			return t.valueOf(e)
		}
		all = append(all, t.valueOf(e).under(index(i))...)
	}
	return all
}

func (t *tracer) assignAll(targets []ast.Expr, operator token.Token, values []ast.Expr, statement ast.Node) {
	if literal, isLiteral := values[0].(*ast.FuncLit); isLiteral && len(targets) == 1 {
		v, _ := t.rootOf(targets[0])
		t.literals[v] = t.traceLiteral(literal)
		return
	}
	if name, isName := values[0].(*ast.Ident); isName && is[*types.Signature](t.TypeOf(name)) {
		v, _ := t.rootOf(targets[0])
		t.literals[v] = t.flowOfCallee(&ast.CallExpr{Fun: name})
	}
	all := t.valuesOf(values)
	switch operator {
	case token.ASSIGN, token.DEFINE:
	case token.ADD_ASSIGN, token.SUB_ASSIGN:
		t.add(t.valueOf(targets[0]).with(all.at(index(0))), statement, statement.Pos())
		all = nil
	default:
		all = t.productOf(targets[0], operator-token.ADD_ASSIGN+token.ADD, values[0], statement).under(index(0))
	}
	for i, target := range targets {
		t.set(target, all.at(index(i)))
	}
}

func (t *tracer) traceLiteral(literal *ast.FuncLit) *floatFlow {
	return t.trace(t.TypeOf(literal).(*types.Signature), literal.Body, t.values)
}

// placeOf returns an expression as a part of a variable. Pointers are taken for what they point to.
func (t *tracer) placeOf(e ast.Expr) (root *types.Var, part string) {
	switch e := e.(type) {
	case *ast.Ident:
		root, _ = t.ObjectOf(e).(*types.Var)
		return root, ""
	case *ast.SelectorExpr:
		root, part = t.placeOf(e.X)
		return root, part + t.fieldPath(e, t.Selections[e])
	case *ast.IndexExpr:
		root, part = t.placeOf(e.X)
		return root, part + "[]"
	}
	if inner := innerOf(e); inner != nil {
		return t.placeOf(inner)
	}
	return nil, ""
}

// fieldPath spells out the embedded fields that a selector goes through. A method's own name is left out.
func (t *tracer) fieldPath(e *ast.SelectorExpr, selection *types.Selection) (part string) {
	if selection == nil {
		return "." + e.Sel.Name
	}
	outer, steps := selection.Recv(), selection.Index()
	if selection.Kind() != types.FieldVal {
		steps = steps[:len(steps)-1]
	}
	for _, step := range steps {
		if pointer, isPointer := outer.Underlying().(*types.Pointer); isPointer {
			outer = pointer.Elem()
		}
		field := outer.Underlying().(*types.Struct).Field(step)
		outer, part = field.Type(), part+"."+field.Name()
	}
	return part
}

func (t *tracer) set(target ast.Expr, value strands) {
	root, part := t.placeOf(target)
	if root == nil {
		return
	}
	kept := slices.DeleteFunc(slices.Clone(t.values[root]), func(s strand) bool {
		_, isReplaced := cutPart(s.Part, part)
		return isReplaced && !strings.Contains(part, "[]")
	})
	t.values[root] = kept.with(value.under(part))
}

func (t *tracer) valueOf(e ast.Expr) strands {
	if t.Info.Types[e].Value != nil {
		return nil
	}
	switch e := e.(type) {
	case *ast.Ident:
		v, _ := t.placeOf(e)
		return t.values[v]
	case *ast.SelectorExpr:
		return t.valueOf(e.X).at(t.fieldPath(e, t.Selections[e]))
	case *ast.IndexExpr:
		t.valueOf(e.Index)
		return t.valueOf(e.X).at("[]")
	case *ast.BinaryExpr:
		left, right := t.valueOf(e.X), t.valueOf(e.Y)
		if e.Op == token.ADD || e.Op == token.SUB {
			t.add(left.with(right), e, e.OpPos)
		}
		return t.productOf(e.X, e.Op, e.Y, e)
	case *ast.CompositeLit:
		return t.valueOfLiteral(e)
	case *ast.CallExpr:
		return t.valueOfCall(e)
	case *ast.FuncLit:
		t.traceLiteral(e)
	case *ast.TypeAssertExpr:
		return t.valueOf(e.X)
	}
	if inner := innerOf(e); inner != nil {
		return t.valueOf(inner)
	}
	return nil
}

func (t *tracer) valueOfLiteral(literal *ast.CompositeLit) (all strands) {
	isStruct := false
	for field, value := range t.fieldsOf(literal) {
		all, isStruct = append(all, t.valueOf(value).under("."+field.Name())...), true
	}
	for i := 0; i < len(literal.Elts) && !isStruct; i++ {
		item := literal.Elts[i]
		if keyed, isKeyed := item.(*ast.KeyValueExpr); isKeyed {
			item = keyed.Value
		}
		all = all.with(t.valueOf(item).under("[]"))
	}
	return all
}

func (t *tracer) valueOfCall(c *ast.CallExpr) strands {
	arguments := t.argumentsOf(c)
	if len(arguments) > len(c.Args) {
		arguments[0] = c.Fun // which stands for the receiver, with any embedded fields
	}
	passed := t.valuesOf(arguments)
	if t.Info.Types[c.Fun].IsType() {
		if isFloat(t.TypeOf(c)) || hasKind(t.TypeOf(c), types.IsNumeric) {
			return nil
		}
		return passed.at(index(0))
	}
	flow := t.flowOfCallee(c)
	if flow == nil {
		return nil
	}
	resolve := func(inside strands) (outside strands) {
		for _, s := range inside {
			if s.Product == nil {
				outside = outside.with(passed.at(index(s.Param) + s.ParamPart).under(s.Part))
			} else {
				outside = outside.with(strands{s})
			}
		}
		return outside
	}
	for _, s := range flow.Added {
		t.addAt(resolve(strands{s}), c, s.AddedAt)
	}
	for i, stored := range flow.Stores[:min(len(flow.Stores), len(arguments))] {
		if root, part := t.placeOf(arguments[i]); root != nil {
			t.values[root] = t.values[root].with(resolve(stored).under(part))
		}
	}
	if is[*types.Tuple](t.TypeOf(c)) {
		return resolve(flow.Results)
	}
	return resolve(flow.Results).at(index(0))
}

func (t *tracer) flowOfCallee(c *ast.CallExpr) *floatFlow {
	callee := t.calleeOf(c)
	switch literal, isLiteral := c.Fun.(*ast.FuncLit); {
	case isLiteral:
		return t.traceLiteral(literal)
	case callee == nil:
		v, _ := t.placeOf(c.Fun)
		return t.literals[v]
	case callee.Pkg() == t.Pkg:
		return t.flowOf(funcKey(callee))
	case t.isRead(callee):
		return t.packages[callee.Pkg().Path()].Inlined[funcKey(callee)]
	}
	return nil
}
