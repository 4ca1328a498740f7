package wait

import (
	"cmp"
	"runtime"
	"sync/atomic"
	"time"
)

// A Spin says how much may be spent on the last stages of a sleep.
type Spin struct {
	lead *budget // for the kernel sleep, which makes up for a late end to parking
	spin *budget // for spinning, which makes up for a late end to either

	keepP bool // sleep in the kernel from the start, and never park
}

// The settings behind gameloop's precisions.
var (
	NoSpin    = Spin{}
	ShortSpin = Spin{
		lead: &budget{share: 4, first: 250 * time.Microsecond, most: time.Millisecond, tolerate: 200},
		spin: &budget{share: 16, first: shortSpinLimit / 2, most: shortSpinLimit, tolerate: 50},
	}
	LongSpin = Spin{
		lead: &budget{share: 4, first: time.Millisecond, most: 2 * time.Millisecond, tolerate: 1000},
		spin: &budget{share: 4, first: time.Millisecond, most: 2 * time.Millisecond, tolerate: 1000},
	}
	KeepP = Spin{spin: ShortSpin.spin, keepP: true}
)

// usable leaves out the stages that this system lacks.
func (s Spin) usable() Spin {
	if fakeTime {
		return NoSpin
	}
	// WebAssembly has one thread, which spinning would take from the page.
	if runtime.GOARCH == "wasm" {
		s.spin = nil
	}
	return s
}

// A budget bounds a margin. A nil one allows none.
type budget struct {
	share       time.Duration // at most 1/share of the sleep
	first, most time.Duration
	tolerate    time.Duration // one wake-up in this many may overrun the margin
	learned     atomic.Int64  // the last margin, for new sleepers to start from
}

const (
	leastMargin = 10 * time.Microsecond

	// A little more than the learned margin, for 0.1% of a core, keeps the
	// wake-ups at its edge on time.
	padShare = 1000
)

// A margin is how early to end one stage of a sleep. It tracks a quantile of
// that stage's lateness in bounded steps, so no single bad sleep moves it far.
type margin time.Duration

func (m margin) before(sleep time.Duration, b *budget) time.Duration {
	if b == nil {
		return 0
	}
	return min(m.orFirst(b)+min(sleep/padShare, b.most), sleep/b.share)
}

// orFirst starts a new sleeper from what the others have learned.
func (m margin) orFirst(b *budget) time.Duration {
	return cmp.Or(time.Duration(m), time.Duration(b.learned.Load()), b.first)
}

func (m *margin) learn(delay time.Duration, b *budget) {
	if b == nil {
		return
	}
	learned := m.orFirst(b)
	if step := learned / 8; learned < delay && delay <= b.most {
		learned = min(learned+step, b.most)
	} else {
		// A wake-up that no margin within the budget would have saved counts
		// for a smaller one, as it does not pay then.
		learned = max(learned-step/b.tolerate, leastMargin)
	}
	*m = margin(learned)
	b.learned.Store(int64(learned))
}
