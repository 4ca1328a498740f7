package gameloop_test

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
)

// Each Go block in the docs must stand, apart from its spacing, in an example
// that is compiled, and each link must lead somewhere.
func TestDocsAreCompiledAndLinked(t *testing.T) {
	project, pages := os.DirFS("."), map[string]string{}
	var compiled strings.Builder
	squeeze := func(code string) string { return strings.Join(strings.Fields(code), " ") }
	must(t, fs.WalkDir(project, ".", func(name string, _ fs.DirEntry, err error) error {
		isExample := strings.Contains(name, "example") && path.Ext(name) == ".go"
		if err != nil || !isExample && path.Ext(name) != ".md" {
			return err
		}
		text, err := fs.ReadFile(project, name)
		if isExample {
			compiled.WriteString(squeeze(string(text)))
		} else {
			pages[name] = string(text)
		}
		return err
	}))
	if _, err := fs.Stat(project, "examples"); err != nil {
		t.Skip("the examples module is not part of a download of this one")
	}

	blocks, goBlock := 0, regexp.MustCompile("(?s)```go\r?\n(.*?)```")
	code := regexp.MustCompile("(?s)```.*?```|`[^`]*`")
	for name, page := range pages {
		for _, block := range goBlock.FindAllStringSubmatch(page, -1) {
			if blocks++; !strings.Contains(compiled.String(), squeeze(block[1])) {
				t.Errorf("%s has code that no example compiles:\n%s", name, block[1])
			}
		}
		for _, link := range regexp.MustCompile(`\]\(([^):#]+)(#[^)]*)?\)`).FindAllStringSubmatch(code.ReplaceAllString(page, ""), -1) {
			if _, err := fs.Stat(project, path.Join(path.Dir(name), link[1])); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
	equal(t, "any block was found", blocks > 0, true)
}
