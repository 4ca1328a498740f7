package pace

import (
	"fmt"
	"testing"
	"time"

	"github.com/gameloop-go/gameloop/internal/display"
	"github.com/gameloop-go/gameloop/internal/exact"
	"github.com/gameloop-go/gameloop/internal/smooth"
)

const (
	us = time.Microsecond
	ms = time.Millisecond
)

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s = %v, want %v", what, got, want)
	}
}

// started returns a pacer whose first frame was at time zero.
func started(limit exact.Duration) *Pacer {
	p := New()
	p.Configure(&Settings{Cap: limit}, new(Settings))
	p.Restart(0)
	return &p
}

func offer(p *Pacer, now time.Duration) (beat Beat, began bool) {
	began = p.Begin(Wake{Now: now}, &beat)
	return beat, began
}

func TestDeadlines(t *testing.T) {
	r := started(exact.Of(10 * ms))
	for _, c := range []struct{ now, counted, due time.Duration }{
		{11 * ms, 10 * ms, 20 * ms}, // on time
		{25 * ms, 15 * ms, 30 * ms}, // late, to be repaid
		{30 * ms, 5 * ms, 40 * ms},
		{53 * ms, 23 * ms, 63 * ms}, // a whole period late
	} {
		f, _ := offer(r, c.now)
		equal(t, "time counted", f.Passed.Whole, c.counted)
		equal(t, "Due", r.Due(), c.due)
	}
}

func TestFrameAWholePeriodLateIsNotMadeUpForWhateverTheRounding(t *testing.T) {
	sixty := exact.OfFloat(1e9 / 60.0)
	r := started(sixty)
	offer(r, 2*sixty.Whole-1)
	equal(t, "Due", r.Due(), 3*sixty.Whole-1)
}

func TestOnlyACallOverAQuarterPeriodEarlyIsRefusedAndThatChangesNothing(t *testing.T) {
	for now, want := range map[time.Duration]bool{15 * ms: true, 15*ms - 1: false, -ms: true} {
		r := started(exact.Of(20 * ms))
		before := *r
		_, began := offer(r, now)
		equal(t, fmt.Sprint("began at ", now), began, want)
		equal(t, "changed", *r != before, want)
	}
}

func TestAlignerKeepsTheSlackThatItSettledOn(t *testing.T) {
	const period, bend = 32 * ms, 100 * us
	var h aligner
	equal(t, "the first move, to just after a refresh", h.steer(10*ms, period, bend), 24*ms)
	for range settleFrames {
		equal(t, "while it settles", h.steer(18*ms, period, bend), 0)
	}
	equal(t, "with less slack", h.steer(18*ms-64*us, period, bend), us)
	for range giveUpFrames {
		equal(t, "with much more", h.steer(30*ms, period, bend), -bend)
	}
	for range 2 * settleFrames {
		equal(t, "once it has given up", h.steer(30*ms, period, bend), 0)
	}
}

func TestAlignerStopsWaitingForADisplayAsSlowAsTheCap(t *testing.T) {
	const period = 16 * ms
	h, moved := aligner{aligned: true}, time.Duration(0)
	for range settleFrames {
		moved += h.steer(ms, period, 0)
	}
	equal(t, "moved", moved, -2*ms)
}

func TestWaitIsCountedAsBeforeOrInWholeRefreshes(t *testing.T) {
	for truth, want := range map[time.Duration]time.Duration{6 * ms: 5 * ms, 16 * ms: 15 * ms, 10 * ms: 10 * ms} {
		equal(t, fmt.Sprint("the count of ", truth), recount(5*ms, truth, float64(10*ms)), want)
	}
}

// fitted fits a cap to a display, in a frame that began on its deadline.
func fitted(f *fitter, limit, refresh time.Duration, byNext bool, lock smooth.Lock) (*schedule, smooth.Run) {
	s := &started(exact.Of(limit)).schedule
	return s, f.fit(s, &smooth.Refresh{Period: float64(refresh), Lock: lock}, 0, byNext)
}

func TestFramesHaveTheDisplaysPeriodUnlessTheCapBreaksIt(t *testing.T) {
	for _, byNext := range []bool{false, true} {
		for limit, want := range map[time.Duration]time.Duration{20010 * us: 20 * ms, 7 * ms: 10 * ms, 16 * ms: 16 * ms, 23 * ms: 23 * ms} {
			_, run := fitted(new(fitter), limit, 10*ms, byNext, smooth.Locked)
			equal(t, fmt.Sprint("period under a cap of ", limit), time.Duration(run.Period), want)
		}
	}
}

func TestNextWakesOnARefreshOnlyForALockedDisplayFasterThanTheCap(t *testing.T) {
	for _, c := range []struct {
		limit time.Duration
		lock  smooth.Lock
		shift time.Duration
	}{{23 * ms, smooth.Locked, 625*us - 3*ms}, {23 * ms, smooth.Tracking, 0}, {7 * ms, smooth.Locked, 0}} {
		var f fitter
		fitted(&f, c.limit, 10*ms, true, c.lock)
		equal(t, fmt.Sprint("shift for ", c), f.shift, c.shift)
	}
}

func TestCapBendsFurtherOnlyTowardASlowerLockedDisplay(t *testing.T) {
	for _, c := range []struct {
		period time.Duration
		lock   smooth.Lock
		bend   time.Duration
	}{{10040 * us, smooth.Locked, 100 * us}, {10040 * us, smooth.Tracking, 30 * us}, {10 * ms, smooth.Locked, 30 * us}} {
		f := fitter{aligner: aligner{aligned: true, frames: settleFrames, target: 10 * ms}}
		s, _ := fitted(&f, 20*ms, c.period, true, c.lock)
		equal(t, fmt.Sprint("Due for ", c), s.due(false), 20*ms+c.bend)
	}
}

func TestFallbackCapComesAndGoesWithTheView(t *testing.T) {
	v, s := new(VSync), &started(exact.Duration{}).schedule
	v.fitter.hear(s, &display.View{Fallback: exact.Of(10 * ms), Probe: ms}, false)
	equal(t, "Due", v.undelayedDue(s), 11*ms)
	v.fitter.hear(s, new(display.View), false)
	equal(t, "Due without it", v.undelayedDue(s), 0)
}

func TestSlowRhythmIsThePlanOnlyOfALoopWithNoCap(t *testing.T) {
	for limit, want := range map[time.Duration]time.Duration{0: 50 * ms, 10 * ms: 10 * ms} {
		v, beat := VSync{refresh: &smooth.Refresh{Period: float64(50 * ms), Lock: smooth.Locked}}, Beat{Expected: limit}
		v.fit(&started(exact.Of(limit)).schedule, false, &beat)
		equal(t, "Expected", beat.Expected, want)
	}
}
