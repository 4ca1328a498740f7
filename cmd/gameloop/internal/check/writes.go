package check

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"
)

// summary.Writes says which parameters a function writes through. Under a parameter's key it has surely, or the
// parameters that this one is passed on to. Under a function's key it says the same of anything else outside the function.
const surely = "surely"

// rootOf returns the variable that an expression starts from, and whether it goes through a pointer, slice or map.
func (r *reader) rootOf(e ast.Expr) (root *types.Var, indirect bool) {
	for {
		switch x := e.(type) {
		case *ast.Ident:
			root, _ = r.ObjectOf(x).(*types.Var)
			return root, indirect
		case *ast.SelectorExpr:
			if r.Selections[x] == nil { // It is another package's.
				e = x.Sel
				continue
			}
			e, indirect = x.X, indirect || r.Selections[x].Indirect()
		case *ast.CallExpr:
			if callee := r.calleeOf(x); callee != nil && r.isRead(callee) {
				return r.globalFrom(callee), true
			}
			return nil, indirect
		default:
			if e = innerOf(e); e == nil {
				return nil, indirect
			}
			indirect = indirect || isReference(r.TypeOf(e))
		}
	}
}

// globalFrom returns the package variable that a function gives a reference to, or nil.
func (r *reader) globalFrom(f *types.Func) *types.Var {
	global, _ := f.Pkg().Scope().Lookup(r.packages[f.Pkg().Path()].Getters[funcKey(f)]).(*types.Var)
	if name := r.packages[f.Pkg().Path()].Getters[funcKey(f)]; global == nil && name != "" { // go vet leaves out what is not exported.
		return types.NewVar(token.NoPos, f.Pkg(), name, nil)
	}
	return global
}

// noteGetter notes a function that ends by returning a reference to a variable of its package.
func (r *reader) noteGetter(f *ast.FuncDecl) {
	if len(f.Body.List) == 0 {
		return
	}
	if last, returns := f.Body.List[len(f.Body.List)-1].(*ast.ReturnStmt); returns && len(last.Results) == 1 && isReference(r.TypeOf(last.Results[0])) {
		if root, _ := r.rootOf(last.Results[0]); isGlobal(root) && root.Pkg() == r.Pkg {
			r.Getters[r.keyOf(f)] = root.Name()
		}
	}
}

func isReference(t types.Type) bool {
	if t == nil {
		return false
	}
	switch t.Underlying().(type) {
	case *types.Pointer, *types.Slice, *types.Map, *types.Interface:
		return true
	}
	return false
}

func isGlobal(v *types.Var) bool {
	return v != nil && v.Pkg() != nil && (v.Parent() == v.Pkg().Scope() || v.Type() == nil)
}

// noteAlias remembers that a new local variable refers to a part of something else.
func (r *reader) noteAlias(target, value ast.Expr) {
	if name, isName := target.(*ast.Ident); isName {
		if v, isNew := r.Defs[name].(*types.Var); isNew && isReference(v.Type()) && !isGlobal(v) {
			r.aliases[v] = value
		}
	}
}

// ownerOfMemory returns the variable whose memory a write to an expression changes, or to what that refers to.
func (r *reader) ownerOfMemory(e ast.Expr, through bool) (owner *types.Var, indirect bool) {
	owner, indirect = r.rootOf(e)
	if indirect = indirect || through && isReference(r.TypeOf(e)); indirect && r.aliases[owner] != nil {
		owner, _ = r.ownerOfMemory(r.aliases[owner], true)
	}
	return owner, indirect
}

func (s scope) readWrites(n ast.Node) {
	switch n := n.(type) {
	case *ast.AssignStmt:
		for i, target := range n.Lhs {
			s.noteAlias(target, n.Rhs[min(i, len(n.Rhs)-1)])
			if n.Tok != token.DEFINE {
				s.noteWrite(target, false, surely)
			}
		}
	case *ast.IncDecStmt:
		s.noteWrite(n.X, false, surely)
	}
}

func (s scope) readCallsWrites(c *ast.CallExpr) {
	for argument, condition := range s.writtenBy(c) {
		s.noteWrite(argument, true, condition)
	}
	if effect := s.effectOf(c); effect != "" {
		s.Writes[s.function] = append(s.Writes[s.function], effect)
	}
}

// writtenBy yields the arguments that a call may write through, each with surely or the parameter that it depends on.
func (r *reader) writtenBy(c *ast.CallExpr) func(yield func(ast.Expr, string) bool) {
	return func(yield func(ast.Expr, string) bool) {
		arguments := r.argumentsOf(c)
		switch callee := typeutil.Callee(r.Info, c).(type) {
		case *types.Builtin:
			if slices.Contains([]string{"delete", "clear", "copy"}, callee.Name()) {
				yield(arguments[0], surely)
			}
		case *types.Func:
			if writers.MatchString(qualifiedName(callee)) {
				yield(arguments[0], surely)
			}
			for i := 0; i < len(arguments) && r.isRead(callee); i++ {
				if !yield(arguments[i], paramFor(callee, i)) {
					return
				}
			}
		}
	}
}

// effectOf returns on what it depends whether a call writes to anything but its arguments, or "" if it does not.
func (r *reader) effectOf(c *ast.CallExpr) string {
	switch callee := typeutil.Callee(r.Info, c).(type) {
	case *types.Builtin, *types.TypeName:
		return ""
	case *types.Func:
		if isAbstract(callee) {
			return methodsKey(callee.Name())
		}
		return funcKey(callee)
	}
	if r.Info.Types[c.Fun].IsType() {
		return ""
	}
	return surely
}

// methodsKey stands for whether any method of that name writes to anything but its receiver.
func methodsKey(name string) string { return "methods " + name }

func (s scope) noteWrite(target ast.Expr, through bool, condition string) {
	owner, indirect := s.ownerOfMemory(target, through)
	if key, isParam := s.params[owner]; isParam && indirect {
		s.Writes[key] = append(s.Writes[key], condition)
	}
	if !isGlobal(owner) || s.packages[owner.Pkg().Path()] == nil {
		return
	}
	s.Writes[s.function] = append(s.Writes[s.function], condition)
	s.warn(target, hazard{
		Kind: Global, Cause: fmt.Sprintf("this changes the package variable %s, which a rollback does not put back", owner.Name()),
		Cure:     "make it a field of the game's state, or pass it to snapshot.Include and add a //gameloop:ignore comment",
		IfWrites: []string{condition},
	})
}

// noteMethod makes a method's writes count for calls through interfaces.
func (r *reader) noteMethod(f *types.Func) {
	key := methodsKey(f.Name())
	r.Writes[key] = append(r.Writes[key], funcKey(f))
	for i := range f.Signature().Params().Len() {
		r.Writes[key] = append(r.Writes[key], paramKey(funcKey(f), i+1))
	}
}
