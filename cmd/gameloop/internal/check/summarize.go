package check

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/types/typeutil"
)

// The comments that the check obeys.
const (
	ignoreComment = "//gameloop:ignore"
	tickComment   = "//gameloop:tick"
)

// A reader sums up one package.
type reader struct {
	*analysis.Pass
	*types.Info
	*summary
	packages map[string]*summary // this one and those below it

	silenced     map[Position]bool // lines
	declarations map[string]*ast.FuncDecl
	flows        map[string]*floatFlow   // of the functions that have been traced, or are being
	aliases      map[*types.Var]ast.Expr // what a local pointer, slice or map was made from
	params       map[*types.Var]string
	fusions      map[token.Pos][]hazard // by where they come about, until the node there is known
}

// A scope is the node that is being read.
type scope struct {
	*reader
	*node
	function string // the key of the function around it
}

func summarize(pass *analysis.Pass, packages map[string]*summary) {
	s := &summary{
		Own: true, Nodes: map[string]*node{}, Stored: map[string]bool{}, Writes: map[string][]string{}, Inlined: map[string]*floatFlow{},
		Getters: map[string]string{},
	}
	if pass.Module != nil {
		s.Module, s.Own = pass.Module.Path, pass.Module.Version == ""
	}
	packages[pass.Pkg.Path()] = s
	r := &reader{
		Pass: pass, Info: pass.TypesInfo, summary: s, packages: packages,
		silenced: map[Position]bool{}, declarations: map[string]*ast.FuncDecl{}, flows: map[string]*floatFlow{},
		aliases: map[*types.Var]ast.Expr{}, params: map[*types.Var]string{}, fusions: map[token.Pos][]hazard{},
	}
	var declarations []ast.Decl
	for _, file := range pass.Files {
		if !strings.HasSuffix(r.position(file.Pos()).File, "_test.go") {
			r.readComments(file)
			declarations = append(declarations, file.Decls...)
		}
	}
	for _, declaration := range declarations {
		if f, isFunc := declaration.(*ast.FuncDecl); isFunc && f.Body != nil {
			r.declarations[r.keyOf(f)] = f
			r.noteGetter(f)
		}
	}
	for _, declaration := range declarations {
		r.readDeclaration(declaration)
	}
	r.readTypes()
}

func (r *reader) keyOf(f *ast.FuncDecl) string {
	if f.Recv == nil && (f.Name.Name == "init" || f.Name.Name == "_") { // There can be many.
		return r.position(f.Pos()).String()
	}
	return funcKey(r.Defs[f.Name].(*types.Func))
}

func (r *reader) readDeclaration(declaration ast.Decl) {
	f, isFunc := declaration.(*ast.FuncDecl)
	if !isFunc {
		r.trace(new(types.Signature), &ast.BlockStmt{List: []ast.Stmt{&ast.DeclStmt{Decl: declaration}}}, nil)
		scope{r, &node{Name: r.Pkg.Name()}, ""}.read(declaration) // No tick runs it, but it can store functions.
		return
	}
	if f.Body == nil {
		return
	}
	object := r.Defs[f.Name].(*types.Func)
	r.flowOf(r.keyOf(f))
	r.readFunction(r.keyOf(f), nameOf(object), object.Signature(), f.Body)
	if f.Recv != nil {
		r.noteMethod(object)
	}
	if hasComment(f.Doc, tickComment) {
		r.Ticks = append(r.Ticks, r.keyOf(f))
	}
}

func (r *reader) readFunction(key, name string, signature *types.Signature, body *ast.BlockStmt) {
	for i, param := range paramsOf(signature) {
		r.params[param] = paramKey(key, i)
		r.Stored[paramKey(key, i)] = holdsFuncs(param.Type())
		if isNamed(param.Type(), library, "Tick") {
			r.Ticks = append(r.Ticks, key)
		}
	}
	s := r.open(key, name, key)
	for result := range signature.Results().Variables() {
		if result.Name() != "" && holdsFuncs(result.Type()) {
			s.store(resultKey(key), []string{s.varKey(result)})
		}
	}
	s.read(body)
}

func (r *reader) open(key, name, function string) scope {
	if r.Nodes[key] == nil {
		r.Nodes[key] = &node{Name: name}
	}
	return scope{r, r.Nodes[key], function}
}

// read adds the calls and hazards of some syntax to the scope's node.
func (s scope) read(syntax ast.Node) {
	ast.PreorderStack(syntax, nil, func(n ast.Node, stack []ast.Node) bool {
		s.takeFusions(n)
		switch n := n.(type) {
		case *ast.FuncLit:
			s.readFunction(s.literalKey(n), "a function in "+s.Name, s.TypeOf(n).(*types.Signature), n.Body)
			s.store(signatureKey(s.TypeOf(n).(*types.Signature)), s.sourcesOf(n))
			return false
		case *ast.RangeStmt:
			return s.readRange(n, stack)
		case *ast.CallExpr:
			return s.readCall(n, stack)
		case *ast.Ident:
			s.readName(n, stack)
		case *ast.GoStmt:
			s.warn(n, hazard{Kind: Concurrency, Cause: "a goroutine runs in an order that differs from run to run", Cure: inOrder})
		case *ast.SelectStmt:
			s.warn(n, hazard{Kind: Concurrency, Cause: "which case of a select is ready differs from run to run", Cure: asInput})
		default:
			s.readStores(n)
			s.readWrites(n)
		}
		return true
	})
}

func (s scope) readRange(loop *ast.RangeStmt, stack []ast.Node) (descend bool) {
	if callee := s.calleeOf(loop.X); callee != nil && callee.Name() == "Ticks" && inLibrary(callee.Pkg()) {
		key := s.position(loop.Pos()).String()
		s.Ticks = append(s.Ticks, key)
		s.open(key, "the ticks in "+s.Name, s.function).read(loop.Body)
		return false
	}
	if is[*types.Signature](s.TypeOf(loop.X).Underlying()) {
		s.callAll(loop.X, s.sourcesOf(loop.X), "")
	}
	for _, variable := range []ast.Expr{loop.Key, loop.Value} {
		s.assign(variable, loop.X)
		s.noteAlias(variable, loop.X)
	}
	s.readMapLoop(loop, stack)
	return true
}

// readTypes notes the methods of each named type, with those that it gets from embedded fields.
func (r *reader) readTypes() {
	for _, object := range r.Defs {
		if name, isType := object.(*types.TypeName); isType && is[*types.Named](name.Type()) && !types.IsInterface(name.Type()) {
			methods := methodSet{}
			for _, selection := range typeutil.IntuitiveMethodSet(name.Type(), nil) {
				f := selection.Obj().(*types.Func)
				key := funcKey(f)
				if isAbstract(f) {
					key = scope{reader: r}.interfaceNode(f, nil)
				}
				methods[f.Name()] = struct{ Signature, Node string }{methodOf(f).Signature, key}
			}
			if len(methods) > 0 {
				r.summary.Types = append(r.summary.Types, methods)
			}
		}
	}
}

// readComments silences the line that has a comment with a reason, or the next if the comment stands alone.
func (r *reader) readComments(file *ast.File) {
	hasCode := map[int]bool{}
	for n := range ast.Preorder(file) {
		switch n.(type) {
		case *ast.Comment, *ast.CommentGroup:
		default:
			hasCode[r.position(n.Pos()).Line] = true
		}
	}
	for _, group := range file.Comments {
		for _, comment := range group.List {
			if words := strings.Fields(comment.Text); len(words) > 1 && words[0] == ignoreComment {
				at := r.position(comment.Pos())
				if !hasCode[at.Line] {
					at.Line = r.position(group.End()).Line + 1
				}
				r.silenced[Position{File: at.File, Line: at.Line}] = true
			}
		}
	}
}

func hasComment(group *ast.CommentGroup, directive string) bool {
	return group != nil && slices.ContainsFunc(group.List, func(c *ast.Comment) bool { return strings.Fields(c.Text)[0] == directive })
}

func (r *reader) isSilenced(at Position) bool {
	return r.silenced[Position{File: at.File, Line: at.Line}]
}

func (s scope) warn(at ast.Node, h hazard) {
	if _, other := s.Pkg.Scope().Innermost(at.Pos()).LookupParent("portable", at.Pos()); other != nil {
		if _, isImport := other.(*types.PkgName); !isImport {
			h.Edits = nil
		}
	}
	if h.At = s.position(at.Pos()); !s.isSilenced(h.At) {
		s.Hazards = append(s.Hazards, h)
	}
}

const unknownOffset = -1

func (r *reader) position(pos token.Pos) Position {
	at := r.Fset.PositionFor(pos, false)
	if !strings.HasSuffix(at.Filename, ".go") || strings.HasSuffix(at.Filename, ".cgo1.go") {
		at = r.Fset.Position(pos) // cgo has rewritten the file, so its offsets are not those of the user's.
		at.Offset = unknownOffset
	}
	return Position{at.Filename, at.Line, at.Column, at.Offset}
}

func (r *reader) replace(from, to token.Pos, text string) edit {
	return edit{r.position(from).Offset, r.position(to).Offset, text}
}

func (r *reader) literalKey(literal *ast.FuncLit) string { return r.position(literal.Pos()).String() }

// calleeOf returns the function or method that an expression calls, if it is such a call.
func (r *reader) calleeOf(e ast.Node) *types.Func {
	if c, isCall := e.(*ast.CallExpr); isCall {
		f, _ := typeutil.Callee(r.Info, c).(*types.Func)
		return f
	}
	return nil
}

// argumentsOf returns a call's arguments, after its receiver if it has one.
func (r *reader) argumentsOf(c *ast.CallExpr) []ast.Expr {
	if selector, found := ast.Unparen(c.Fun).(*ast.SelectorExpr); found {
		if selection := r.Selections[selector]; selection != nil && selection.Kind() == types.MethodVal {
			return append([]ast.Expr{selector.X}, c.Args...)
		}
	}
	return c.Args
}

// paramFor returns the key of the parameter that takes an argument, which is the last for all that are variadic.
func paramFor(f *types.Func, argument int) string {
	return paramKey(funcKey(f), min(argument, len(paramsOf(f.Signature()))-1))
}

func paramsOf(signature *types.Signature) (params []*types.Var) {
	if signature.Recv() != nil {
		params = append(params, signature.Recv())
	}
	return slices.AppendSeq(params, signature.Params().Variables())
}

// nameOf returns a name such as "game.World.Update".
func nameOf(f *types.Func) string {
	if f.Pkg() == nil {
		return f.Name()
	}
	return fmt.Sprint(f.Pkg().Name(), ".", localName(f))
}

// localName returns a name such as "World.Update".
func localName(f *types.Func) string {
	if receiver := f.Signature().Recv(); receiver != nil {
		if named := namedOf(receiver.Type()); named != nil {
			return named.Obj().Name() + "." + f.Name()
		}
	}
	return f.Name()
}

// namedOf returns a named type, or the one that a pointer leads to, or nil.
func namedOf(t types.Type) *types.Named {
	if pointer, isPointer := types.Unalias(t).(*types.Pointer); isPointer {
		t = pointer.Elem()
	}
	named, _ := types.Unalias(t).(*types.Named)
	return named
}

func isNamed(t types.Type, path, name string) bool {
	named := namedOf(t)
	return named != nil && named.Obj().Name() == name && named.Obj().Pkg() != nil && named.Obj().Pkg().Path() == path
}
