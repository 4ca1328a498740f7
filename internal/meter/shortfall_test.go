package meter

import (
	"math"
	"testing"
	"time"
)

func TestKeptShareIsLoweredOnlyByRepeatedDrops(t *testing.T) {
	var r Shortfall
	for i, c := range []struct {
		elapsed, dropped time.Duration // in milliseconds
		want             float64
	}{
		{10, 0, 1}, {900, 600, 1}, {10, 0, 1}, {5000, 4700, 1}, {400, 100, 1}, {400, 100, 0.75}, {200, 0, 0.75}, {200, 100, 0.75}, {1000, 0, 0.75}, {300, 0, 1},
		{400, 100, 1}, {400, 100, 1}, {400, 100, 0.75}, {20, 0, 1},
	} {
		r.Add(c.elapsed*time.Millisecond, c.dropped*time.Millisecond)
		if math.Abs(r.Kept()-c.want) > 1e-6 {
			t.Errorf("after frame %d it is %v, want %v", i, r.Kept(), c.want)
		}
	}
}
