package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestWindowedExamplesSeeEachPressOnce(t *testing.T) {
	for _, name := range []string{"wrap", "glfw", "sdl2", "gio"} {
		t.Run(name, func(t *testing.T) {
			program, began := build(t, name), time.Now()
			w := newDesktop(t).open(name+": ", program)
			var turns, tick int
			format := name + ": %d turns, tick %d"
			for presses := 1; presses <= 5; presses++ {
				w.press("space")
				w.scan(format, func() bool { return turns == presses }, &turns, &tick)
			}
			later := tick + 10
			w.scan(format, func() bool { return tick >= later && turns == 5 }, &turns, &tick)
			if most := int(time.Since(began).Seconds() * 10); tick > most {
				t.Errorf("%d ticks in the time for %d", tick, most)
			}
			w.shows(name, green)
			w.press("Escape")
			w.finish()
		})
	}
}

func TestEbitengineFollowsItsBackgroundPolicies(t *testing.T) {
	d := newDesktop(t)
	w := d.open("scenes: Blocks", build(t, "scenes"))
	const format = "scenes: Playing, second %d"
	var second int
	w.press("space")
	w.scan(format, nil, &second)
	ticksOn := func() {
		t.Helper()
		w.scan(format, nil, &second)
		before := second
		w.scan(format, func() bool { return second > before }, &second)
	}
	d.open("glfw: ", build(t, "glfw"))
	eventually(t, func() error {
		before := w.do("getwindowname")
		time.Sleep(1500 * time.Millisecond)
		return unless(w.do("getwindowname") == before, "it ticks on while unfocused")
	})
	w.do("windowminimize", "--sync")
	ticksOn()
	w.do("windowactivate", "--sync")
	ticksOn()
	w.shows("scenes-restored", green)
	w.press("Escape")
	w.scan("scenes: Paused, second %d", nil, &second)
	w.shows("scenes-paused", green)
}

func TestTerminal(t *testing.T) {
	socket, program := filepath.Join(t.TempDir(), "tmux"), build(t, "terminal")
	tmux := func(args ...string) string { return output(t, "", append([]string{"tmux", "-S", socket}, args...)...) }
	tmux("-f", os.DevNull, "new-session", "-d", "-x", "70", "-y", "22", program+"; echo ended $?; read line")
	defer tmux("kill-server")
	shows := func(text string) (screen string) {
		t.Helper()
		eventually(t, func() error {
			screen = tmux("capture-pane", "-p")
			return unless(strings.Contains(screen, text), "no %q in:\n%s", text, screen)
		})
		return screen
	}
	shows("terminal: 0 turns")
	tmux("send-keys", strings.Repeat(" ", 21))
	shows("terminal: 21 turns")
	must(t, os.WriteFile(screenshotPath(t, "terminal.txt"), []byte(shows("O")), 0o600))
	tmux("send-keys", "q")
	shows("ended 0")
}

func TestExportWritesExactlyTheFilmsFrames(t *testing.T) {
	folder := t.TempDir()
	// Waiting for real time would take an hour.
	if got := output(t, "", build(t, "export"), "-rate", "1/60", "-length", "1h", "-out", folder); got != "60 frames, 177000 ticks" {
		t.Errorf("got %q", got)
	}
	picture, err := os.ReadFile(filepath.Join(folder, "00059.png"))
	must(t, err)
	must(t, hasPatch(picture, green))
	must(t, os.WriteFile(screenshotPath(t, "export.png"), picture, 0o600))
}

func TestRoomRecipe(t *testing.T) {
	var ticks int
	if _, err := fmt.Sscanf(output(t, "", build(t, "room")), "%d ticks in a second", &ticks); err != nil || ticks == 0 {
		t.Errorf("%d ticks, %v", ticks, err)
	}
}

func TestGioHearsAReleaseWhileShiftIsDown(t *testing.T) {
	w := newDesktop(t).open("gio: ", build(t, "gio"))
	w.desktop.run("xdotool", "keydown", "space", "keydown", "shift", "keyup", "space", "keyup", "shift")
	w.scan("gio: 1 turns, tick %d", nil, new(int))
	w.press("space") // A key that had stuck could not be pressed again.
	w.scan("gio: 2 turns, tick %d", nil, new(int))
}
