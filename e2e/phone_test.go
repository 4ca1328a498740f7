package e2e

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

type checkedPackages map[string]*types.Package

func (c checkedPackages) Import(path string) (*types.Package, error) {
	return c[path], unless(c[path] != nil, "no package %s", path)
}

// Ebitengine needs each phone's C toolchain. Without one, the most that can be done is to
// type-check our packages against the Go files that each system selects.
func TestBothWaysTypeCheckForPhones(t *testing.T) {
	for _, system := range []string{"android", "ios"} {
		listed := json.NewDecoder(strings.NewReader(output(t, "phone", "GOOS="+system, "GOARCH=arm64", "CGO_ENABLED=1", "go", "list", "-deps", "-json")))
		checked, positions := checkedPackages{}, token.NewFileSet()
		for listed.More() {
			var p struct {
				ImportPath, Dir   string
				GoFiles, CgoFiles []string
			}
			must(t, listed.Decode(&p))
			var files []*ast.File
			for _, name := range slices.Concat(p.GoFiles, p.CgoFiles) {
				file, err := parser.ParseFile(positions, filepath.Join(p.Dir, name), nil, parser.SkipObjectResolution)
				must(t, err)
				files = append(files, file)
			}
			ours := strings.HasPrefix(p.ImportPath, "github.com/gameloop-go/")
			config := types.Config{Importer: checked, FakeImportC: true, IgnoreFuncBodies: !ours, Error: func(err error) {
				if ours {
					t.Errorf("%s: %v", system, err)
				}
			}}
			checked[p.ImportPath], _ = config.Check(p.ImportPath, positions, files, nil)
			checked["unsafe"] = types.Unsafe
		}
		if checked["github.com/gameloop-go/gameloop/ebitenloop"] == nil {
			t.Errorf("%s: ebitenloop was not checked", system)
		}
	}
}
