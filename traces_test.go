package gameloop_test

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	. "github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/internal/shared"
)

// readTrace returns when each frame started and when it was shown.
func readTrace(t *testing.T, path string) (start, shown []time.Duration) {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	rows, err := csv.NewReader(strings.NewReader(string(data))).ReadAll()
	must(t, err)
	parse := func(cell string) time.Duration {
		ns, err := strconv.ParseInt(cell, 10, 64)
		must(t, err)
		return time.Duration(ns)
	}
	for _, row := range rows[1:] {
		start, shown = append(start, parse(row[0])), append(shown, parse(row[1]))
	}
	return start, shown
}

func TestDisplayTraces(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join(shared.Path(t, "traces"), "*.csv"))
	must(t, err)
	equal(t, "traces found", len(paths) > 0, true)
	mostRatio := map[string]float64{"steady": 0.01, "switch": 0.01, "real": 0.2, "free": 1.05}
	mostUneven := map[string]int{"steady-60": 0, "steady-60-coarse-clock": 0, "steady-59.94": 4}
	p95 := func(v []time.Duration) time.Duration { slices.Sort(v); return v[(len(v)-1)*95/100] }

	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), ".csv")
		t.Run(name, func(t *testing.T) {
			start, shown := readTrace(t, path)
			r := newRig(t, Config{VSync: true})
			var smoothed, measured []time.Duration
			var ticks []int
			for i := range start {
				ticks = append(ticks, r.at(start[i]))
				near(t, "game time", r.frame.Time+r.dropped, start[i]-start[0], 20*ms)
				if i >= settled {
					seen := shown[i] - shown[i-1]
					smoothed = append(smoothed, (r.frame.Delta - seen).Abs())
					measured = append(measured, (r.frame.RealDelta - seen).Abs())
				}
			}
			uneven := countOther(ticks[settled:], 1)
			t.Logf("score %v, measured %v, frames not of one tick %d", p95(smoothed), p95(measured), uneven)
			kind, _, _ := strings.Cut(name, "-")
			near(t, "score over measured", float64(p95(smoothed))/float64(p95(measured)), 0, mostRatio[kind])
			if most, ok := mostUneven[name]; ok {
				near(t, "frames not of one tick", uneven, 0, most)
			}
		})
	}
}
