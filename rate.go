package gameloop

import (
	"errors"
	"fmt"
	"math"
	"math/bits"
	"time"

	"github.com/gameloop-go/gameloop/internal/exact"
	"github.com/gameloop-go/gameloop/internal/gametime"
)

// A Rate is an exact number of events a second. Equal rates compare equal
// with ==, however they were made. The zero Rate means "the default".
//
// A loop accepts rates from one an hour to 1 MHz. The constructors never fail:
// a bad value is reported by the [New] or the setter that it is given to.
type Rate struct {
	count, seconds int64 // in lowest terms
}

// Unlimited is the frame rate of a loop that does not wait between frames.
var Unlimited = unlimited

var (
	unlimited = Rate{1, 0}
	notARate  = Rate{-1, 0}
	sixty     = Rate{60, 1}
)

const (
	billion       = int64(time.Second)
	longestPeriod = time.Hour
	highestHz     = 1_000_000
)

var errRateRange = errors.New("must be between one an hour and 1 MHz")

// Hz returns a rate of perSecond, read as the decimal written, to nine places:
// Hz(59.94) is exactly 5994/100.
func Hz(perSecond float64) Rate {
	scaled := math.Round(perSecond * float64(billion))
	if !(math.Abs(scaled) < math.MaxInt64/2) {
		return notARate
	}
	return Ratio(int64(scaled), billion)
}

// Ratio returns a rate of count events in so many seconds, such as
// Ratio(60000, 1001).
func Ratio(count, seconds int64) Rate {
	if seconds <= 0 || count == math.MinInt64 {
		return notARate
	}
	divisor, rest := seconds, max(count, -count)
	for rest != 0 {
		divisor, rest = rest, divisor%rest
	}
	return Rate{count / divisor, seconds / divisor}
}

// Every returns a rate of one event in each period.
func Every(period time.Duration) Rate { return Ratio(billion, int64(period)) }

// Hz returns the events a second: +Inf for [Unlimited], 0 for the zero Rate.
func (r Rate) Hz() float64 {
	switch r {
	case Rate{}:
		return 0
	case notARate:
		return math.NaN()
	}
	return float64(r.count) / float64(r.seconds)
}

// Period returns the time between events, rounded down to the nanosecond like
// time.Second/60. It is zero for [Unlimited] and the zero Rate.
func (r Rate) Period() time.Duration { return r.period().Whole }

// Tick returns the tick that a loop which has always run at r yields as number
// index, with From and To zero. Use it to run ticks again, as rollback does. For an
// index below zero, or a rate that no loop accepts, only Index is set.
func (r Rate) Tick(index int64) Tick {
	r = r.or(sixty)
	if index < 0 || !r.inRange() {
		return Tick{Index: index}
	}
	step := r.period()
	start, end := gametime.Start(step, index), gametime.Start(step, min(index, math.MaxInt64-1)+1)
	return Tick{Index: index, Delta: step.Whole, Time: end.Whole, Carry: max(end.Whole-start.Whole-step.Whole, 0)}
}

// period rounds its last binary place up, so that 60 x 1/60 s is a whole second.
func (r Rate) period() exact.Duration {
	if r.count <= 0 {
		return exact.Duration{}
	}
	count := uint64(r.count)
	hi, lo := bits.Mul64(uint64(r.seconds), uint64(billion))
	if hi >= count {
		return exact.Of(exact.Longest)
	}
	ns, rest := bits.Div64(hi, lo, count)
	frac, rest := bits.Div64(rest, 0, count)
	return exact.Duration{Whole: time.Duration(min(ns, math.MaxInt64)), Fraction: frac + min(rest, 1)}
}

func (r Rate) inRange() bool {
	p := r.period()
	return p.Whole >= time.Second/highestHz && !exact.Of(longestPeriod).Less(p)
}

func (r Rate) or(fallback Rate) Rate {
	if r == (Rate{}) {
		return fallback
	}
	return r
}

// check accepts the zero Rate and any finite rate in range.
func (r Rate) check(field string) error {
	if r == (Rate{}) || r.inRange() {
		return nil
	}
	return fmt.Errorf("gameloop: %s %w, not %v", field, errRateRange, r)
}

func checkFrameRate(r Rate) error {
	if r == unlimited {
		return nil
	}
	return r.check("FrameRate")
}
