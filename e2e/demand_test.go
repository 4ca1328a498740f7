package e2e

import (
	"fmt"
	"testing"
	"time"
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
