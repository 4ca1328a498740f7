package wait

import (
	"time"

	"github.com/gameloop-go/gameloop/internal/exact"
)

// With more than this many precise sleepers for each P, their last stages would
// delay each other by more than they gain, so all simply park.
const sleepersPerP = 2

// A Request describes one sleep.
type Request struct {
	Deadline time.Duration
	Spin     Spin

	// Leeway is how much later a deadline that recurs may be met, to keep it off
	// the kernel's tick.
	Leeway time.Duration
}

// conditions are all that the choice of a plan depends on.
type conditions struct {
	now             time.Duration
	procs, sleepers int  // the Ps, and the precise sleepers, this one included
	crowded         bool // busy goroutines fill the Ps
	contended       bool // other processes fill the CPUs
	anotherKeepsP   bool

	lead, margin margin
	sidestep     time.Duration
}

// A plan parks until holdFrom, sleeps in the kernel until spinFrom, and spins
// until end. For a quiet 10 ms those may be 9.7, 9.9 and 10 ms from now.
type plan struct {
	holdFrom, spinFrom, end time.Duration

	spin            Spin // what is left of the request's
	keepP           bool
	showsContention bool // a late end would be the doing of other processes
}

// choose decides how to sleep. It reads no clock and changes nothing.
func choose(r Request, c conditions) plan {
	p := plan{spin: r.Spin, end: exact.AddClamped(r.Deadline, min(c.sidestep, r.Leeway))}
	if c.sleepers > sleepersPerP*c.procs {
		p.spin = NoSpin
	}
	holds := p.spin.lead != nil
	p.keepP = holds && c.crowded && c.procs > 1 && !c.anotherKeepsP
	p.showsContention = holds && !c.crowded
	if p.showsContention && c.contended {
		p.spin = NoSpin
	}

	length := p.end - c.now
	p.spinFrom = p.end - c.margin.before(length, p.spin.spin)
	p.holdFrom = p.spinFrom - c.lead.before(length, p.spin.lead)
	if p.keepP {
		p.holdFrom = p.spinFrom - crowdedLead
	}
	return p
}
