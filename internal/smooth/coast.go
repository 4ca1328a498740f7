package smooth

import "math"

// reviewEvery is how often a settled rhythm is judged in full, in frames.
const reviewEvery = 16

// A coast takes ordinary frames cheaply between two reviews of a settled
// rhythm. It keeps the line and the noise up to date, and leaves out what
// changes too slowly to matter: the gains, the payback and the verdicts.
type coast struct {
	ordinary     float64 // the widest miss to take; zero ends the coast
	keep, adjust float64 // of a miss, as offset and into the period
	payback      float64
	frames       int
}

// startCoasting is called after a review that found nothing amiss.
func (r *Rhythm) startCoasting(payback float64) {
	g := &r.grid
	if r.held < young || g.frames < young || g.refreshes != 1 || g.miscounts > 0 || r.noise.strikes > 0 {
		return
	}
	phase, period := g.gains()
	r.coast = coast{ordinary: min(r.noise.widestPull(), g.period/4), keep: 1 - phase, adjust: period, payback: payback}
}

// coastThrough takes an interval if it is an ordinary one, and reports whether it was.
func (r *Rhythm) coastThrough(interval float64) bool {
	c, g := &r.coast, &r.grid
	extra := interval - g.period
	miss := g.offset + extra
	if math.Abs(miss) >= c.ordinary || c.frames == reviewEvery-1 {
		return false
	}
	c.frames++
	g.offset, g.period = miss*c.keep, g.period+miss*c.adjust
	r.noise.blend(miss, 1.0/noiseMemory)
	r.lag = clamp(r.lag+extra-c.payback, -mostLag, mostLag)
	return true
}

// stopCoasting counts in the frames that were coasted through.
func (r *Rhythm) stopCoasting() {
	r.held, r.retraced = r.held+r.coast.frames, r.retraced+r.coast.frames
	r.grid.frames = min(r.grid.frames+float64(r.coast.frames), memory)
	r.coast = coast{}
}
