// Package check finds the lines of a game that can make a tick come out differently on another run or machine.
//
// Each package is summed up once: its functions, what each calls, and the hazards in each. The summaries of a whole
// program make one call graph, and the findings are the hazards that can be reached in it from a tick.
package check

import (
	"cmp"
	"fmt"
	"go/token"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
)

// Options say what to check.
type Options struct {
	Ticks    []string // more functions to start from, such as "Game.Update"
	NoFloats bool     // the game plays on one architecture
}

// A programFact has the summaries of a package and of all below it, as go vet passes on only the facts of direct imports.
type programFact struct {
	Packages map[string]*summary
	Reported map[string]bool // by the passes of those packages
}

func (*programFact) AFact() {}

func (f *programFact) merge(other *programFact) {
	maps.Copy(f.Packages, other.Packages)
	maps.Copy(f.Reported, other.Reported)
}

func newProgramFact() *programFact { return &programFact{map[string]*summary{}, map[string]bool{}} }

// Analyzer returns the check for go vet, which reports each finding with the first package from which it is reached.
func Analyzer() *analysis.Analyzer {
	var options Options
	var ticks string
	analyzer := newAnalyzer(func(pass *analysis.Pass, fact *programFact) {
		if !fact.Packages[pass.Pkg.Path()].Own {
			return
		}
		chosen := Options{Ticks: strings.FieldsFunc(ticks, func(r rune) bool { return r == ',' }), NoFloats: options.NoFloats}
		for _, finding := range newProgram(fact, chosen).findings() {
			if key := fmt.Sprint(finding.Position, finding.Kind); !fact.Reported[key] {
				fact.Reported[key] = true
				pass.Report(analysis.Diagnostic{Pos: posIn(pass, finding.Position), Category: string(finding.Kind), Message: finding.text()})
			}
		}
	})
	analyzer.Flags.StringVar(&ticks, "tick", "", "more functions to start from, with commas between, such as Game.Update")
	analyzer.Flags.BoolVar(&options.NoFloats, "no-floats", false, "leave out floating point, for a game that plays on one architecture")
	return analyzer
}

// newAnalyzer calls summarized after each package that is not opaque.
func newAnalyzer(summarized func(*analysis.Pass, *programFact)) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name:       "gameloop",
		Doc:        "find what can make a tick come out differently on another run or machine",
		FactTypes:  []analysis.Fact{new(programFact)},
		ResultType: reflect.TypeFor[*programFact](),
		Run: func(pass *analysis.Pass) (any, error) {
			fact := newProgramFact()
			if isOpaque(pass.Pkg.Path(), cmp.Or(pass.Module, new(analysis.Module)).Path) {
				return fact, nil
			}
			for _, imported := range pass.Pkg.Imports() {
				if below := new(programFact); pass.ImportPackageFact(imported, below) {
					fact.merge(below)
				}
			}
			summarize(pass, fact.Packages)
			summarized(pass, fact)
			pass.ExportPackageFact(fact)
			return fact, nil
		},
	}
}

// posIn finds a position, which may be in a package that the pass knows only by its summary.
func posIn(pass *analysis.Pass, at Position) token.Pos {
	for _, file := range pass.Files {
		if tokens := pass.Fset.File(file.Pos()); tokens.Name() == at.File {
			return tokens.Pos(at.Offset)
		}
	}
	source, err := os.ReadFile(at.File)
	if err != nil {
		return slices.MinFunc(pass.Files, byPos).Package
	}
	tokens := pass.Fset.AddFile(at.File, -1, len(source))
	tokens.SetLinesForContent(source)
	return tokens.LineStart(min(at.Line, tokens.LineCount())) + token.Pos(at.Column-1)
}

func byPos[N interface{ Pos() token.Pos }](a, b N) int { return cmp.Compare(a.Pos(), b.Pos()) }
