package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/mod/module"
	"golang.org/x/mod/zip"
)

const (
	modulePath = "github.com/gameloop-go/gameloop"
	version    = "v0.0.1-e2e"
)

// snapshot commits the working tree to a new repository, tagged with version.
func snapshot(t *testing.T) string {
	t.Helper()
	repository := t.TempDir()
	output(t, "..", "sh", "-c", `git ls-files -co --exclude-standard | tar -c --ignore-failed-read -T - | tar -x -C "$0"`, repository)
	output(t, repository, "sh", "-c", `git init -q && git add . && git -c user.name=test -c user.email=test@example.com commit -qm test && git tag "$0"`, version)
	return repository
}

func TestInstallFromOutside(t *testing.T) {
	repository, proxy := snapshot(t), t.TempDir()
	versions := filepath.Join(proxy, modulePath, "@v")
	must(t, os.MkdirAll(versions, 0o750))
	archive, err := os.Create(filepath.Join(versions, version+".zip"))
	must(t, err)
	must(t, zip.CreateFromVCS(archive, module.Version{Path: modulePath, Version: version}, repository, version, ""))
	must(t, archive.Close())
	output(t, versions, "sh", "-c", `cp "$0/go.mod" "$1.mod" && echo "$1" >list && echo "{\"Version\":\"$1\"}" >"$1.info"`, repository, version)

	// Dependencies come from the local module cache, so nothing leaves the machine.
	output(t, "..", "go", "mod", "download")
	dependencies := "file://" + filepath.Join(output(t, "", "go", "env", "GOMODCACHE"), "cache", "download")
	readme, err := os.ReadFile("../README.md")
	must(t, err)
	wholeLoop := regexp.MustCompile("(?s)```go\n(loop, err := .*?)```").FindSubmatch(readme)[1]

	for name, source := range map[string][]string{
		"module zip": {"GOPROXY=file://" + proxy + "," + dependencies, "GONOPROXY=none"},
		"git URL": {
			"GOPROXY=" + dependencies, "GONOPROXY=" + modulePath, "GIT_ALLOW_PROTOCOL=file",
			"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://" + repository + ".insteadOf", "GIT_CONFIG_VALUE_0=https://" + modulePath,
		},
	} {
		t.Run(name, func(t *testing.T) {
			folder, emptyCache := t.TempDir(), t.TempDir()
			goTool := func(args ...string) {
				t.Helper()
				// With -trimpath and the caller's flags, the build cache serves the empty module cache too.
				flags := "GOFLAGS=-modcacherw -trimpath " + os.Getenv("GOFLAGS")
				words := append([]string{"GOMODCACHE=" + emptyCache, flags, "GOSUMDB=off", "CGO_ENABLED=0", "GOBIN=" + folder}, source...)
				output(t, folder, append(append(words, "go"), args...)...)
			}
			goTool("install", modulePath+"/cmd/gameloop@"+version)
			installed := filepath.Join(folder, "gameloop")
			if got := output(t, folder, installed, "--version"); got != "gameloop "+version {
				t.Errorf("--version printed %q", got)
			}
			if s := summaryOf(t, newDesktop(t).run(installed, "demo", "--duration", "1s", "--json")); s.Headless || s.Frames < 2 {
				t.Errorf("the installed demo gave %+v", s)
			}

			program := "package main\nimport (\"context\"; \"" + modulePath + "\")\ntype game struct{}\n" +
				"func (game) Update(d interface{ String() string }) { println(d.String()) }\nfunc (game) Draw(float64) {}\n" +
				"func main() { ctx, stop := context.WithCancel(context.Background()); n := 0; pollInput := func() { if n++; n == 5 { stop() } }; var world game\n" +
				"if err := func() error {\n" + string(wholeLoop) + "return nil }(); err != nil { panic(err) } }\n"
			must(t, os.WriteFile(filepath.Join(folder, "main.go"), []byte(program), 0o600))
			goTool("mod", "init", "example.com/game")
			goTool("get", modulePath+"@"+version)
			goTool("build", "-o", "game")
			output(t, folder, slices.Concat([]string{"GOMODCACHE=" + emptyCache, "GOSUMDB=off", "CGO_ENABLED=0"}, source, []string{installed, "check", "."})...)
			if out := output(t, folder, "sh", "-c", "./game 2>&1"); !strings.Contains(out, "16.666666ms") {
				t.Errorf("the README's loop printed %q", out)
			}
		})
	}
}
