package wait

import (
	"cmp"
	"runtime"
	"sync/atomic"
	"time"
)

// A Spin is a budget for the last stages of a sleep.
type Spin struct {
	lead     time.Duration // of the short kernel sleep
	share    time.Duration // spin for at most 1/share of the sleep; zero: never
	most     time.Duration
	tolerate time.Duration // one wake-up in this many may come after the deadline
	shared   *atomic.Int64 // the last margin learned, for new sleepers to start from
}

// The budgets behind gameloop's three precisions.
var (
	NoSpin    = Spin{}
	ShortSpin = Spin{lead: 700 * time.Microsecond, share: 16, most: shortSpinLimit, tolerate: 50, shared: new(atomic.Int64)}
	LongSpin  = Spin{lead: 2 * time.Millisecond, share: 4, most: 2 * time.Millisecond, tolerate: 1000, shared: new(atomic.Int64)}
)

// leadFor leaves most of a sleep parked, when the P is free for others.
func (s Spin) leadFor(sleep time.Duration) time.Duration {
	if !canHold {
		return 0
	}
	return min(s.lead, sleep/4)
}

const (
	// WebAssembly has one thread, which spinning would take from the page.
	canSpin = runtime.GOARCH != "wasm"

	leastMargin = 10 * time.Microsecond

	// A little more than the learned margin, for 0.1% of a core, keeps the
	// wake-ups at its edge on time.
	padShare = 1000
)

// A margin is how long before a deadline to wake. It tracks a quantile of the
// wake-up delay in bounded steps, so no single bad sleep moves it far.
type margin time.Duration

func (m *margin) before(sleep time.Duration, spin Spin) time.Duration {
	if spin.share == 0 || !canSpin {
		return 0
	}
	if *m == 0 {
		*m = margin(cmp.Or(time.Duration(spin.shared.Load()), spin.most/2))
	}
	return min(time.Duration(*m)+min(sleep/padShare, spin.most), sleep/spin.share)
}

func (m *margin) learn(delay time.Duration, spin Spin) {
	if spin.share == 0 {
		return
	}
	learned := time.Duration(*m)
	if step := learned / 4; learned < delay && delay <= spin.most {
		learned = min(learned+step, spin.most)
	} else {
		// A wake-up that no margin within the budget would have saved counts
		// for less spinning, as spinning does not pay then.
		learned = max(learned-step/spin.tolerate, leastMargin)
	}
	*m = margin(learned)
	spin.shared.Store(int64(learned))
}
