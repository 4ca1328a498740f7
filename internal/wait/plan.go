package wait

import (
	"time"

	"github.com/gameloop-go/gameloop/internal/exact"
)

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
	procs, sleepers int // the Ps, and the precise sleepers, this one included
	activity        activity
	queued          bool // other goroutines were waiting for a P at the last wake-up
	contended       bool // other processes fill the CPUs
	canHold         bool // the kernel has a sleep that is on time

	lead, margin margin
	sidestep     time.Duration
}

// A plan parks until holdFrom, sleeps in the kernel until spinFrom, and spins
// until end. For a quiet 10 ms those may be 9.7, 9.9 and 10 ms from now.
type plan struct {
	holdFrom, spinFrom, end time.Duration

	spin      Spin // what is left of the request's
	couldSpin bool // it does, unless other processes prevent it
}

// choose decides how to sleep. It reads no clock and changes nothing.
func choose(r Request, c conditions) plan {
	p := plan{spin: r.Spin, end: exact.AddClamped(r.Deadline, min(c.sidestep, r.Leeway))}
	idle := c.activity.idlePs(c.procs)
	if c.queued {
		idle = 0 // A container can have more Ps than CPUs.
	}
	if !c.canHold {
		p.spin.lead, p.spin.keepP = nil, false
	}
	// The last stages take a P, so each sleeper in them must leave one for other work.
	if p.spin.keepP {
		idle = c.procs
	}
	p.couldSpin = r.Spin != NoSpin && c.sleepers < idle
	if !p.couldSpin || c.contended && !p.spin.keepP {
		p.spin = NoSpin
	}

	length := p.end - c.now
	p.spinFrom = p.end - c.margin.before(length, p.spin.spin)
	p.holdFrom = p.spinFrom - c.lead.before(length, p.spin.lead)
	if p.spin.keepP {
		p.holdFrom = c.now
	}
	return p
}
