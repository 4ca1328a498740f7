package smooth

import "math"

const (
	// memory is the most frames that the fit rests on. More would be steadier,
	// but slower to follow a crystal that warms up.
	memory = 1024

	// After this many frames in a row that each took the same several
	// refreshes, that longer interval is taken to be the display's.
	coarsenAfter = 180

	// Each miscount spoils two frames, so when jitter is so wide that more than
	// about one frame in 64 is miscounted, measured deltas do better.
	miscountCost  = 64
	mostMiscounts = 4 * miscountCost
)

// A grid is a least-squares line through the timestamps, kept up to date by an
// alpha-beta filter whose gains shrink as frames accumulate.
type grid struct {
	period float64
	offset float64 // of the last timestamp from the line
	frames float64

	refreshes float64 // in the last interval
	repeats   int     // intervals in a row with that count, if it is several
	miscounts int     // falls by one in each frame
	lost      bool    // the next timestamp sets the phase
}

func (g *grid) rephase() { g.lost = true }

// advance returns how many refreshes an interval spans, and how far its end
// missed the line.
func (g *grid) advance(interval float64, n *noise) (refreshes, miss float64) {
	since := g.offset + interval
	if g.lost {
		g.lost, since = false, max(math.Round(interval/g.period), 1)*g.period
		g.frames = min(g.frames, evidence)
	}
	if refreshes = 1; since < g.period*0.75 || since >= g.period*1.5 {
		refreshes = g.count(since, n)
	}
	return refreshes, g.fit(since, refreshes, n)
}

// fit adds a timestamp that came since after the line's last point.
func (g *grid) fit(since, refreshes float64, n *noise) (miss float64) {
	miss, g.miscounts = since-refreshes*g.period, max(g.miscounts-1, 0)
	if g.frames < memory {
		g.frames++
	}
	phaseGain, periodGain := g.gains()
	pull := n.clip(miss)
	g.offset = miss - pull*phaseGain
	if refreshes > 1 {
		pull /= refreshes
	}
	if g.period += pull * periodGain; g.period < shortestPeriod/2 {
		g.period = shortestPeriod / 2
	}

	if g.repeats++; refreshes != g.refreshes || refreshes < 2 {
		g.refreshes, g.repeats = refreshes, 0
	}
	return miss
}

// gains are the shares of a miss that go to the line's phase and its period.
func (g *grid) gains() (phase, period float64) {
	gain := 2 / (g.frames * (g.frames + 1))
	return gain * (2*g.frames - 1), gain * 3
}

// count leans toward fewer refreshes, as a frame can start long after its
// refresh but never before it.
func (g *grid) count(since float64, n *noise) float64 {
	early := min(g.period/2, max(3*n.deviation(), g.period/4))
	refreshes := math.Floor((since + early) / g.period)
	if refreshes < 1 && g.refreshes > 1 {
		g.miscounts += miscountCost
		return 0 // The last frame was only late, and was counted one too many.
	}
	return max(refreshes, 1)
}

// coarsen follows a move from a 120 Hz monitor to a 60 Hz one, unless the hint
// says that it is the game that has halved its rate.
func (g *grid) coarsen(hint float64) {
	if math.Abs(g.period-hint) < knownTolerance*g.period {
		return
	}
	if longer := g.period * g.refreshes; longer <= longestPeriod {
		g.period, g.refreshes, g.repeats = longer, 1, 0
		g.frames = min(g.frames, coarsenAfter)
	}
}
