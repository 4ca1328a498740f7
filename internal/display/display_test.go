package display

import (
	"testing"
	"time"

	"github.com/gameloop-go/gameloop/internal/exact"
	"github.com/gameloop-go/gameloop/internal/smooth"
)

const (
	us = time.Microsecond
	ms = time.Millisecond
)

// A host begins a frame at every call.
type host struct {
	Display
	now time.Duration
}

func newHost(hint time.Duration) *host {
	h := new(host)
	h.Configure(Settings{MayFallBack: true, Hint: exact.Of(hint)})
	return h
}

// call comes back so many times, and returns the last view. The frame is due after due.
func (h *host) call(times int, interval, due time.Duration) (view View) {
	for range times {
		h.Hear(&Call{Now: h.now + interval, LastFrame: h.now, Due: h.now + due, Window: min(due, 2*ms)}, &view)
		h.now += interval
	}
	return view
}

func TestFallbackCapIsTheBestKnownRate(t *testing.T) {
	for _, c := range []struct{ found, hint, want time.Duration }{
		{7 * ms, 10 * ms, 7 * ms}, {0, 10 * ms, 10 * ms}, {0, 0, sixty.Whole}, {100 * ms, 0, 20 * ms}, {0, time.Second, sixty.Whole},
	} {
		if got := likeliestPeriod(c.hint, float64(c.found)).Whole; got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestOnlyAHintOfAFastDisplayExcusesQuickFrames(t *testing.T) {
	for _, c := range []struct {
		hint, interval time.Duration
		capped         bool
	}{{1300 * us, 1300 * us, false}, {1300 * us, 500 * us, true}, {0, 1300 * us, true}, {2050 * us, 1880 * us, true}, {500 * us, 500 * us, true}} {
		h := newHost(c.hint)
		early, last := h.call(callsToEngage-1, c.interval, 0), h.call(1, c.interval, 0)
		if early.Fallback.Whole != 0 || (last.Fallback.Whole != 0) != c.capped {
			t.Errorf("%+v: %+v, then %+v", c, early, last)
		}
	}
}

func TestFallbackCapLastsUntilTheHostBlocksOrTheSettingsChange(t *testing.T) {
	for name, c := range map[string]struct {
		then   func(*host)
		capped bool
	}{
		"sleeping until Due": {func(h *host) { h.call(100, 17*ms, 16*ms) }, true},
		"one slow frame":     {func(h *host) { h.call(1, 25*ms, 16*ms) }, true},
		"blocking":           {func(h *host) { h.call(callsToRelease, 25*ms, 16*ms) }, false},
		"a hint":             {func(h *host) { h.Configure(Settings{MayFallBack: true, Hint: exact.Of(7 * ms)}) }, true},
		"vsync off and on":   {func(h *host) { h.Start(h.now) }, false},
		"a cap that is set":  {func(h *host) { h.Configure(Settings{}) }, false},
	} {
		h := newHost(0)
		h.call(callsToEngage, 100*us, 0)
		if c.then(h); h.fallback.on() != c.capped {
			t.Errorf("%s: capped is %v", name, !c.capped)
		}
	}
}

func TestDisplayIsHeardFromTheLastFrameAndNotBackward(t *testing.T) {
	h := &host{now: time.Second}
	h.Start(h.now)
	if got := h.call(1, 10*ms, 0).Refresh.Period; got != float64(10*ms) {
		t.Errorf("the first interval is %v", got)
	}
	if got := h.call(1, -time.Second, 0).Refresh; got != (smooth.Refresh{}) {
		t.Errorf("after the clock went back: %+v", got)
	}
}
