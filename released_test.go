package gameloop_test

import (
	"crypto/sha256"
	"fmt"
	"io"
	"math/rand/v2"
	"testing"
	"time"

	. "github.com/gameloop-go/gameloop"
)

// Without VSync, a loop gives the same frames and ticks in every release. These digests are of the
// released code, so a change that alters them is a break. They leave out a pause in a tick, which lost ticks there.
func TestFramesAndTicksAreAsReleased(t *testing.T) {
	const runsInADigest = 50
	for i, want := range []string{"c779014cb7b38c40", "ab7ec0044e623dcb", "7269ee231bccfce3", "eedc5ffdd87297c7"} {
		digest := sha256.New()
		for run := range runsInADigest {
			newRandomRun(t, uint64(i*runsInADigest+run), digest).play(400)
		}
		equal(t, fmt.Sprint("digest ", i), fmt.Sprintf("%.8x", digest.Sum(nil)), want)
	}
}

// A randomRun drives a loop in every way, and logs all that the loop hands out.
type randomRun struct {
	*rig
	random *rand.Rand
	log    io.Writer
	inTick bool

	more    []func() // ways to steer, beyond those of the digests
	between func()   // is called between any two steps
}

func newRandomRun(t *testing.T, seed uint64, log io.Writer) *randomRun {
	t.Helper()
	r := &randomRun{random: rand.New(rand.NewPCG(seed, 0)), log: log, between: func() {}}
	oversleep := pick(r, 0, 0, 300*us, 3*ms)
	r.rig = newRig(t, Config{
		TickRate: r.rate(), FrameRate: pick(r, Rate{}, Rate{}, Unlimited, r.rate()),
		Clock: &lateClock{wake: func(t time.Duration) time.Duration { return t + oversleep }},
	})
	r.Observe(func(t Timing) {
		r.note("timing", t.Index, t.RealDelta, t.Delta, t.Dropped, t.Ticks, t.TickTime, t.DrawTime, t.WaitTime, t.Late)
	})
	return r
}

func pick[T any](r *randomRun, choices ...T) T {
	return choices[r.random.Uint64N(uint64(len(choices)))]
}

func (r *randomRun) upTo(most time.Duration) time.Duration {
	return time.Duration(r.random.Int64N(int64(most)))
}

func (r *randomRun) rate() Rate {
	return pick(r, Rate{}, Hz(60), Hz(59.94), Hz(144), Hz(30), Hz(1), Hz(1000), Ratio(4194304, 70224), Every(ms+r.upTo(99*ms)))
}

func (r *randomRun) gap() time.Duration {
	return r.upTo(pick(r, 2, ms, 20*ms, 20*ms, 100*ms, 2*time.Second))
}

func (r *randomRun) note(values ...any) {
	_, err := fmt.Fprintln(r.log, values...)
	must(r.tb, err)
}

func (r *randomRun) play(turns int) {
	for range turns {
		for r.random.Uint64N(4) == 0 {
			r.steer()
		}
		r.drive()
		r.between()
	}
}

func (r *randomRun) steer() {
	defer r.between()
	pick(r, append(r.more,
		func() { must(r.tb, r.SetTickRate(r.rate())) },
		func() { must(r.tb, r.SetFrameRate(pick(r, Rate{}, Unlimited, r.rate()))) },
		func() { must(r.tb, r.SetMaxLag(pick(r, 0, r.gap()))) },
		func() { must(r.tb, r.SetSpeed(pick(r, 1, 1, 1, 0, 0.3, 2.5))) },
		func() { must(r.tb, r.SetRefreshHint(r.rate())) },
		func() { must(r.tb, r.SetDisplayLock(pick(r, 0, 0.01))) },
		// The first release lost Alpha to a variable step in a pause, so the two are kept apart.
		func() { r.SetVariable(pick(r, true, false, false) && !r.Paused()) },
		func() {
			if !r.inTick {
				r.SetVariable(false)
				r.Pause()
			}
		},
		r.Resume, r.Resume, r.Step, r.Resync,
	)...)()
}

func (r *randomRun) drive() {
	next := func() {
		frame, err := r.Next(r.tb.Context())
		must(r.tb, err)
		r.runFrame(frame, true)
	}
	after := func(d time.Duration) {
		r.clock.Advance(d)
		r.runFrame(r.AdvanceTo(r.Now()))
	}
	nearlyDue := func() { after(r.Due() - r.Now() + r.upTo(5*ms) - 2500*us) }
	pick(r, next, next, next, nearlyDue, nearlyDue,
		func() { r.clock.Advance(r.gap()); next() },
		func() { after(r.gap()) },
		func() { after(pick(r, -r.gap(), 0, r.gap())) },
	)()
}

func (r *randomRun) runFrame(f Frame, began bool) {
	r.note("frame", began, f.Index, f.Delta, f.RealDelta, f.Time, f.Dropped, f.Alpha, f.Slow)
	if r.random.Uint64N(20) == 0 {
		return
	}
	for t := range r.Ticks() {
		r.note("tick", t.Index, t.Delta, t.Time, t.From, t.To, t.Carry)
		r.clock.Advance(20 * us)
		r.between()
		switch r.random.Uint64N(40) {
		case 0:
			return
		case 1:
			r.inTick = true
			r.steer()
			r.inTick = false
		}
	}
}
