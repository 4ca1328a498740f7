package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

type summary struct {
	Frames, Ticks int
	Headless      bool
}

func summaryOf(t *testing.T, out string) (s summary) {
	t.Helper()
	must(t, json.Unmarshal([]byte(out), &s))
	return s
}

func TestDemoKeys(t *testing.T) {
	r := &recording{tb: t, path: filepath.Join(t.TempDir(), "demo.csv")}
	w := newDesktop(t).open("demo: .* FPS", build(t, "gameloop"), "demo", "--json", "--record", r.path)
	w.shows("demo", green)
	still := func(f frame) bool { return f("MsGameDelta") == 0 && f("Ticks") == 0 }
	oneTickOf := func(ms float64) func(frame) bool {
		return func(f frame) bool { return f("MsGameDelta") > ms-0.01 && f("MsGameDelta") < ms+0.01 }
	}

	w.press("space")
	r.await("a pause", 5, still)
	w.scan("gameloop demo: %d FPS, %d TPS, paused", nil, new(int), new(int))
	w.press("n")
	r.await("one step at 20 Hz", 1, oneTickOf(50))
	r.await("the pause after a step", 5, still)
	w.press("t", "n")
	r.await("one step at 60 Hz", 1, oneTickOf(1000.0/60))
	w.press("space", "s")
	r.await("double speed", 5, func(f frame) bool { return f("MsGameDelta") > 1.5*f("MsBetweenPresents") })
	w.press("f")
	r.await("a variable step at double speed", 10, func(f frame) bool { return f("Ticks") == 1 && f("MsGameDelta") > 25 })
	w.press("l")
	r.await("added load", 3, func(f frame) bool { return f("Phase:load") >= 8 })
	w.press("x")
	r.await("a stall", 1, func(f frame) bool { return f("MsDropped") > 300 && f("Phase:load") >= 600 })
	w.press("h")
	r.await("a planted hitch", 1, func(f frame) bool { return f("Phase:physics") >= 80 })
	w.press("q")
	if s := summaryOf(t, w.finish()); s.Headless || s.Frames < r.seen || s.Ticks == 0 {
		t.Errorf("summary: %+v", s)
	}
	if report := output(t, "", build(t, "gameloop"), "report", r.path); !strings.Contains(report, "phase load") || strings.Contains(report, "Warning") {
		t.Errorf("the report does not blame the stall:\n%s", report)
	}
}

func TestDemoCapsAndScaling(t *testing.T) {
	r := &recording{tb: t, path: filepath.Join(t.TempDir(), "demo.csv")}
	w := newDesktop(t).open("demo: .* FPS", build(t, "gameloop"), "demo", "--frame-rate", "4", "--record", r.path)
	w.desktop.run("xdotool", "windowsize", w.id, "320", "200")
	w.shows("demo-small", overlayWait) // The overlay is in view only once the picture is scaled.
	heldTo := func(ms float64) func(frame) bool {
		return func(f frame) bool {
			return f("MsInWait") > 0 && f("MsBetweenPresents") > ms*0.9 && f("MsBetweenPresents") < ms*1.1
		}
	}
	r.await("a cap of 4", 2, heldTo(250))
	w.scan("gameloop demo: %d FPS, %d TPS", nil, new(int), new(int))
	w.press("v")
	w.scan("gameloop demo: %d FPS, %d TPS, vsync off", nil, new(int), new(int))
	r.await("the same cap without vsync", 1, func(f frame) bool { return isPeriod(f("MsGameDelta"), 250) })
	click := []string{"xdotool", "mousemove", "--window", w.id, "100", "100", "click", "1"}
	w.desktop.run(click...)
	r.await("30 FPS after a click", 1, func(f frame) bool { return isPeriod(f("MsGameDelta"), 1000.0/30) })
	w.press("c")
	r.await("the next cap, 60", 1, func(f frame) bool { return isPeriod(f("MsGameDelta"), 1000.0/60) })
}

// isPeriod reports whether a delta is exactly one period, as that of a frame on time is.
func isPeriod(delta, period float64) bool { return delta > period-1e-5 && delta < period+1e-5 }

func TestDemoEndsCleanly(t *testing.T) {
	for name, end := range map[string]func(*window){
		"closed": func(w *window) { w.desktop.run("wmctrl", "-i", "-c", w.id) },
		"Ctrl-C": func(w *window) { must(w.tb, w.Process.Signal(os.Interrupt)) },
	} {
		t.Run(name, func(t *testing.T) {
			w := newDesktop(t).open("demo: .* FPS", build(t, "gameloop"), "demo")
			end(w)
			if out := w.finish(); !strings.Contains(out, "FPS: min") {
				t.Errorf("no summary in %q", out)
			}
		})
	}
}

func TestDemoWithNoDisplayRunsHeadless(t *testing.T) {
	s := summaryOf(t, output(t, "", "-u", "DISPLAY", "-u", "WAYLAND_DISPLAY", build(t, "gameloop"), "demo", "--json", "--duration", "500ms"))
	if !s.Headless || s.Ticks == 0 {
		t.Errorf("summary: %+v", s)
	}
}

func TestCompareUnderEveryLoad(t *testing.T) {
	for _, load := range []string{"goroutines", "gc", "processes"} {
		out := output(t, "", build(t, "gameloop"), "compare", "--load", load, "--locked", "--work", "1ms-3ms", "--duration", "200ms", "--only", "ticker,gameloop", "--json")
		var results []struct{ Frames int }
		must(t, json.Unmarshal([]byte(out), &results))
		if len(results) != 2 || results[0].Frames == 0 || results[1].Frames == 0 {
			t.Errorf("%s: %s", load, out)
		}
	}
}
