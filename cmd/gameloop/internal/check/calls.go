package check

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"
)

// A variable, field or result that holds functions is a node, with a call to each function that is ever put in it.
// So a call through one leads only to what it can hold. A function that is passed as an argument counts as called
// by the caller, so a helper that both a tick and the drawing use does not join the two.

func holdsFuncs(t types.Type) bool { return contains(t, is[*types.Signature]) }

func (s scope) readCall(c *ast.CallExpr, stack []ast.Node) (descend bool) {
	if s.Info.Types[c.Fun].IsType() {
		return true
	}
	s.readCallsWrites(c)
	if _, isBuiltin := typeutil.Callee(s.Info, c).(*types.Builtin); isBuiltin {
		return true
	}
	callee := s.calleeOf(c)
	if callee != nil && qualifiedName(callee) == library+"/rollback.Session.Tick" {
		return false // Its arguments are the local input, which is meant to differ.
	}
	if callee != nil && qualifiedName(callee) == "sync.Once.Do" {
		return false // It fills a table the same way, whenever it runs.
	}
	s.readMapOrder(c, stack)
	s.callAll(c, s.sourcesOf(c.Fun), "")
	for i, argument := range s.argumentsOf(c) {
		param := ""
		if callee != nil && s.isRead(callee) && !isAbstract(callee) {
			param = paramFor(callee, i)
		} else if callee != nil && !isAbstract(callee) {
			s.callMethods(argument, paramsOf(callee.Signature()), i)
		}
		if holdsFuncs(s.TypeOf(argument)) {
			s.callAll(c, s.sourcesOf(argument), param)
			s.store(param, s.sourcesOf(argument))
		}
	}
	return true
}

// isRead reports whether the check reads a function's source.
func (r *reader) isRead(f *types.Func) bool {
	return f.Pkg() != nil && r.packages[f.Pkg().Path()] != nil
}

func isAbstract(f *types.Func) bool {
	return f.Signature().Recv() != nil && types.IsInterface(f.Signature().Recv().Type())
}

// callMethods takes a function such as sort.Sort to call the methods of the interface that it is given.
func (s scope) callMethods(argument ast.Expr, params []*types.Var, index int) {
	wanted, isInterface := params[min(index, len(params)-1)].Type().Underlying().(*types.Interface)
	if !isInterface || types.IsInterface(s.TypeOf(argument)) {
		return
	}
	for m := range wanted.Methods() {
		if found, _, _ := types.LookupFieldOrMethod(s.TypeOf(argument), true, m.Pkg(), m.Name()); found != nil {
			s.callAll(argument, []string{funcKey(found.(*types.Func))}, "")
		}
	}
}

func (s scope) callAll(at ast.Node, callees []string, unless string) {
	for _, callee := range callees {
		if _, isParam := s.Stored[callee]; isParam {
			s.Stored[callee] = false // Whoever passes it has the call.
		} else if position := s.position(at.Pos()); !s.isSilenced(position) {
			s.Calls = append(s.Calls, call{To: callee, Unless: unless, At: position})
		}
	}
}

// store notes that a node can hold some functions.
func (s scope) store(holder string, sources []string) {
	for _, source := range sources {
		if holder != "" {
			n := s.open(holder, "", "")
			n.Calls = append(n.Calls, call{To: source})
		}
	}
}

func (s scope) readStores(n ast.Node) {
	switch n := n.(type) {
	case *ast.AssignStmt:
		for i, target := range n.Lhs {
			s.assign(target, n.Rhs[min(i, len(n.Rhs)-1)])
		}
	case *ast.ValueSpec:
		for i := 0; i < len(n.Names) && len(n.Values) > 0; i++ {
			s.assign(n.Names[i], n.Values[min(i, len(n.Values)-1)])
		}
	case *ast.SendStmt:
		s.assign(n.Chan, n.Value)
	case *ast.ReturnStmt:
		for _, result := range n.Results {
			s.store(resultKey(s.function), s.sourcesOf(result))
		}
	case *ast.CompositeLit:
		for field, value := range s.fieldsOf(n) {
			if holdsFuncs(field.Type()) {
				s.store(s.varKey(field), s.sourcesOf(value))
			}
		}
	}
}

// fieldsOf yields the fields that a struct's literal sets, and their values.
func (r *reader) fieldsOf(literal *ast.CompositeLit) func(yield func(*types.Var, ast.Expr) bool) {
	t := r.TypeOf(literal).Underlying()
	if pointer, isPointer := t.(*types.Pointer); isPointer {
		t = pointer.Elem().Underlying()
	}
	fields, isStruct := t.(*types.Struct)
	return func(yield func(*types.Var, ast.Expr) bool) {
		for i := 0; isStruct && i < len(literal.Elts); i++ {
			field, value := fields.Field(i), literal.Elts[i]
			if keyed, isKeyed := value.(*ast.KeyValueExpr); isKeyed {
				field, value = r.Uses[keyed.Key.(*ast.Ident)].(*types.Var), keyed.Value
			}
			if !yield(field, value) {
				return
			}
		}
	}
}

func (s scope) assign(target, value ast.Expr) {
	if target != nil {
		for _, holder := range s.sourcesOf(target) {
			s.store(holder, s.sourcesOf(value))
		}
	}
}

func (r *reader) varKey(v *types.Var) string {
	if key, isParam := r.params[v]; isParam {
		return key
	}
	// Under go vet, the positions of other packages' objects have only a line.
	at := r.Fset.Position(v.Origin().Pos())
	return v.Pkg().Path() + "." + v.Name() + "@" + Position{Line: at.Line}.String()
}

// sourcesOf returns the nodes for the functions that an expression can be, or hold.
func (s scope) sourcesOf(e ast.Expr) []string {
	if t := s.TypeOf(e); !holdsFuncs(t) {
		return nil
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.FuncLit:
		return []string{s.literalKey(e)}
	case *ast.Ident:
		return s.sourcesOfName(e, nil)
	case *ast.SelectorExpr:
		return s.sourcesOfName(e.Sel, s.TypeOf(e.X))
	case *ast.CompositeLit:
		return s.sourcesOfAll(e.Elts)
	case *ast.CallExpr:
		return s.sourcesOfResult(e)
	case *ast.IndexListExpr:
		return s.sourcesOf(e.X)
	}
	if inner := innerOf(e); inner != nil {
		return s.sourcesOf(inner)
	}
	return s.anyOfItsType(e)
}

// innerOf returns the operand of an expression that only leads into it, or to it.
func innerOf(e ast.Expr) ast.Expr {
	switch e := e.(type) {
	case *ast.ParenExpr:
		return e.X
	case *ast.IndexExpr:
		return e.X
	case *ast.SliceExpr:
		return e.X
	case *ast.StarExpr:
		return e.X
	case *ast.UnaryExpr:
		return e.X
	}
	return nil
}

func (s scope) sourcesOfAll(all []ast.Expr) (sources []string) {
	for _, e := range all {
		if keyed, isKeyed := e.(*ast.KeyValueExpr); isKeyed {
			e = keyed.Value
		}
		sources = append(sources, s.sourcesOf(e)...)
	}
	return sources
}

func (s scope) sourcesOfName(name *ast.Ident, receiver types.Type) []string {
	switch object := s.ObjectOf(name).(type) {
	case *types.Var:
		return []string{s.varKey(object)}
	case *types.Func:
		if isAbstract(object) {
			return []string{s.interfaceNode(object, receiver)}
		}
		if !s.isRead(object) {
			return []string{s.position(name.Pos()).String()} // readName puts any hazard there.
		}
		return []string{funcKey(object)}
	}
	return nil
}

// interfaceNode returns the node that calls a method of every type that has the interface.
func (s scope) interfaceNode(f *types.Func, receiver types.Type) string {
	if receiver == nil || !types.IsInterface(receiver) { // It is embedded in a struct.
		receiver = f.Signature().Recv().Type()
	}
	wanted := call{To: f.Name()}
	for m := range receiver.Underlying().(*types.Interface).Methods() {
		wanted.Interface = append(wanted.Interface, methodOf(m))
	}
	key := "interface " + types.TypeString(receiver.Underlying(), nil) + "." + f.Name()
	s.open(key, "", "").Calls = []call{wanted}
	return key
}

func (s scope) sourcesOfResult(c *ast.CallExpr) []string {
	callee := s.calleeOf(c)
	_, isBuiltin := typeutil.Callee(s.Info, c).(*types.Builtin)
	switch literal, isLiteral := c.Fun.(*ast.FuncLit); {
	case isLiteral:
		return []string{resultKey(s.literalKey(literal))}
	case isBuiltin, s.Info.Types[c.Fun].IsType():
		return s.sourcesOfAll(c.Args)
	case callee == nil || isAbstract(callee):
		return s.anyOfItsType(c)
	case s.isRead(callee):
		return []string{resultKey(funcKey(callee))}
	}
	return s.sourcesOfAll(s.argumentsOf(c)) // as from slices.Clone
}

func (s scope) anyOfItsType(e ast.Expr) (sources []string) {
	contains(s.TypeOf(e), func(t types.Type) bool {
		if signature, isFunc := t.(*types.Signature); isFunc {
			sources = append(sources, signatureKey(signature))
		}
		return false
	})
	return slices.Compact(sources)
}

// readName looks a name up among the known hazards, and notes a function that is used as a value.
func (s scope) readName(name *ast.Ident, stack []ast.Node) {
	object := s.Uses[name]
	if object == nil || object.Pkg() == nil {
		return
	}
	var whole ast.Expr = name
	if selector, isSelector := stack[len(stack)-1].(*ast.SelectorExpr); isSelector && selector.Sel == name {
		whole, stack = selector, stack[:len(stack)-1]
	}
	c, isCall := stack[len(stack)-1].(*ast.CallExpr)
	if signature, isFunc := s.TypeOf(whole).(*types.Signature); isFunc && (!isCall || c.Fun != whole) {
		s.store(signatureKey(signature), s.sourcesOf(whole))
		if f, isFunc := object.(*types.Func); isFunc && !s.isRead(f) {
			s = s.open(s.position(name.Pos()).String(), "a value of "+nameOf(f), s.function)
		}
	}
	s.readKnown(object, whole)
}
