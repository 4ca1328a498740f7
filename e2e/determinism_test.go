package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheExamplesPassTheCheck(t *testing.T) {
	output(t, "../examples", build(t, "gameloop"), "check", "./...")
}

// A platform is a build, and the words that run it here.
type platform struct {
	environment string
	runner      []string
	diverges    bool // without the cures
}

func TestACheckedGamePlaysBackEqualOnEveryArchitecture(t *testing.T) {
	game, gameloop := t.TempDir(), build(t, "gameloop")
	must(t, os.CopyFS(game, os.DirFS("testdata/orbits")))
	output(t, "..", "sh", "-c", `cp go.sum "$0" && sed '1s/.*/module orbits/' go.mod >"$0/go.mod" &&
		go mod edit -require "$1@v0.0.0" -replace "$1=$PWD" "$0/go.mod"`, game, modulePath)
	targets := []platform{
		{environment: "GOAMD64=v1"},
		{"GOAMD64=v3", []string{"qemu-x86_64", "-cpu", "max"}, true},
		{"GOARCH=386", nil, true},
		{"GOOS=js GOARCH=wasm", []string{filepath.Join(output(t, "", "go", "env", "GOROOT"), "lib/wasm/go_js_wasm_exec")}, true},
		{"GOARCH=arm64", []string{"qemu-aarch64"}, true},
	}
	playEverywhere := func(cured bool) {
		for i, p := range targets {
			output(t, game, append(strings.Fields(p.environment), "CGO_ENABLED=0", "go", "build", "-o", "orbits")...)
			if i == 0 {
				output(t, game, "./orbits", "record", "orbits.replay")
			}
			play := exec.CommandContext(t.Context(), "env", append(p.runner, "./orbits", "play", "orbits.replay")...)
			play.Dir = game
			said, err := play.CombinedOutput()
			if blamed := strings.Contains(string(said), "arithmetic differently"); blamed != (p.diverges && !cured) || blamed != (err != nil) {
				t.Errorf("%s, cured %v: %v: %s", p.environment, cured, err, said)
			}
		}
	}
	playEverywhere(false)
	if said := output(t, game, "sh", "-c", `"$0" check .; echo "status $?"`, gameloop); !strings.HasPrefix(said, "main.go:20:46: ") || !strings.HasSuffix(said, "status 3") {
		t.Errorf("the check printed %s", said)
	}
	output(t, game, gameloop, "check", "--fix", ".")
	playEverywhere(true)
}
