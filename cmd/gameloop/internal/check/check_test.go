package check

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func write(t *testing.T, name, text string) {
	t.Helper()
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// newGame returns the folder of a module that is a copy of testdata/game, with a dependency.
func newGame(t *testing.T) string {
	t.Helper()
	folder := must(filepath.EvalSymlinks(t.TempDir()))
	if err := os.CopyFS(folder, os.DirFS("testdata")); err != nil {
		t.Fatal(err)
	}
	root := must(filepath.Abs("../../../.."))
	write(t, folder+"/physics/go.mod", "module example.com/physics\ngo 1.26\n")
	write(t, folder+"/game/go.sum", string(must(os.ReadFile(root+"/go.sum"))))
	_, requirements, _ := strings.Cut(string(must(os.ReadFile(root+"/go.mod"))), "\n")
	write(t, folder+"/game/go.mod", fmt.Sprintf("module example.com/game\n%s\nrequire %s v0.0.0\nreplace %[2]s => %q\n%s", requirements, library, root,
		"require example.com/physics v1.0.0\nreplace example.com/physics => ../physics\n"))
	return folder + "/game"
}

func run(t *testing.T, folder string, options Options) ([]Finding, error) {
	t.Helper()
	return Run(t.Context(), folder, []string{"./..."}, options, func() {})
}

func lines(findings []Finding) (all []string) {
	for _, f := range findings {
		all = append(all, fmt.Sprintf("%s:%d %s", filepath.Base(f.File), f.Line, f.Kind))
	}
	slices.Sort(all)
	return all
}

// wanted reads the comments that say which findings a line has.
func wanted(folder string) (all []string) {
	for _, name := range append(must(filepath.Glob(folder+"/*.go")), folder+"/vec/vec.go") {
		for i, line := range strings.Split(string(must(os.ReadFile(name))), "\n") {
			_, kinds, _ := strings.Cut(line, "// want ")
			if kind, _, isNext := strings.Cut(kinds, " on the next line"); isNext {
				kinds, i = kind, i+1
			}
			for kind := range strings.FieldsSeq(kinds) {
				all = append(all, fmt.Sprintf("%s:%d %s", filepath.Base(name), i+1, kind))
			}
		}
	}
	slices.Sort(all)
	return all
}

func same(t *testing.T, got, want []string) {
	t.Helper()
	if !slices.Equal(got, want) {
		extra := slices.DeleteFunc(slices.Clone(got), func(line string) bool { return slices.Contains(want, line) })
		missing := slices.DeleteFunc(slices.Clone(want), func(line string) bool { return slices.Contains(got, line) })
		t.Errorf("got %d for %d; extra: %q; missing: %q", len(got), len(want), extra, missing)
	}
}

func TestEachHazardIsFoundAndNothingElse(t *testing.T) {
	game := newGame(t)
	findings := must(run(t, game, Options{}))
	same(t, lines(findings), wanted(game))
	for _, text := range []string{
		"rand.IntN uses the global random source\n\tcure: keep a seeded", "from: main.world.Update (line 67) > main.gambler.think (line 32)",
		"example.com/physics, which has lines", "fused: 2, the first at", "-d=fmahash=qn", "with the addition at vec.go:5",
	} {
		if !strings.Contains(fmt.Sprint(findings), text) {
			t.Errorf("no finding has %q", text)
		}
	}
}

func TestOptions(t *testing.T) {
	game := newGame(t)
	want := slices.DeleteFunc(wanted(game), regexp.MustCompile("fused|math").MatchString)
	got := must(run(t, game, Options{NoFloats: true, Ticks: []string{"wrapped"}}))
	same(t, lines(slices.DeleteFunc(slices.Clone(got), func(f Finding) bool { return f.Calls[0].Function == "main.wrapped" })), want)
	if len(got) != len(want)+1 {
		t.Errorf("the tick that was named has %d findings", len(got)-len(want))
	}
}

func TestWhatCannotBeCheckedIsAnError(t *testing.T) {
	for want, source := range map[string]string{
		"does not compile": "package game\nvar x int = true", "found no tick": "package game", "matches no Go package": "",
		"names no function of the game: Step": "package game",
	} {
		folder, options := t.TempDir(), Options{}
		write(t, folder+"/go.mod", "module game\ngo 1.26\n")
		if source != "" {
			write(t, folder+"/game.go", source)
		}
		if strings.HasSuffix(want, "Step") {
			options.Ticks = []string{"Step"}
		}
		if _, err := run(t, folder, options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// fusedByTheCompiler returns the functions of the game's floats.go in which the compiler for arm64 fuses.
func fusedByTheCompiler(t *testing.T, game string) (functions []string) {
	t.Helper()
	build := exec.CommandContext(t.Context(), "go", "build", "-o", os.DevNull, "-gcflags=-S", ".")
	build.Dir, build.Env = game, append(os.Environ(), "GOARCH=arm64", "GOFLAGS=-trimpath", "CGO_ENABLED=0")
	listing, err := build.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%.2000s", err, listing)
	}
	function, fused := "", regexp.MustCompile(`\tFN?M(ADD|SUB)[SD]\t`)
	for line := range strings.Lines(string(listing)) {
		if name, _, isHead := strings.Cut(line, " STEXT"); isHead {
			function = name
		} else if fused.MatchString(line) && strings.HasPrefix(function, "main.(*body).") {
			functions = append(functions, strings.TrimPrefix(function, "main.(*body)."))
		}
	}
	return functions
}

func TestFixLeavesTheCompilerNothingToFuse(t *testing.T) {
	game := newGame(t)
	if before := fusedByTheCompiler(t, game); len(before) < 12 || slices.Contains(before, "fine") {
		t.Errorf("the compiler fuses in %v", before)
	}
	findings := must(run(t, game, Options{}))
	fixed := must(Fix(findings))
	left := must(run(t, game, Options{}))
	if fixed != 25 || len(left) != len(findings)-fixed || slices.ContainsFunc(left, func(f Finding) bool { return f.Fixable }) {
		t.Errorf("%d of %d were fixed, and these are left: %v", fixed, len(findings), lines(left))
	}
	same(t, slices.Compact(fusedByTheCompiler(t, game)), []string{"unfixable"})
	if source := string(must(os.ReadFile(game + "/vec/vec.go"))); !strings.Contains(source, "v.X = float64(v.X * (k - 1))") {
		t.Errorf("vec.go is\n%s", source)
	}
}

func TestFixChangesNothingElse(t *testing.T) {
	const imported = `"` + portable + `"`
	for before, after := range map[string]string{
		"import \"math\"\r\nvar  x=math.Sin(1)\r\n":                  "\r\n\r\nimport " + imported + "\r\nvar  x=portable.Sin(1)\r\n",
		"import (\"os\"; \"math\")\nvar  x=math.Sin(1)":              "import (\"os\"; _ \"math\")\n\nimport " + imported + "\nvar  x=portable.Sin(1)",
		"import (\n\"math\"\n)\nvar  x=math.Sin(1)+math.Pi":          "import (\n\"math\"\n\t" + imported + "\n)\nvar  x=portable.Sin(1)+math.Pi",
		"import (\n\"math\"\n" + imported + "\n)\nvar x=math.Sin(1)": "import (\n" + imported + "\n)\nvar x=portable.Sin(1)",
	} {
		source := "package p;" + before
		at := strings.Index(source, "math.Sin")
		if got := string(must(mend([]byte(source), []edit{{at, at + len("math.Sin"), "portable.Sin"}}))); got != "package p;"+after {
			t.Errorf("got %q, want %q", got, after)
		}
	}
}

func TestGoVetFindsTheSame(t *testing.T) {
	game, tool := newGame(t), filepath.Join(t.TempDir(), "gameloop")
	if output, err := exec.CommandContext(t.Context(), "go", "build", "-tags", "nowindow", "-o", tool, "../..").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	vet := exec.CommandContext(t.Context(), "go", "vet", "-vettool="+tool, "./...")
	vet.Dir = game
	output, err := vet.CombinedOutput()
	var got, want []string
	for _, match := range regexp.MustCompile(`(?m)^\S*?(\w+\.go:\d+):\d+: `).FindAllStringSubmatch(string(output), -1) {
		got = append(got, match[1])
	}
	for _, line := range wanted(game) {
		want = append(want, strings.Fields(line)[0])
	}
	slices.Sort(got)
	if same(t, slices.Compact(got), slices.Compact(want)); err == nil {
		t.Error("go vet passed")
	}
}
