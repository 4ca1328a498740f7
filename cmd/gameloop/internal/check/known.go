package check

import (
	"fmt"
	"go/ast"
	"go/types"
	"regexp"
	"strings"
)

const (
	library    = "github.com/gameloop-go/gameloop"
	portable   = library + "/portable"
	ebitengine = "github.com/hajimehoshi/ebiten/v2"
)

// isOpaque reports whether the check knows a package by the list below, and does not read it.
func isOpaque(path, module string) bool {
	switch module {
	case "", "std":
		first, _, _ := strings.Cut(path, "/")
		return !strings.Contains(first, ".") && path != "command-line-arguments"
	case library:
		return !strings.Contains(path, "/testdata/") && path != "command-line-arguments"
	}
	return module == ebitengine && !strings.Contains(path, "/examples/") || strings.HasPrefix(module, "github.com/ebitengine/")
}

func inLibrary(p *types.Package) bool {
	return p != nil && strings.HasPrefix(p.Path()+"/", library+"/")
}

// qualifiedName returns a name such as "math/rand.Rand.Intn".
func qualifiedName(f *types.Func) string {
	if f.Pkg() == nil {
		return f.Name()
	}
	return f.Pkg().Path() + "." + localName(f)
}

const (
	byTicks = "count time with tick.Index, tick.Delta or tick.Time"
	asInput = "read it outside the tick, and pass it in as part of the tick's input"
	inOrder = "do the work in the tick's own goroutine"
	seeded  = "keep a seeded source in the game's state, such as rand.New(rand.NewPCG(seed, 0))"
)

// known lists the functions and fields of opaque packages that are hazards. A cause follows the name.
var known = []struct {
	names       *regexp.Regexp
	kind        Kind
	cause, cure string
}{
	{oneOf(`time\.(Now|Since|Until|After|AfterFunc|Tick|NewTimer|NewTicker)`), Clock, "reads the clock", byTicks},
	{oneOf(library + `\.(Loop\.(Now|Stats|Alpha|Frame)|Frame\.\w+)`), Clock, "depends on when frames happen to run", byTicks},
	{oneOf(library + `\.Tick\.(From|To)`), Clock, "is real time, which differs when the tick is run again", byTicks},
	{oneOf(ebitengine + `\.(TPS|MaxTPS|ActualTPS|ActualFPS|CurrentTPS|CurrentFPS|Tick)`), Clock, "is not part of the game's state", byTicks},
	{oneOf(`math/rand(/v2)?\.((Int|Uint|Float|NormFloat|ExpFloat)\w*|N|Perm|Shuffle|Read|Seed)`), Random, "uses the global random source", seeded},
	{oneOf(`crypto/rand\.\w+|hash/maphash\.MakeSeed`), Random, "differs from run to run", seeded},
	{oneOf(`reflect\.Value\.(MapKeys|MapRange)|sync\.Map\.Range`), MapOrder, "gives a map's keys in a random order", "sort the keys"},
	{oneOf(`sync\.WaitGroup\.Go`), Concurrency, "starts a goroutine, which runs in an order that differs from run to run", inOrder},
	{oneOf(`os\.(Getenv|LookupEnv|Getpid|Hostname)|runtime\.(NumCPU|NumGoroutine)`), Input, "differs between machines", asInput},
	{
		oneOf(ebitengine+`/inpututil\.\w+`,
			ebitengine+`\.(Is\w+|CursorPosition\w*|Wheel|\w*(Touch|InputChars)\w*|(Append|Standard)?Gamepad\w+)`),
		Input, "reads the devices as they are now, also when an old tick is run again", asInput,
	},
	{
		oneOf(ebitengine + `\.(Window\w+|Monitor|ScreenSize\w*|DeviceScaleFactor|CursorMode|KeyName)`),
		Input, "differs between machines", asInput,
	},
	{
		oneOf(ebitengine + `/audio\.(Player\.(IsPlaying|Position|Current)|Context\.IsReady)`),
		Clock, "follows the sound card's clock", byTicks,
	},
	{oneOf(portableNames.String()), Math, differs, ""},
	{oneOf(`math/rand(/v2)?\.Rand\.NormFloat64`), Math, differs, "use portable.NormFloat64"},
	{oneOf(`math/rand(/v2)?\.(Rand\.ExpFloat64|Zipf\.Uint64)`), Math, differs, "derive it from Float64 with portable.Log or portable.Pow"},
	{
		oneOf(`math\.(A?(Sin|Cos|Tan|sin|cos|tan)h|Cbrt|Expm1|Log1p|Erf\w*|Gamma|Lgamma|[JY][01n])`,
			`math/cmplx\.(Abs|Phase|Polar|Rect|Sqrt|Exp|Log\w*|Pow|A?(Sin|Cos|Tan|Cot|sin|cos|tan)h?)`,
			ebitengine+`\.GeoM\.(Rotate|Skew|Apply|Concat|Invert)`),
		Math, differs, "build it from the functions of package portable",
	},
}

const differs = "gives different results on different machines"

// portableNames are the functions that package portable has too.
var portableNames = regexp.MustCompile(`math\.(Sin|Cos|Sincos|Tan|Asin|Acos|Atan|Atan2|Exp|Exp2|Log|Log2|Log10|Pow|Hypot)`)

func oneOf(patterns ...string) *regexp.Regexp {
	return regexp.MustCompile("^(" + strings.Join(patterns, "|") + ")$")
}

// readKnown warns of a use of a function or a field that is on the list.
func (s scope) readKnown(object types.Object, use ast.Expr) {
	name := ""
	selector, isSelector := use.(*ast.SelectorExpr)
	if f, isFunc := object.(*types.Func); isFunc && !s.isRead(f) {
		name = localName(f)
	} else if isSelector && inLibrary(object.Pkg()) && s.Selections[selector] != nil {
		name = ownerOf(s.Selections[selector]) + "." + object.Name()
	}
	for i := 0; i < len(known) && name != ""; i++ {
		if k := known[i]; k.names.MatchString(object.Pkg().Path() + "." + name) {
			h := hazard{Kind: k.kind, Cause: fmt.Sprint(object.Pkg().Name(), ".", name, " ", k.cause), Cure: k.cure}
			switch {
			case k.cure == "" && !isSelector: // A dot import might be left unused.
				h.Cure = "use portable." + name
			case k.cure == "":
				h.Cure, h.Edits = "use portable."+name, []edit{s.replace(use.Pos(), use.End(), "portable."+name)}
			case name == "Rand.NormFloat64" && isSelector:
				h.Edits = s.passSource(selector)
			}
			s.warn(use, h)
		}
	}
}

// passSource turns r.NormFloat64() into portable.NormFloat64(r).
func (s scope) passSource(use *ast.SelectorExpr) []edit {
	for _, file := range s.Files {
		for n := range ast.Preorder(file) {
			if c, isCall := n.(*ast.CallExpr); isCall && c.Fun == use && is[*types.Pointer](s.TypeOf(use.X)) {
				return []edit{s.replace(c.Pos(), c.Pos(), "portable.NormFloat64("), s.replace(use.X.End(), c.End(), ")")}
			}
		}
	}
	return nil
}

// ownerOf returns the name of the struct that has a selected field, which may be embedded in another.
func ownerOf(selection *types.Selection) string {
	t := selection.Recv()
	for _, index := range selection.Index()[:len(selection.Index())-1] {
		if pointer, isPointer := t.Underlying().(*types.Pointer); isPointer {
			t = pointer.Elem()
		}
		t = t.Underlying().(*types.Struct).Field(index).Type()
	}
	if named := namedOf(t); named != nil {
		return named.Obj().Name()
	}
	return ""
}

var (
	// sorters put a slice in an order that does not depend on the one it had.
	sorters = oneOf(`sort\.(Sort|Stable|Slice|SliceStable|Ints|Strings|Float64s)`, `slices\.(Sort|SortFunc|SortStableFunc)`)

	// writers change their receiver, or their first argument.
	writers = oneOf(sorters.String(), `slices\.(Reverse|Delete\w*|Insert|Compact\w*)`, `maps\.(Copy|Insert|DeleteFunc)`, `fmt\.Fprint\w*`,
		`math/rand(/v2)?\.(Rand|PCG|ChaCha8)\.\w+`, `sync/atomic\.(\w+\.)?(Add|Store|Swap|CompareAndSwap|And|Or)\w*`, `sync\.Map\.(Store|Delete)`,
		`container/\w+\.(\w+\.)?(Push|Pop|Insert|Remove|Move|Fix|Init)\w*`, `(bytes|strings|bufio|hash/maphash)\.\w+\.(Write\w*|Reset)`,
		`encoding/binary\.Write`, portable+`\.NormFloat64`)
)
