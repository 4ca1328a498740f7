package check

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"path/filepath"
	"slices"
	"strings"
)

// A compiler may fuse a product with an addition wherever it sees the one flow into the other: through variables,
// fields, and the functions that it inlines. A conversion to a float rounds, and stops that.

// A product is a multiplication of floats, with the edits that round it.
type product struct {
	At      Position
	Package string
	Edits   []edit
}

// A strand says that a part of a value is a product, or is a part of a parameter and so may be the caller's product.
type strand struct {
	Part string // such as ".position.x"

	Product   *product
	Param     int
	ParamPart string

	AddedAt Position // among a floatFlow's Added
}

type strands []strand

// at returns the strands of a part of a value.
func (all strands) at(part string) (found strands) {
	for _, s := range all {
		if rest, isInside := cutPart(s.Part, part); isInside {
			s.Part = rest
			found = append(found, s)
		} else if rest, isAround := cutPart(part, s.Part); isAround && s.Product == nil {
			s.Part, s.ParamPart = "", s.ParamPart+rest
			found = append(found, s)
		}
	}
	return found
}

func cutPart(part, prefix string) (rest string, found bool) {
	rest, found = strings.CutPrefix(part, prefix)
	return rest, found && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

// under returns the strands of a value that has this one as a part.
func (all strands) under(part string) strands {
	all = slices.Clone(all)
	for i := range all {
		all[i].Part = part + all[i].Part
	}
	return all
}

func (all strands) with(more strands) strands {
	for _, s := range more {
		if !slices.Contains(all, s) {
			all = append(slices.Clip(all), s)
		}
	}
	return all
}

// A floatFlow is what inlining a function does to its caller's products.
type floatFlow struct {
	Added   strands   // the parts of parameters that it adds
	Results strands   // with parts such as "[0].x"
	Stores  []strands // into what each parameter points to
}

// The compiler's budget is 80, in units that are close to these.
const mostInlinedNodes = 90

// callCost is the compiler's for a call that it does not inline. That of package math or math/bits is next to nothing.
const callCost = 57

func (r *reader) isCheap(f *types.Func) bool {
	if r.isRead(f) {
		return r.packages[f.Pkg().Path()].Inlined[funcKey(f)] != nil
	}
	return f.Pkg() != nil && slices.Contains([]string{"math", "math/bits", "time"}, f.Pkg().Path())
}

func (r *reader) isInlined(f *ast.FuncDecl) bool {
	cost := 0
	for n := range ast.Preorder(f.Body) {
		switch n := n.(type) {
		case *ast.DeferStmt, *ast.GoStmt:
			return false
		case *ast.CallExpr:
			if callee := r.calleeOf(n); callee != nil && !r.isCheap(callee) {
				cost += callCost
			}
		case *ast.SelectorExpr, *ast.ParenExpr, *ast.BlockStmt, *ast.ExprStmt:
			continue
		}
		cost++
	}
	return cost <= mostInlinedNodes && !hasComment(f.Doc, "//go:noinline")
}

// flowOf traces a function of this package once. It returns nil if that is not inlined, or calls itself.
func (r *reader) flowOf(key string) *floatFlow {
	if _, begun := r.flows[key]; !begun && r.declarations[key] != nil {
		f := r.declarations[key]
		r.flows[key] = nil
		r.flows[key] = r.trace(r.Defs[f.Name].Type().(*types.Signature), f.Body, map[*types.Var]strands{})
		if r.isInlined(f) {
			r.Inlined[key] = r.flows[key]
		}
	}
	return r.Inlined[key]
}

// isFloat is also true of a type parameter that can be one.
func isFloat(t types.Type) bool {
	constraint, isParam := t.Underlying().(*types.Interface)
	if isParam && is[*types.TypeParam](t) {
		return types.Satisfies(types.Typ[types.Float64], constraint) || types.Satisfies(types.Typ[types.Float32], constraint)
	}
	return hasKind(t, types.IsFloat)
}

// productOf returns the product that an operation is, if it is one. A division by a power of two becomes a product,
// and a product with 1 or 2 does not stay one.
func (t *tracer) productOf(x ast.Expr, operator token.Token, y ast.Expr, whole ast.Node) strands {
	factor := 0.0
	if value := cmp.Or(t.Info.Types[y].Value, t.Info.Types[x].Value); value != nil {
		factor, _ = constant.Float64Val(constant.ToFloat(value))
	}
	fraction, _ := math.Frexp(math.Abs(factor))
	typ := t.TypeOf(x)
	switch {
	case operator == token.MUL && hasKind(typ, types.IsComplex):
		t.fusions[whole.Pos()] = []hazard{{
			Kind: Fused, At: t.position(whole.Pos()), Cause: "some builds fuse the steps of a complex product",
			Cure: "multiply the parts yourself, with each product in float64()",
		}}
		return nil
	case !isFloat(typ), math.Abs(factor) == 1:
		return nil
	case operator == token.MUL && factor != 2, operator == token.QUO && t.Info.Types[y].Value != nil && fraction == 0.5:
		return strands{{Product: &product{t.position(whole.Pos()), t.Pkg.Path(), t.rounding(x, operator, y, whole)}}}
	}
	return nil
}

// rounding returns the edits that put a product in a conversion, or none if the file cannot name its type.
func (t *tracer) rounding(x ast.Expr, operator token.Token, y ast.Expr, whole ast.Node) []edit {
	name := types.TypeString(t.TypeOf(x), func(p *types.Package) string { return when(p != t.Pkg, p.Name()) })
	if _, err := types.Eval(t.Fset, t.Pkg, whole.Pos(), name+"(0)"); err != nil {
		return nil
	}
	assignment, isAssignment := whole.(*ast.AssignStmt)
	if !isAssignment {
		return []edit{t.replace(whole.Pos(), whole.Pos(), name+"("), t.replace(whole.End(), whole.End(), ")")}
	}
	target := types.ExprString(x)
	if strings.ContainsAny(strings.TrimPrefix(target, "(*"), "(<") { // A call must not be made twice.
		return nil
	}
	opening, closing := "", ""
	if _, isOperation := y.(*ast.BinaryExpr); isOperation {
		opening, closing = "(", ")"
	}
	return []edit{
		t.replace(assignment.TokPos, y.Pos(), fmt.Sprintf("= %s(%s %s %s", name, target, operator, opening)),
		t.replace(y.End(), y.End(), closing+")"),
	}
}

func (t *tracer) add(value strands, where ast.Node, operator token.Pos) {
	t.addAt(value, where, t.position(operator))
}

// addAt notes that a value is added, here or in a function that is inlined here.
func (t *tracer) addAt(value strands, where ast.Node, addition Position) {
	for _, s := range value {
		if s.Product == nil {
			s.AddedAt = addition
			t.Added = t.Added.with(strands{s})
			continue
		}
		h := hazard{
			Kind: Fused, At: s.Product.At, Edits: s.Product.Edits, Cure: "round the product with a conversion, as in float64(x*y) + z",
			Cause: fmt.Sprintf("some builds fuse this product with the addition at %s:%d, and round the result differently",
				filepath.Base(addition.File), addition.Line),
		}
		if from := t.packages[s.Product.Package]; from != t.summary && !from.Own {
			h.At, h.Edits = t.position(where.Pos()), nil
			h.Cause = fmt.Sprintf("some builds fuse a product of %s with an addition here, and round the result differently", s.Product.Package)
			h.Cure = "put each float that it returns in a conversion, as in float64(v.X), or " + noFusing
		}
		if !t.isSilenced(t.position(where.Pos())) {
			t.fusions[where.Pos()] = append(t.fusions[where.Pos()], h)
		}
	}
}

const noFusing = "build every release with -gcflags=all=-d=fmahash=qn, which turns fusing off"

// takeFusions moves the hazards that come about at some syntax into the scope's node.
func (s scope) takeFusions(n ast.Node) {
	for _, h := range s.fusions[n.Pos()] {
		if !s.isSilenced(h.At) {
			s.Hazards = append(s.Hazards, h)
		}
	}
	delete(s.fusions, n.Pos())
}
