package check

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"
)

// Run checks the packages that some patterns match, from a folder. Any goroutine may call progress, once for each file read.
func Run(ctx context.Context, folder string, patterns []string, options Options, progress func()) ([]Finding, error) {
	loaded, err := load(ctx, folder, patterns, progress)
	if err != nil {
		return nil, err
	}
	graph, err := checker.Analyze([]*analysis.Analyzer{newAnalyzer(func(*analysis.Pass, *programFact) {})}, loaded, nil)
	if err != nil {
		return nil, err
	}
	whole := newProgramFact()
	for _, root := range graph.Roots {
		if root.Err != nil {
			return nil, root.Err
		}
		whole.merge(root.Result.(*programFact))
	}
	p := newProgram(whole, options)
	switch {
	case len(p.unmatched) > 0:
		return nil, fmt.Errorf("--tick names no function of the game: %s", strings.Join(p.unmatched, ", "))
	case len(p.ticks) == 0:
		return nil, errors.New("found no tick to start from: no range over Ticks, and no function that takes a gameloop.Tick; " +
			"name the game's own, as in --tick Game.Update")
	}
	return p.findings(), nil
}

const mostCompileErrors = 10

func load(ctx context.Context, folder string, patterns []string, progress func()) ([]*packages.Package, error) {
	loaded, err := packages.Load(&packages.Config{
		Context: ctx, Dir: folder, Mode: packages.LoadAllSyntax | packages.NeedModule,
		ParseFile: func(files *token.FileSet, name string, source []byte) (*ast.File, error) {
			progress()
			return parser.ParseFile(files, name, source, parser.AllErrors|parser.ParseComments|parser.SkipObjectResolution)
		},
	}, patterns...)
	if err := errors.Join(ctx.Err(), err); err != nil {
		return nil, err
	}
	if len(loaded) == 0 {
		return nil, fmt.Errorf("%s matches no Go package", strings.Join(patterns, " "))
	}
	var problems []error
	for p := range packages.Postorder(loaded) {
		for _, problem := range p.Errors {
			problems = append(problems, problem)
		}
	}
	if len(problems) > 0 {
		return nil, fmt.Errorf("the code does not compile, so it was not checked: %w", errors.Join(problems[:min(len(problems), mostCompileErrors)]...))
	}
	return loaded, nil
}
