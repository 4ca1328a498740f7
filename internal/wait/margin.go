package wait

import (
	"runtime"
	"time"
)

// A Spin is a budget for spinning at the end of a sleep.
type Spin struct {
	share    time.Duration // at most 1/share of the sleep; zero: never spin
	most     time.Duration
	tolerate time.Duration // one wake-up in this many may come after the deadline
}

// The budgets behind gameloop's three precisions.
var (
	NoSpin    = Spin{}
	ShortSpin = Spin{share: 40, most: 500 * time.Microsecond * coarseness, tolerate: 32}
	LongSpin  = Spin{share: 4, most: 2 * time.Millisecond, tolerate: 512}
)

const (
	// WebAssembly has one thread, which spinning would take from the page.
	canSpin = runtime.GOARCH != "wasm"

	firstMargin = 100 * time.Microsecond * coarseness
	leastMargin = 5 * time.Microsecond

	// A wake-up this late was queued behind other work, and sleeping is
	// treated as crowded for the next crowdedSleeps.
	crowdedDelay  = 2 * time.Millisecond
	crowdedSleeps = 128
)

// A margin learns how long before a deadline to wake. It tracks a quantile of
// the wake-up delay in bounded steps, so no single bad sleep moves it far.
type margin struct {
	learned time.Duration
	crowd   int
}

func (m *margin) before(sleep time.Duration, spin Spin) time.Duration {
	if spin.share == 0 || !canSpin {
		return 0
	}
	if m.learned == 0 {
		m.learned = firstMargin
	}
	return min(m.learned, sleep/spin.share)
}

func (m *margin) crowded() bool { return m.crowd > 0 }

func (m *margin) learn(delay time.Duration, spin Spin) {
	if m.crowd = max(m.crowd-1, 0); delay > crowdedDelay {
		m.crowd = crowdedSleeps
	}
	step := m.learned / 8
	switch {
	case spin.share == 0:
	case delay <= m.learned || delay > spin.most:
		// No margin within the budget would have saved that wake-up, so
		// spinning does not pay for it.
		m.learned = max(m.learned-step/spin.tolerate, leastMargin)
	default:
		m.learned = min(m.learned+step, spin.most)
	}
}
