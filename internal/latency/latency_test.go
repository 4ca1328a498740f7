package latency

import (
	"testing"
	"time"
)

const (
	ms     = time.Millisecond
	period = 16 * ms
)

// A host gives an estimator frames of 2 ms that make their refresh, unless a test changes one.
type host struct {
	Estimator
	lead  time.Duration
	doubt Doubt
}

func (h *host) run(frames int, change func(*Frame)) (checks int) {
	for range frames {
		f := Frame{Period: period, Interval: period, Worked: 2 * ms, Spare: h.lead - 2*ms, Presented: true, Delayed: h.lead > 0 && h.lead < period}
		if change != nil {
			change(&f)
		}
		if h.lead, h.doubt = h.Learn(f); h.doubt == Checking {
			checks++
		}
	}
	return checks
}

func settled() *host {
	h := new(host)
	h.run(100, nil)
	return h
}

func TestTheLeadSettlesAtTheWorkAndTheLeastMargin(t *testing.T) {
	h := settled()
	if want := 2200*time.Microsecond + leastMargin; h.lead != want {
		t.Errorf("the lead is %v, not %v", h.lead, want)
	}
	if checks := h.run(1000, nil); checks != 5 {
		t.Errorf("in 16 s, %d frames had no delay", checks)
	}
}

func lateAndEarly() func(*Frame) {
	off := -4 * ms
	return func(f *Frame) {
		off = -off
		f.Interval += off
	}
}

func TestWhatMakesTheMarginGrow(t *testing.T) {
	miss := func(f *Frame) { f.Missed, f.Interval = true, 2*period }
	for name, c := range map[string]struct {
		frames      int
		change      func(*Frame)
		least, most time.Duration
	}{
		"a lone miss":                {1, miss, leastMargin + 1, leastMargin * 9 / 8},
		"misses in a row":            {3, miss, leastMargin * 3 / 2, 2 * leastMargin},
		"a miss by the game's work":  {3, func(f *Frame) { miss(f); f.Spare = 0 }, leastMargin, leastMargin},
		"a host that falls behind":   {30, func(f *Frame) { f.Interval += ms / 10 }, leastMargin * 3 / 2, period},
		"misses with time to spare":  {3, func(f *Frame) { miss(f); f.Spare = 4 * ms }, 5 * ms, 6 * ms},
		"a late return, made up for": {2, lateAndEarly(), leastMargin, leastMargin},
		"a period that is unsure":    {30, func(f *Frame) { f.Unsure = ms / 10 }, leastMargin, leastMargin},
		"a host that is once behind": {1, func(f *Frame) { f.Interval += ms / 2 }, leastMargin, leastMargin},
	} {
		h := settled()
		if h.run(c.frames, c.change); h.margin.size < c.least || h.margin.size > c.most {
			t.Errorf("after %s, the margin is %v", name, h.margin.size)
		}
	}
}

func TestWhenThereIsNoDelay(t *testing.T) {
	for name, c := range map[string]struct {
		frames int
		change func(*Frame)
		want   Doubt
	}{
		"no BeginWait":   {1, func(f *Frame) { f.Presented = false }, NoBeginWait},
		"a hidden swap":  {mostBlind, func(f *Frame) { f.Blind = true }, Checking},
		"uneven returns": {1, func(f *Frame) { f.Wobble = period / 8 }, NoRhythm},
		"another period": {1, func(f *Frame) { f.Period /= 2 }, Checking},
		"early returns":  {4, func(f *Frame) { f.Early, f.Delayed = ms, false }, Checking},
	} {
		h := settled()
		if h.run(c.frames, c.change); h.lead != 0 || h.doubt != c.want {
			t.Errorf("after %s, the lead is %v: %q", name, h.lead, h.doubt)
		}
	}
}

func TestMissesFarApartDoNotAddUp(t *testing.T) {
	h := settled()
	for range missesToBlame {
		h.run(1, func(f *Frame) { f.Missed, f.Interval = true, 2*period })
		h.run(loneMiss+1, nil)
	}
	if h.margin.size > leastMargin*9/8 {
		t.Errorf("the margin is %v", h.margin.size)
	}
}

func TestOneEarlyCheckCostsOneMore(t *testing.T) {
	h := settled()
	wasEarly := false
	checks := h.run(200, func(f *Frame) {
		if !h.delayed && !wasEarly {
			f.Interval, wasEarly = period-3*ms, true
		}
	})
	if checks != 2 {
		t.Errorf("%d frames had no delay", checks)
	}
}

func TestAHiddenSwapThatSlipsIsLookedAtAgainAtOnce(t *testing.T) {
	h := settled()
	h.run(10, func(f *Frame) { f.Blind = true })
	checks := h.run(1, func(f *Frame) { f.Interval, f.Delayed = period+2*ms, false })
	checks += h.run(framesToSlip, nil)
	if checks != framesToSlip-1 || h.margin.size < leastMargin*3/2 {
		t.Errorf("after %d checks the margin is %v", checks, h.margin.size)
	}
}
