package smooth

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"
)

// A screen gives intervals between timestamps that trail a grid by up to jitter,
// of which the share sticky is carried over from the frame before.
type screen struct {
	period, jitter, sticky float64
	random                 *rand.Rand
	delay                  float64
}

func newScreen(hz float64, jitter time.Duration, seed uint64) *screen {
	return &screen{period: float64(time.Second) / hz, jitter: float64(jitter), random: rand.New(rand.NewPCG(seed, 0))}
}

// play returns how many of the frames were locked.
func (s *screen) play(r *Rhythm, frames int) (locked int) {
	for range frames {
		before := s.delay
		s.delay = s.sticky*before + (1-s.sticky)*s.jitter*s.random.Float64()
		if r.Observe(time.Duration(s.period + s.delay - before)); r.Locked() {
			locked++
		}
	}
	return locked
}

func TestLagIsPaidBackAtItsFullRate(t *testing.T) {
	var r Rhythm
	s := newScreen(60, time.Millisecond, 1)
	s.play(&r, 2000)
	const excess = float64(8 * time.Millisecond)
	r.lag = r.grid.offset + freeLag + excess
	s.play(&r, int(1/payback))
	if left := (r.lag - r.grid.offset - freeLag) / excess; math.Abs(left-1/math.E) > 0.02 {
		t.Errorf("%.3f of the excess is left, not 1/e", left)
	}
}

func TestWideScatterTakesLongerButAHintStillHelps(t *testing.T) {
	for seed := range uint64(20) {
		var plain, hinted Rhythm
		hinted.Hint(float64(time.Second) / 240)
		without := 1000 - newScreen(240, 1700*time.Microsecond, seed).play(&plain, 1000)
		with := 1000 - newScreen(240, 1700*time.Microsecond, seed).play(&hinted, 1000)
		if without > 200 || with > without {
			t.Errorf("seed %d: %d frames were unlocked, and %d with a hint", seed, without, with)
		}
	}
}

func TestALockSurvivesLatenessThatComesInRuns(t *testing.T) {
	const seeds, frames = 200, 400
	locked := 0
	for seed := range uint64(seeds) {
		var r Rhythm
		s := newScreen(60, 4*time.Millisecond, seed)
		s.sticky = 0.6
		s.play(&r, 60)
		locked += s.play(&r, frames)
	}
	if locked < seeds*frames*98/100 {
		t.Errorf("%d of %d frames were locked", locked, seeds*frames)
	}
}
