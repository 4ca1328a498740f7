package pace

import (
	"fmt"
	"testing"
	"time"

	"github.com/gameloop-go/gameloop/internal/exact"
	"github.com/gameloop-go/gameloop/internal/stage"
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

// A rig is a pacer whose first frame was at time zero.
type rig struct {
	Pacer
	set stage.Settings
}

func started(set stage.Settings) *rig {
	r := &rig{New(), set}
	r.Configure(&r.set, new(stage.Settings))
	r.Restart(0)
	return r
}

func (r *rig) offer(wake stage.Wake, view stage.View) (*stage.Frame, bool) {
	f := &stage.Frame{Set: &r.set, Wake: wake, View: view}
	return f, r.Begin(f)
}

func (r *rig) due() time.Duration { return r.Plan(&r.set).Due }

func TestDeadlines(t *testing.T) {
	r := started(stage.Settings{Cap: exact.Of(10 * ms)})
	for _, c := range []struct{ now, counted, due time.Duration }{
		{11 * ms, 10 * ms, 20 * ms}, // on time
		{25 * ms, 15 * ms, 30 * ms}, // late, to be repaid
		{30 * ms, 5 * ms, 40 * ms},
		{53 * ms, 23 * ms, 63 * ms}, // a whole period late
	} {
		f, _ := r.offer(stage.Wake{Now: c.now}, stage.View{})
		equal(t, "time counted", f.Passed.Whole, c.counted)
		equal(t, "Due", r.due(), c.due)
	}
}

func TestFrameAWholePeriodLateIsNotMadeUpForWhateverTheRounding(t *testing.T) {
	sixty := exact.OfFloat(1e9 / 60.0)
	r := started(stage.Settings{Cap: sixty})
	r.offer(stage.Wake{Now: 2*sixty.Whole - 1}, stage.View{})
	equal(t, "Due", r.due(), 3*sixty.Whole-1)
}

func TestOnlyACallOverAQuarterPeriodEarlyIsRefusedAndThatChangesNothing(t *testing.T) {
	for now, want := range map[time.Duration]bool{15 * ms: true, 15*ms - 1: false, -ms: true} {
		r := started(stage.Settings{Cap: exact.Of(20 * ms)})
		before := *r
		_, began := r.offer(stage.Wake{Now: now}, stage.View{Refresh: stage.Refresh{Period: float64(10 * ms), Grip: stage.Locked}})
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
	equal(t, "after a hitch", h.steer(-9*ms, period, bend), 0)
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

// fitted returns a frame that began on its deadline under a cap, on a display of 100 Hz.
func fitted(limit time.Duration, byNext bool, grip stage.Grip) (*rig, *stage.Frame) {
	r := started(stage.Settings{VSync: true, Cap: exact.Of(limit)})
	f, _ := r.offer(stage.Wake{Now: limit, ByNext: byNext}, stage.View{Refresh: stage.Refresh{Period: float64(10 * ms), Grip: grip}})
	return r, f
}

func TestFramesHaveTheDisplaysPeriodUnlessTheCapBreaksIt(t *testing.T) {
	for _, byNext := range []bool{false, true} {
		for limit, want := range map[time.Duration]time.Duration{20010 * us: 20 * ms, 7 * ms: 10 * ms, 16 * ms: 16 * ms, 23 * ms: 23 * ms} {
			_, f := fitted(limit, byNext, stage.Locked)
			equal(t, fmt.Sprint("period under a cap of ", limit), time.Duration(f.Run.Period), want)
		}
	}
}

func TestNextWakesOnARefreshOnlyForALockedDisplayFasterThanTheCap(t *testing.T) {
	for _, c := range []struct {
		limit time.Duration
		grip  stage.Grip
		shift time.Duration
	}{{23 * ms, stage.Locked, 625*us - 3*ms}, {23 * ms, stage.Following, 0}, {7 * ms, stage.Locked, 0}} {
		r, _ := fitted(c.limit, true, c.grip)
		equal(t, fmt.Sprint("shift for ", c), r.fitter.shift, c.shift)
	}
}

func TestCapBendsFurtherOnlyTowardASlowerLockedDisplay(t *testing.T) {
	for _, c := range []struct {
		period time.Duration
		grip   stage.Grip
		bend   time.Duration
	}{{10040 * us, stage.Locked, 100 * us}, {10040 * us, stage.Following, 30 * us}, {10 * ms, stage.Locked, 30 * us}} {
		r := started(stage.Settings{VSync: true, Cap: exact.Of(20 * ms)})
		r.fitter.aligner = aligner{aligned: true, frames: settleFrames, target: 10 * ms}
		r.offer(stage.Wake{Now: 20 * ms, ByNext: true}, stage.View{Refresh: stage.Refresh{Period: float64(c.period), Grip: c.grip}})
		equal(t, fmt.Sprint("Due for ", c), r.due(), 40*ms+c.bend)
	}
}

func TestFallbackCapComesAndGoesWithTheView(t *testing.T) {
	r := started(stage.Settings{VSync: true, MayFallBack: true})
	_, began := r.offer(stage.Wake{Now: ms}, stage.View{Fallback: exact.Of(10 * ms), Probe: ms})
	equal(t, "began", began, false)
	equal(t, "Due", r.due(), 11*ms)
	_, began = r.offer(stage.Wake{Now: 2 * ms}, stage.View{})
	equal(t, "began without it", began, true)
	equal(t, "Due without it", r.due(), 2*ms)
}

func TestSlowRhythmIsThePlanOnlyOfALoopWithNoCap(t *testing.T) {
	for limit, want := range map[time.Duration]time.Duration{0: 50 * ms, 10 * ms: 10 * ms} {
		r := started(stage.Settings{VSync: true, Cap: exact.Of(limit)})
		f, _ := r.offer(stage.Wake{Now: 50 * ms}, stage.View{Refresh: stage.Refresh{Period: float64(50 * ms), Grip: stage.Locked}})
		equal(t, "Expected", f.Expected, want)
	}
}
