package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const (
	breakoutPlaying = "breakout: score %d, paused false"
	breakoutPaused  = "breakout: score %d, paused true"
)

func TestBreakoutReplaysAtAnotherFrameRate(t *testing.T) {
	d, program := newDesktop(t), build(t, "breakout")
	timings, input := filepath.Join(t.TempDir(), "breakout.csv"), filepath.Join(t.TempDir(), "breakout.replay")
	save := filepath.Join(t.TempDir(), "save.json")
	w := d.open("breakout: ", program, "-fps", "24", "-record", timings, "-record-input", input, "-save", save)
	var score int
	d.run("xdotool", "keydown", "Left", "sleep", "0.2", "keyup", "Left", "key", "space", "keydown", "Right", "sleep", "0.3", "keyup", "Right")
	w.press("a")
	w.scan(breakoutPlaying, func() bool { return score > 0 }, &score)
	w.press("p")
	w.scan(breakoutPaused, nil, &score)
	w.shows("breakout", green)
	w.press("F5")
	eventually(t, func() error { _, err := os.Stat(save); return err })
	w.press("p")
	atPause := score
	w.scan(breakoutPlaying, func() bool { return score > atPause }, &score)
	w.press("p")
	w.scan(breakoutPaused, nil, &score)
	w.press("F9")
	w.scan(breakoutPaused, func() bool { return score == atPause }, &score)
	w.press("p")
	w.scan(breakoutPlaying, func() bool { return score > atPause }, &score)
	w.press("Escape")
	played := w.finish()

	if replayed := d.open("breakout: ", program, "-fps", "144", "-replay", input).finish(); replayed != played {
		t.Errorf("the game ended with %q, and its replay with %q", played, replayed)
	}
	w = d.open("breakout: ", program, "-replay", input)
	d.run("xdotool", "mousemove", "--window", w.id, "300", "465", "mousedown", "1", "sleep", "0.2", "mousemove", "--window", w.id, "639", "465")
	w.scan(breakoutPaused, func() bool { return score > atPause }, &score)
	d.run("xdotool", "mousemove", "--window", w.id, "20", "465")
	w.scan(breakoutPaused, func() bool { return score == 0 }, &score)
	w.shows("timeline", green)
	d.run("xdotool", "mouseup", "1")
	w.press("Escape")
	w.finish()

	if report := output(t, "", build(t, "gameloop"), "report", timings); !strings.Contains(report, "collision") {
		t.Errorf("no phases in:\n%s", report)
	}
}

func TestBreakoutRestoresInAnotherProcess(t *testing.T) {
	d, file := newDesktop(t), filepath.Join(t.TempDir(), "save.json")
	w := d.open("breakout: ", build(t, "breakout"), "-save", file)
	var score int
	w.press("a")
	w.scan(breakoutPlaying, func() bool { return score > 0 }, &score)
	w.press("p")
	w.scan(breakoutPaused, nil, &score)
	w.press("F5")
	eventually(t, func() error { _, err := os.Stat(file); return err })
	w.press("Escape")
	saved := w.finish()

	w = d.open("breakout: ", build(t, "breakout"), "-save", file)
	w.press("p")
	w.scan(breakoutPaused, nil, &score)
	w.press("F9")
	w.scan(breakoutPaused, func() bool { return score > 0 }, &score)
	w.press("Escape")
	if restored := w.finish(); restored != saved {
		t.Errorf("saved %q, and restored %q", saved, restored)
	}
}
