package e2e

import (
	"fmt"
	"testing"
	"time"

	"github.com/gameloop-go/gameloop/e2e/probe/seen"
)

func TestAGameOnDemandIdlesAndHearsAKey(t *testing.T) {
	w := newDesktop(t).open("noughts", build(t, "noughts"))
	w.shows("noughts-empty", green)
	time.Sleep(3 * time.Second)
	w.do("windowactivate", "--sync")
	w.press("space")
	w.shows("noughts", blue)
	w.press("Escape")
	var frames int
	var idle float64
	if _, err := fmt.Sscanf(w.finish(), "%d frames, and %f s idle", &frames, &idle); err != nil || idle < 1 {
		t.Errorf("%d frames and %v s idle: %v", frames, idle, err)
	}
}

func TestAWrappedGameThatWakesUnderALowCapHearsEachPressAndRelease(t *testing.T) {
	w := openProbe(t, "-mode", "wrap", "-fps", "10", "-on-demand")
	for taps := 1; taps <= 5; taps++ {
		time.Sleep(600 * time.Millisecond)
		w.press("space")
		w.sees("the tap", func(s seen.Seen) bool { return s.Taps == taps && s.Releases == taps })
	}
}

func TestAPageOnDemandAsksForNoAnimationFrameUntilAKey(t *testing.T) {
	p := openTab(t, serveCanvas(t)+"?on-demand")
	p.await("a picture", func(s pageState) bool { return s.draws > 0 })
	evaluate[bool](p, `{
		const request = requestAnimationFrame;
		window.requestAnimationFrame = f => { window.asked = true; return request(f); };
		true
	}`)
	eventually(t, func() error {
		evaluate[bool](p, `window.asked = false`)
		time.Sleep(time.Second)
		return unless(!evaluate[bool](p, `window.asked`), "the page still asks for frames")
	})
	evaluate[bool](p, `document.dispatchEvent(new KeyboardEvent("keydown", {code: "Space", bubbles: true}))`)
	p.await("the key", func(s pageState) bool { return s.turns == 1 })
	if !evaluate[bool](p, `window.asked`) {
		t.Error("the frame came with no request, so this test cannot see them")
	}
}
