package pace

import (
	"fmt"
	"testing"
	"time"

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
func started(settings Settings) *Pacer {
	p := new(Pacer)
	p.Configure(settings)
	p.Restart(0)
	return p
}

// begin begins a frame with no display, and returns the time that it counts as.
func begin(p *Pacer, now time.Duration) time.Duration {
	return p.Begin(p.Place(now), Wait{}, smooth.Refresh{}).Whole
}

func TestDeadlines(t *testing.T) {
	p := started(Settings{Cap: exact.Of(10 * ms)})
	for _, c := range []struct{ now, counted, due time.Duration }{
		{11 * ms, 10 * ms, 20 * ms}, // on time
		{25 * ms, 15 * ms, 30 * ms}, // late, to be repaid
		{30 * ms, 5 * ms, 40 * ms},
		{53 * ms, 23 * ms, 63 * ms}, // a whole period late
	} {
		equal(t, "time counted", begin(p, c.now), c.counted)
		equal(t, "Due", p.Due(), c.due)
	}
}

func TestFrameAWholePeriodLateIsNotMadeUpForWhateverTheRounding(t *testing.T) {
	p := started(Settings{Cap: sixty})
	begin(p, 2*sixty.Whole-1)
	equal(t, "Due", p.Due(), 3*sixty.Whole-1)
}

func TestPlacingACallChangesNothing(t *testing.T) {
	p := started(Settings{Cap: exact.Of(20 * ms)})
	before := *p
	equal(t, "a quarter period early", p.TooEarly(p.Place(15*ms), smooth.Refresh{}), false)
	equal(t, "earlier", p.TooEarly(p.Place(15*ms-1), smooth.Refresh{}), true)
	equal(t, "before the last frame", p.TooEarly(p.Place(-ms), smooth.Refresh{}), false)
	equal(t, "the pacer", *p, before)
}

// call is a host that comes back at now and begins a frame.
func call(p *Pacer, now time.Duration, lastRhythm time.Duration) {
	p.Hear(now, Wait{}, float64(lastRhythm))
	begin(p, now)
}

func TestFallbackCapIsTheBestKnownRate(t *testing.T) {
	for _, c := range []struct{ found, hint, want time.Duration }{
		{7 * ms, 10 * ms, 7 * ms}, {0, 10 * ms, 10 * ms}, {0, 0, sixty.Whole}, {100 * ms, 0, 20 * ms}, {0, time.Second, sixty.Whole},
	} {
		p := started(Settings{VSync: true, MayFallBack: true, Hint: c.hint})
		for i := range time.Duration(callsToEngage) {
			equal(t, "Capped", p.Capped(), false)
			call(p, (i+1)*100*us, c.found)
		}
		equal(t, "the cap", p.Period().Whole, c.want)
	}
}

func TestHostThatSleepsUntilDueKeepsTheFallbackCap(t *testing.T) {
	p := started(Settings{VSync: true, MayFallBack: true})
	for i := range time.Duration(callsToEngage) {
		call(p, (i+1)*100*us, 0)
	}
	for range 100 {
		call(p, p.Due()+ms, 0)
		equal(t, "Capped", p.Capped(), true)
	}
	for range callsToRelease {
		call(p, p.LastFrame()+25*ms, 0)
	}
	equal(t, "Capped once it blocks", p.Capped(), false)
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

func TestDisplayIsHeardFromTheLastFrameAndNotBackward(t *testing.T) {
	p := started(Settings{})
	begin(p, time.Second)
	p.Configure(Settings{VSync: true})
	interval, _ := p.Hear(time.Second+10*ms, Wait{}, 0)
	equal(t, "the first interval", interval, 10*ms)
	begin(p, time.Second+15*ms)
	p.Configure(Settings{VSync: true, Paused: true})
	interval, _ = p.Hear(time.Second+30*ms, Wait{}, 0)
	equal(t, "one across a change of settings", interval, 20*ms)
	_, heard := p.Hear(0, Wait{}, 0)
	equal(t, "heard after the clock went back", heard, false)
}

func TestOnlyAHintOfAFastDisplayExcusesQuickFrames(t *testing.T) {
	for _, c := range []struct {
		hint, interval time.Duration
		capped         bool
	}{{1300 * us, 1300 * us, false}, {1300 * us, 500 * us, true}, {0, 1300 * us, true}, {2050 * us, 1880 * us, true}, {500 * us, 500 * us, true}} {
		p := started(Settings{VSync: true, MayFallBack: true, Hint: c.hint})
		for i := range time.Duration(callsToEngage) {
			p.Hear((i+1)*c.interval, Wait{}, 0)
			p.schedule.restart((i+1)*c.interval + 1)
		}
		equal(t, fmt.Sprint("Capped for ", c), p.Capped(), c.capped)
	}
}

func TestOneSlowFrameDoesNotLiftTheFallbackCap(t *testing.T) {
	p := started(Settings{VSync: true, MayFallBack: true})
	for i := range time.Duration(callsToEngage) {
		call(p, (i+1)*100*us, 0)
	}
	call(p, p.LastFrame()+25*ms, 0)
	equal(t, "Capped", p.Capped(), true)
}

func TestWaitIsCountedAsBeforeOrInWholeRefreshes(t *testing.T) {
	for truth, want := range map[time.Duration]time.Duration{6 * ms: 5 * ms, 16 * ms: 15 * ms, 10 * ms: 10 * ms} {
		equal(t, fmt.Sprint("the count of ", truth), recount(5*ms, truth, float64(10*ms)), want)
	}
}

func TestFramesHaveTheDisplaysPeriodUnlessTheCapBreaksIt(t *testing.T) {
	refresh := smooth.Refresh{Period: float64(10 * ms), Grip: smooth.Locked}
	for _, byNext := range []bool{false, true} {
		for limit, want := range map[time.Duration]time.Duration{20010 * us: 20 * ms, 7 * ms: 10 * ms, 16 * ms: 16 * ms, 23 * ms: 23 * ms} {
			p := started(Settings{VSync: true, Cap: exact.Of(limit)})
			frames := p.FollowDisplay(Wait{ByNext: byNext}, refresh, 0)
			equal(t, fmt.Sprint("period under a cap of ", limit), time.Duration(frames.Period), want)
		}
	}
}

func TestNextWakesOnARefreshOnlyForALockedDisplayFasterThanTheCap(t *testing.T) {
	for _, c := range []struct {
		limit time.Duration
		grip  smooth.Grip
		shift time.Duration
	}{{23 * ms, smooth.Locked, 625*us - 3*ms}, {23 * ms, smooth.Following, 0}, {7 * ms, smooth.Locked, 0}} {
		p := started(Settings{VSync: true, Cap: exact.Of(c.limit)})
		p.FollowDisplay(Wait{ByNext: true}, smooth.Refresh{Period: float64(10 * ms), Grip: c.grip}, 0)
		equal(t, fmt.Sprint("shift for ", c), p.display.shift, c.shift)
	}
}

func TestCapBendsFurtherOnlyTowardASlowerLockedDisplay(t *testing.T) {
	for _, c := range []struct {
		period time.Duration
		grip   smooth.Grip
		bend   time.Duration
	}{{10040 * us, smooth.Locked, 100 * us}, {10040 * us, smooth.Following, 30 * us}, {10 * ms, smooth.Locked, 30 * us}} {
		p := started(Settings{VSync: true, Cap: exact.Of(20 * ms)})
		p.display.aligner = aligner{aligned: true, frames: settleFrames, target: 10 * ms}
		p.FollowDisplay(Wait{ByNext: true}, smooth.Refresh{Period: float64(c.period), Grip: c.grip}, 0)
		equal(t, fmt.Sprint("Due for ", c), p.Due(), 20*ms+c.bend)
	}
}

func TestFallbackCapEndsWithTheSettingsThatAllowedIt(t *testing.T) {
	for _, c := range []struct {
		settings Settings
		capped   bool
	}{{Settings{VSync: true, MayFallBack: true, Paused: true}, true}, {Settings{VSync: true}, false}, {Settings{MayFallBack: true}, false}} {
		p := started(Settings{VSync: true, MayFallBack: true})
		for i := range time.Duration(callsToEngage) {
			call(p, (i+1)*100*us, 0)
		}
		p.Configure(c.settings)
		equal(t, fmt.Sprint("Capped under ", c.settings), p.Capped(), c.capped)
	}
}

func TestPausedNextDoesNotAddUpItsOversleepUnderVSync(t *testing.T) {
	p := started(Settings{VSync: true, Paused: true})
	p.Begin(p.Place(pausedPeriod+ms), Wait{ByNext: true, Late: ms}, smooth.Refresh{})
	equal(t, "Due", p.Due(), 2*pausedPeriod)
}

func TestSlowRhythmIsThePlanOfALoopWithNoCap(t *testing.T) {
	slow := smooth.Refresh{Period: float64(50 * ms), Grip: smooth.Locked}
	p := started(Settings{VSync: true})
	equal(t, "after one refresh", p.Overran(0, 50*ms, 10*ms, slow), false)
	equal(t, "after two", p.Overran(0, 100*ms, 10*ms, slow), true)
}
