package netcode

import (
	"cmp"
	"time"

	"github.com/gameloop-go/gameloop/internal/estimate"
)

const (
	defaultCushion = 40 * time.Millisecond
	widestCushion  = time.Second

	// When ticks last longer than usualPeriod, the repeat of a lost input and the news of trouble both come
	// later. The default cushion is then cushionTicks, and the least wait grows by slowTickWait of the difference.
	// At 20 TPS that saves a fifth to a third of the late inputs.
	usualPeriod  = time.Second / 60
	cushionTicks = 2.2
	slowTickWait = 1.5

	// Inputs wait at least this share of the cushion that was asked for, for the first spike on a quiet link.
	leastOfCushion = 0.28

	// With the default cushion, the wait covers the worst input of all but this share of
	// reports. It shrinks as the cushion grows.
	uncoveredShare = 0.004

	// The wait shrinks by at most 0.5% of the time passed, which nobody feels. A lead
	// gained in a surge goes faster: 100 ms of it in 2.4 s.
	shrinkRate, giveUpRate = 200, 24

	// A silence counts as delay once it has lasted for this many gaps between reports.
	overdueGaps = 2

	// Two clocks may drift apart by 250 ppm, which tells after minutes with no measurement.
	driftRate = 4000

	// oldestEcho is the longest round trip that is believed.
	oldestEcho = 30 * time.Second

	// A delay that is off by more than the round trip and this comes from a server with a new clock.
	newClockBeyond = 100 * time.Millisecond
)

// A lead follows the network alone, whatever the server's loop does. It says which time on the
// server's clock an input that is sent now should be for.
type lead struct {
	cushion time.Duration // as asked for, or zero

	up         delays // of inputs: the server's clock at arrival, less ours at sending
	down       delays // of reports, the other way round
	trips      estimate.Window
	measuredAt time.Duration
	wait       time.Duration // that inputs should have at the server

	gained, gainedOver time.Duration // the lead left from the last surge, and the level that it is over
}

func newLead(cushion time.Duration) lead {
	return lead{cushion: cushion, up: newDelays(), down: newDelays(), trips: estimate.NewWindow(levelSamples, levelMemory)}
}

func (l *lead) roundTrip() time.Duration { return l.trips.Quantile(0.5) }

func (l *lead) forget() {
	l.up.forget()
	l.down.forget()
	l.gained = 0
}

// measure takes a report, which may be the first to echo its stamp.
func (l *lead) measure(now time.Duration, r *Report, newEcho bool) {
	if newEcho && now-r.Sent < oldestEcho {
		sample, trip := r.Arrived-r.Sent, max(now-r.Sent-(r.Time-r.Arrived), 0)
		if off := sample - l.up.level; l.up.known() && off.Abs() > max(trip, l.trips.Quantile(1))+newClockBeyond {
			l.forget()
		}
		l.up.add(now, sample, max(r.ExtraDelay, 0))
		l.trips.Add(now, trip)
		l.measuredAt = now
	}
	l.down.add(now, now-r.Time, 0)
}

// pass lets time pass, in which ticks come a period apart.
func (l *lead) pass(d, period time.Duration) {
	l.wait = max(l.neededWait(period), l.wait-d/shrinkRate)
	l.gained = max(l.gained-d/giveUpRate, 0)
}

// neededWait returns how long a usual input should wait at the server.
func (l *lead) neededWait(period time.Duration) time.Duration {
	most := cmp.Or(l.cushion, defaultCushion)
	least, share := time.Duration(leastOfCushion*float64(most)), min(uncoveredShare*float64(defaultCushion)/float64(most), 0.5)
	// A report is of the newest input, which is seldom a slow one, so the level is a little low. Without
	// this margin, a lossy link has sixteen times the late inputs.
	margin := least / 4
	if l.cushion == 0 && period > usualPeriod {
		most = min(max(most, time.Duration(cushionTicks*float64(period))), widestCushion)
		least += time.Duration(slowTickWait * float64(period-usualPeriod))
	}
	return min(max(l.up.tail(share)+margin, least), most+min(l.up.spread/2, most/16))
}

// calm returns the server's clock less ours, for which to send input when there is no trouble.
func (l *lead) calm(now time.Duration) time.Duration {
	return l.up.level + l.wait + (now-l.measuredAt)/driftRate
}

// offset is calm, or more in a surge. A report is so long overdue, and the loop has the offset present.
func (l *lead) offset(now, overdue, present time.Duration) time.Duration {
	offset := l.calm(now)

	// A packet that would have been late may be the first of many. The way down tells
	// of that half a round trip sooner than the way up, and a silence sooner still. On 5G
	// that saves one late input in fourteen.
	if surge := max(l.up.surge(), l.down.surge(), overdue); surge > l.wait {
		offset = max(offset, l.up.anchor+min(surge+l.wait, mostShift))
	}

	// Trouble tends to come back, so a lead gained in it is given up slowly, which saves one late input
	// in forty. What the level has since risen by is no longer extra.
	l.gained, l.gainedOver = l.gained-max(l.up.anchor-l.gainedOver, 0), l.up.anchor
	if l.up.surge() > l.wait {
		l.gained = min(present, offset) - l.up.anchor
	}
	if l.gained > l.wait {
		return max(offset, l.up.anchor+l.gained)
	}
	return offset
}
