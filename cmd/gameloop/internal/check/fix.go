package check

import (
	"bytes"
	"cmp"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ast/astutil"
)

// Fix applies the mechanical cures, and returns how many. It writes no file unless it can mend all.
func Fix(findings []Finding) (count int, err error) {
	edits := map[string][]edit{}
	for _, f := range findings {
		if f.Fixable {
			edits[f.File], count = append(edits[f.File], f.edits...), count+1
		}
	}
	mended := map[string][]byte{}
	for name := range edits {
		source, err := os.ReadFile(name)
		if err != nil {
			return 0, err
		}
		if mended[name], err = mend(source, edits[name]); err != nil {
			return 0, fmt.Errorf("%s was not changed, as the result would not compile: %w", name, err)
		}
	}
	for name, source := range mended {
		if err := os.WriteFile(name, source, 0); err != nil { // It exists, and keeps its mode.
			return 0, err
		}
	}
	return count, nil
}

// mend keeps a file's layout and line endings. Only one that was as gofmt leaves it goes through gofmt.
func mend(source []byte, edits []edit) ([]byte, error) {
	newline := "\n"
	if bytes.Contains(source, []byte("\r\n")) {
		newline = "\r\n"
	}
	mended := apply(source, edits)
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "", mended, parser.ParseComments)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(edits, func(e edit) bool { return strings.HasPrefix(e.Text, "portable.") }) {
		mended = apply(mended, importEdits(files.File(file.Pos()), file, newline))
	}
	if formatted, err := format.Source(source); err == nil && bytes.Equal(formatted, source) {
		return format.Source(mended)
	}
	return mended, nil
}

func apply(source []byte, edits []edit) (result []byte) {
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To)) })
	done := 0
	for _, e := range edits {
		result, done = append(append(result, source[done:e.From]...), e.Text...), e.To
	}
	return append(result, source[done:]...)
}

// importEdits adds the import of package portable, and removes that of math if nothing uses it any more.
func importEdits(tokens *token.File, file *ast.File, newline string) (edits []edit) {
	needed := !slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool {
		return spec.Path.Value == strconv.Quote(portable) && spec.Name == nil
	})
	add := func(at token.Pos, text string) {
		if needed {
			edits, needed = append(edits, edit{tokens.Offset(at), tokens.Offset(at), text}), false
		}
	}
	end := file.Name.End()
	for _, declaration := range file.Decls {
		imports, isGeneral := declaration.(*ast.GenDecl)
		if !isGeneral || imports.Tok != token.IMPORT {
			break
		}
		for _, spec := range imports.Specs {
			if spec.(*ast.ImportSpec).Path.Value == `"math"` && !astutil.UsesImport(file, "math") {
				edits = append(edits, removal(tokens, imports, spec))
			}
		}
		if end = imports.End(); imports.Rparen.IsValid() && tokens.Line(imports.Rparen) > tokens.Line(imports.Lparen) {
			add(imports.Rparen, "\t"+strconv.Quote(portable)+newline)
		}
	}
	add(end, newline+newline+"import "+strconv.Quote(portable))
	return edits
}

func removal(tokens *token.File, imports *ast.GenDecl, spec ast.Spec) edit {
	line := tokens.Line(spec.Pos())
	if len(imports.Specs) == 1 && line == tokens.Line(imports.Pos()) {
		return edit{From: tokens.Offset(imports.Pos()), To: tokens.Offset(imports.End())}
	}
	if line == tokens.Line(imports.Lparen) || line == tokens.Line(imports.Rparen) { // It shares its line, and maybe a semicolon.
		return edit{tokens.Offset(spec.Pos()), tokens.Offset(spec.End()), `_ "math"`}
	}
	return edit{From: tokens.Offset(tokens.LineStart(line)), To: tokens.Offset(tokens.LineStart(line + 1))}
}
