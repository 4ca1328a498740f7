package check

import (
	"fmt"
	"go/types"
)

// A summary is what the check needs of one package. Its fields are exported because go vet encodes it.
type summary struct {
	Module string
	Own    bool // it is the game's, and not a dependency

	Nodes   map[string]*node
	Ticks   []string              // the nodes that are ticks
	Types   []methodSet           // of its named types
	Stored  map[string]bool       // parameters that are functions and are kept for later, not called
	Writes  map[string][]string   // for a parameter or a function: see writes.go
	Getters map[string]string     // the package variable that a function returns
	Inlined map[string]*floatFlow // for each function that is small enough to be inlined
}

// A node of the call graph is a function, the body of a loop over ticks, or something that holds functions.
type node struct {
	Name    string // as the user sees it, or empty for what only holds functions
	Calls   []call
	Hazards []hazard
}

// A call leads to a node, or to a method of every type that has an interface's methods.
type call struct {
	To        string
	Interface []method
	Unless    string // it is not made if this parameter is among those Stored
	At        Position
}

// A method's Signature is empty if it has type parameters, and then matches any.
type method struct{ Name, Signature string }

type methodSet map[string]struct{ Signature, Node string }

// A hazard is a line that can make a tick come out differently, if a tick reaches it.
type hazard struct {
	Kind        Kind
	At          Position
	Cause, Cure string
	Edits       []edit
	IfWrites    []string // if not empty, it counts only if one of these is written to
}

// A Kind sorts findings by their cause.
type Kind string

// The kinds.
const (
	Clock       Kind = "clock"
	Random      Kind = "random"
	MapOrder    Kind = "map-order"
	Concurrency Kind = "concurrency"
	Global      Kind = "global"
	Input       Kind = "input"
	Math        Kind = "math"
	Fused       Kind = "fused"
)

// A Position is a place in a source file.
type Position struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
	Offset int    `json:"-"`
}

func (p Position) String() string { return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column) }

// An edit replaces the bytes of a file from one offset up to another.
type edit struct {
	From, To int
	Text     string
}

// Nodes are named by text, as packages may be summed up in different processes.

func funcKey(f *types.Func) string { return f.Origin().FullName() }

// paramKey counts a receiver as the first parameter.
func paramKey(function string, index int) string { return fmt.Sprint(function, "#", index) }

func resultKey(function string) string { return function + "#result" }

// signatureKey names the node that holds every function of a type, for a call that cannot be traced better.
func signatureKey(signature *types.Signature) string { return "func " + signatureText(signature) }

func signatureText(signature *types.Signature) (text string) {
	for _, tuple := range []*types.Tuple{signature.Params(), signature.Results()} {
		for v := range tuple.Variables() {
			text += types.TypeString(types.Unalias(v.Type()), nil) + ","
		}
		text += ";"
	}
	return text
}

func methodOf(f *types.Func) method {
	for v := range f.Origin().Signature().Params().Variables() {
		if contains(v.Type(), is[*types.TypeParam]) {
			return method{Name: f.Name()}
		}
	}
	if contains(f.Origin().Signature().Results(), is[*types.TypeParam]) {
		return method{Name: f.Name()}
	}
	return method{f.Name(), signatureText(f.Signature())}
}

func is[T types.Type](t types.Type) bool {
	_, found := t.(T)
	return found
}

// contains reports whether a type matches, or is a container or a tuple of one that does. It does not look into structs.
func contains(t types.Type, matches func(types.Type) bool) bool {
	const deepest = 4 // A container may hold itself.
	for range deepest {
		if t == nil {
			return false
		}
		if matches(types.Unalias(t)) || matches(t.Underlying()) {
			return true
		}
		switch inner := t.Underlying().(type) {
		case interface{ Elem() types.Type }:
			t = inner.Elem()
		case *types.Tuple:
			for v := range inner.Variables() {
				if contains(v.Type(), matches) {
					return true
				}
			}
			return false
		}
	}
	return false
}
