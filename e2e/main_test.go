// Package e2e runs the command and the examples as users do: in real windows
// under Xvfb, in tmux and in Chromium. It needs Linux and the programs that
// .ci/run installs.
//
// The tests wait for things to happen and never require that they happen
// quickly. Set E2E_SCREENSHOTS to a folder to keep a picture of each window.
package e2e

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

const patience = time.Minute

// programs is the folder that builds go in.
var programs string

func TestMain(m *testing.M) {
	var err error
	if programs, err = os.MkdirTemp("", "gameloop-e2e"); err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(programs) //nolint:errcheck // It is temporary.
	m.Run()
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// output runs a command in dir to its end. Leading NAME=value words set its environment.
func output(tb testing.TB, dir string, words ...string) string {
	tb.Helper()
	command := exec.CommandContext(tb.Context(), "env", words...)
	var errs bytes.Buffer
	command.Dir, command.Stderr = dir, &errs
	out, err := command.Output()
	if err != nil {
		tb.Fatalf("%s: %v\n%s%s", strings.Join(words, " "), err, out, &errs)
	}
	return strings.TrimSpace(string(out))
}

// source returns the folder of "gameloop", a program of these tests, or an example.
func source(name string) string {
	switch name {
	case "gameloop":
		return "../cmd/gameloop"
	case "probe", "hitchy", "metronome", "scripted":
		return name
	}
	return "../examples/" + name
}

// build returns the path of a program. The environment is NAME=value words for the compiler.
func build(tb testing.TB, name string, environment ...string) string {
	tb.Helper()
	path := filepath.Join(programs, strings.Join(environment, ""), filepath.Base(name))
	if _, err := os.Stat(path); err != nil {
		output(tb, source(name), append(environment, "go", "build", "-o", path)...)
	}
	return path
}

// eventually polls until check returns nil.
func eventually(tb testing.TB, check func() error) {
	tb.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(20 * time.Millisecond) {
		err := check()
		if err == nil {
			return
		}
		if time.Now().After(deadline) {
			tb.Fatal(err)
		}
	}
}

func unless(ok bool, format string, args ...any) error {
	if ok {
		return nil
	}
	return fmt.Errorf(format, args...)
}

// A transcript is output that can be read while it is written.
type transcript struct {
	mu   sync.Mutex
	text []byte
}

func (t *transcript) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, p...)
	return len(p), nil
}

func (t *transcript) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(t.text)
}

// A process runs in the background, and is ended with its test.
type process struct {
	*exec.Cmd
	tb        testing.TB
	out, errs transcript
	ended     chan struct{}
}

func start(tb testing.TB, words ...string) *process {
	tb.Helper()
	ctx, cancel := context.WithCancel(context.Background())
	p := &process{Cmd: exec.CommandContext(ctx, "env", words...), tb: tb, ended: make(chan struct{})}
	p.Stdout, p.Stderr, p.WaitDelay = &p.out, &p.errs, 5*time.Second
	p.Cancel = func() error { return p.Process.Signal(os.Interrupt) }
	must(tb, p.Start())
	go func() {
		_ = p.Wait() // finish reads the state.
		close(p.ended)
	}()
	tb.Cleanup(func() {
		cancel()
		if <-p.ended; tb.Failed() {
			out := p.out.String()
			tb.Logf("%s:\n%s%s", words, out[max(len(out)-1000, 0):], &p.errs)
		}
	})
	return p
}

func (p *process) firstLine() (line string) {
	p.tb.Helper()
	eventually(p.tb, func() error {
		var whole bool
		line, _, whole = strings.Cut(p.out.String(), "\n")
		return unless(whole, "%s printed no line", p.Args)
	})
	return line
}

// finish waits for a clean exit, and returns the output.
func (p *process) finish() string {
	p.tb.Helper()
	select {
	case <-p.ended:
	case <-time.After(patience):
		p.tb.Fatalf("%s did not end", p.Args)
	}
	must(p.tb, unless(p.ProcessState.Success(), "%s: %v", p.Args, p.ProcessState))
	return p.out.String()
}

func screenshotPath(tb testing.TB, name string) string {
	tb.Helper()
	folder := os.Getenv("E2E_SCREENSHOTS")
	if folder == "" {
		folder = tb.TempDir()
	}
	return filepath.Join(folder, name)
}
