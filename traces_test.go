package gameloop_test

import (
	"encoding/csv"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	. "github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/internal/shared"
	"github.com/gameloop-go/gameloop/looptest"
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

// A score is the 95th percentile of animation error by each method, after the
// first 60 frames.
type score struct {
	ours, measured, averaged time.Duration
	ticks                    []int // in each frame
}

func scoreTrace(t *testing.T, path string, tickRate Rate) (s score) {
	t.Helper()
	start, shown := readTrace(t, path)
	r := newRig(t, Config{VSync: true, TickRate: tickRate})
	var ours, measured, averaged []time.Duration
	var average movingAverage
	for i := range start {
		s.ticks = append(s.ticks, r.at(start[i]))
		near(t, "game time", r.frame.Time+r.dropped, start[i]-start[0], 20*ms)
		if mean := average.add(r.frame.RealDelta); i >= settled {
			seen := shown[i] - shown[i-1]
			ours = append(ours, (r.frame.Delta - seen).Abs())
			measured = append(measured, (r.frame.RealDelta - seen).Abs())
			averaged = append(averaged, (mean - seen).Abs())
		}
	}
	p95 := func(v []time.Duration) time.Duration { slices.Sort(v); return v[(len(v)-1)*95/100] }
	s.ours, s.measured, s.averaged = p95(ours), p95(measured), p95(averaged)
	t.Logf("p95: ours %v, measured %v, moving average %v; uneven frames %d", s.ours, s.measured, s.averaged, countOther(s.ticks[1:], 1))
	return s
}

// A movingAverage is the usual way to smooth: the mean of 256 deltas, leaving out
// those a fifth off it, and starting again after 20 such in a row.
type movingAverage struct {
	deltas   []time.Duration
	sum      time.Duration
	outliers int
}

func (a *movingAverage) add(delta time.Duration) (mean time.Duration) {
	if delta == 0 { // the first frame, which has no interval
		return 0
	}
	if n := time.Duration(len(a.deltas)); n == 256 {
		if mean = a.sum / n; (delta - mean).Abs() > mean/5 {
			if a.outliers++; a.outliers > 20 {
				*a = movingAverage{}
			}
			return mean
		}
		a.sum, a.deltas = a.sum-a.deltas[0], a.deltas[1:]
	}
	a.deltas, a.sum, a.outliers = append(a.deltas, delta), a.sum+delta, 0
	return a.sum / time.Duration(len(a.deltas))
}

// eachTrace gives the name of each trace in a folder, and the word that it starts with.
func eachTrace(t *testing.T, folder string, test func(t *testing.T, path, name, kind string)) {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(shared.Path(t, folder), "*.csv"))
	must(t, err)
	equal(t, "traces found", len(paths) > 0, true)
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), ".csv")
		kind, _, _ := strings.Cut(name, "-")
		t.Run(name, func(t *testing.T) { test(t, path, name, kind) })
	}
}

func TestCalmTraces(t *testing.T) {
	mostRatio := map[string]float64{"steady": 0.01, "switch": 0.01, "real": 0.2, "free": 1.05}
	mostUneven := map[string]int{"steady-60": 0, "steady-60-coarse-clock": 0, "steady-59.94": 4}
	eachTrace(t, "traces", func(t *testing.T, path, name, kind string) {
		s := scoreTrace(t, path, Hz(60))
		near(t, "score over measured", float64(s.ours)/float64(s.measured), 0, mostRatio[kind])
		if most, ok := mostUneven[name]; ok {
			near(t, "uneven frames", countOther(s.ticks[settled:], 1), 0, most)
		}
	})
}

func TestGPUBoundTraces(t *testing.T) {
	eachTrace(t, "gpu-traces", func(t *testing.T, path, _, _ string) {
		s := scoreTrace(t, path, Hz(60))
		near(t, "score over the moving average's", float64(s.ours)/float64(s.averaged), 0, 1.2)
	})
}

func TestRoughTraces(t *testing.T) {
	mostRatio := map[string]float64{"compositor": 0.1, "queue": 0.1, "swell": 0.1, "adaptive": 1.05, "missing": 1.05}
	// The uneven frames on Ebitengine 2.10.6's own clock, as published with the traces.
	ebitengine := map[string]int{
		"compositor-60": 0, "compositor-busy-60": 5, "compositor-144": 54, "queue-bursts-60": 260,
		"queue-long-tail-144": 262, "swell-60": 0, "missing-often-60": 778, "adaptive-120": 480,
	}
	// The published scores of a moving average keep ours from being an easier peer.
	averaged := map[string]time.Duration{"compositor-60": 29 * us, "compositor-144": 19 * us, "queue-bursts-60": 8 * us}
	eachTrace(t, "rough-traces", func(t *testing.T, path, name, kind string) {
		rate, err := ParseRate(name[strings.LastIndex(name, "-")+1:])
		must(t, err)
		s := scoreTrace(t, path, rate)
		near(t, "score over measured", float64(s.ours)/float64(s.measured), 0, mostRatio[kind])
		if published, ok := averaged[name]; ok {
			near(t, "moving average's score", s.averaged, published, us)
			near(t, "score", s.ours, 0, max(s.averaged, 50*us)) // At 1,000 pixels a second, that is a twentieth of one.
		}
		if theirs, ok := ebitengine[name]; ok {
			most := theirs + theirs/20 + 2
			if kind == "queue" {
				most = theirs / 4
			}
			near(t, "uneven frames", countOther(s.ticks[1:], 1), 0, most)
		}
	})
}

// slowGPUScore plays pictures that take under a refresh for some seconds, and then a little over.
func slowGPUScore(t *testing.T, seed uint64) (ours, averaged time.Duration) {
	t.Helper()
	random := rand.New(rand.NewPCG(seed, 0))
	rate := Hz([]float64{60, 120, 144}[seed%3])
	r, period := newRig(t, Config{VSync: true}), float64(rate.Period())
	screen := r.screen(looptest.DisplayConfig{Rate: rate, Buffers: 3, Jitter: rate.Period() / 12, Late: 0.04, LateBy: rate.Period() / 4, Seed: seed})
	var average movingAverage
	var errors []time.Duration
	var before time.Duration
	for spell := range 20 {
		load := 0.85 + 0.16*float64(spell%2) + 0.04*random.Float64()
		for range 200 + random.IntN(300) {
			r.next()
			r.clock.Advance(time.Duration(period * (load + 0.03*random.NormFloat64())))
			shown := screen.Present(r.frame.Time + r.dropped)
			errors, before = append(errors, (average.add(r.frame.RealDelta)-(shown-before)).Abs()), shown
		}
	}
	slices.Sort(errors)
	return screen.AnimationError(95), errors[len(errors)*95/100]
}

func TestGPUThatBarelyKeepsUp(t *testing.T) {
	const runs = 30
	worse := 0
	for seed := range uint64(runs) {
		ours, averaged := slowGPUScore(t, seed)
		if ours > averaged*6/5 {
			worse++
		}
	}
	t.Logf("%d of %d runs are worse than a moving average", worse, runs)
	near(t, "runs that are worse", worse, 0, runs/5) // In those, the line was not trusted yet when a slow spell came.
}

// A third buffer hides starts that are late by up to most of a refresh. None of them is a slow GPU.
func TestAQueueWithALongTailIsNotTakenForASlide(t *testing.T) {
	const runs, frames = 20, 3600
	var errors []time.Duration
	for seed := range uint64(runs) {
		random, r := rand.New(rand.NewPCG(seed, 7)), newRig(t, Config{VSync: true})
		period := float64(time.Second) / 60
		for i := range frames {
			late := 0.08 * random.ExpFloat64()
			if random.IntN(10) == 0 {
				late += 0.25 * random.ExpFloat64()
			}
			r.at(time.Duration((float64(i) + min(late, 0.95)) * period))
			errors = append(errors, (r.frame.Delta - time.Duration(period)).Abs())
		}
	}
	slices.Sort(errors)
	near(t, "p95 of animation error", errors[len(errors)*95/100], 0, 5*us)
}
