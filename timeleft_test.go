package gameloop_test

import (
	"fmt"
	"testing"
	"time"

	. "github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/looptest"
)

func TestLoaderFillsTheTimeLeftAndMissesNoRefresh(t *testing.T) {
	for _, c := range []struct {
		hz, cap float64
		from    int // the frame in which loading begins
		frames  int // that it may take
	}{{60, 0, 0, 20}, {60, 0, 100, 20}, {144, 0, 100, 100}, {60, 60, 100, 20}, {60, 30, 100, 25}} {
		eachSeed(t, fmt.Sprint(c), func(t *testing.T, seed uint64) {
			const drawTime = 2 * ms
			r, every := newRig(t, Config{VSync: true}), Hz(c.hz).Period()
			if c.cap > 0 {
				must(t, r.SetFrameRate(Hz(c.cap)))
				every = Hz(c.cap).Period()
			}
			screen := r.screen(looptest.DisplayConfig{Rate: Hz(c.hz), Jitter: time.Duration(seed%2) * ms, Seed: seed})
			r.show(screen, c.from)
			jobs, last := 200, time.Duration(0)
			for i := range c.frames {
				for r.next(); jobs > 0 && r.TimeLeft() > ms+drawTime; jobs-- {
					r.clock.Advance(ms)
				}
				r.clock.Advance(drawTime)
				shown := screen.Present(0)
				if i > 0 {
					near(t, "time between pictures", shown-last, every, us)
				}
				last = shown
			}
			equal(t, "jobs left", jobs, 0)
		})
	}
}

func TestTimeLeftWithoutADisplayIsUntilTheNextFrame(t *testing.T) {
	r := started(t, Config{FrameRate: Hz(50)})
	r.clock.Advance(3 * ms)
	equal(t, "under a cap", r.TimeLeft(), 17*ms)
	r.clock.Advance(time.Second)
	equal(t, "when late", r.TimeLeft(), 0)
	equal(t, "with no cap", started(t, Config{FrameRate: Unlimited}).TimeLeft(), 0)

	r = newRig(t, Config{VSync: true})
	r.run(time.Second, 100*us)
	r.next()
	near(t, "under the fallback cap", r.TimeLeft(), time.Second/60, 2*ms)
}

func TestBeginWaitTellsWorkFromWaiting(t *testing.T) {
	for marked, want := range map[bool][2]time.Duration{true: {2 * ms, 18 * ms}, false: {20 * ms, 0}} {
		r := newRig(t, Config{VSync: true})
		screen := r.screen(looptest.DisplayConfig{Rate: Hz(50)})
		var last Timing
		r.Observe(func(timing Timing) { last = timing })
		for range 200 {
			r.next()
			if r.clock.Advance(2 * ms); marked {
				r.BeginWait()
				r.clock.Advance(ms)
				r.BeginWait() // The first mark stands.
			}
			screen.Present(0)
		}
		equal(t, "Timing", [2]time.Duration{last.DrawTime, last.WaitTime}, want)
		equal(t, "Stats", [2]time.Duration{r.Stats().DrawTime, r.Stats().WaitTime}, want)

		r.next()
		r.after(20 * ms)
		equal(t, "WaitTime of a frame with no mark", last.WaitTime, 0)
	}
}
