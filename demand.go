package gameloop

import (
	"slices"
	"time"

	"github.com/gameloop-go/gameloop/internal/exact"
	"github.com/gameloop-go/gameloop/internal/gametime"
	"github.com/gameloop-go/gameloop/internal/pace"
)

// Never is what [Loop.Due] returns while no frame has been asked for.
const Never = exact.Longest

// mostRequests is how many different times a loop keeps.
const mostRequests = 64

// demand is what a loop needs to run frames only when they are asked for.
type demand struct {
	times      []time.Duration // that were asked for, in order
	awakeUntil time.Duration   // the latest of those that there was no room for
	awakeFrom  time.Duration   // the earliest; zero if there is none

	asked     bool // for a frame now, since the last began
	needsTick bool // none has run since the last request
	whole     bool // the last frame showed its newest tick whole
	toldIdle  bool // the host has heard that the loop idles, since that frame
	waking    bool // the frame that is beginning ends an idle time

	idle, lastIdle time.Duration // in all, and before this frame
	wakeHost       func()        // or nil
}

// SetOnDemand changes [Config].OnDemand, so that a menu can idle and the game not.
func (l *Loop) SetOnDemand(on bool) {
	s := l.lock()
	defer l.unlock()
	s.demand.whole = s.demand.whole && s.settings.onDemand // It is not kept up while the setting is off.
	s.change(l.clock, func(set *settings) { set.onDemand = on })
}

// RequestFrame asks a loop that is on demand (see [Config].OnDemand) for a frame once the given time
// has passed. With 0, the frame comes as soon as the frame cap allows. To animate, ask in every frame
// or in every tick. Any goroutine may call it.
//
// The frame that wakes the loop runs one tick, and the idle time before it is not game time. The loop
// idles again once a tick has run with no new request, and has been drawn with an Alpha of 1.
// Hit-stop, slow motion, a song and a match keep the loop awake by themselves.
//
// No request is lost. A loop remembers 64 future times. If it is asked for more, it stays awake
// through the later ones.
func (l *Loop) RequestFrame(after time.Duration) {
	now := l.clock.Now()
	s := l.lock()
	defer l.unlock()
	if after <= 0 {
		s.demand.asked = true
	} else {
		s.demand.add(now, min(exact.AddClamped(now, after), Never-1))
	}
	if s.settings.onDemand {
		s.rouse()
	}
}

func (d *demand) add(now, at time.Duration) {
	d.take(now)
	if i, found := slices.BinarySearch(d.times, at); !found {
		d.times = slices.Insert(slices.Grow(d.times, mostRequests+1-len(d.times)), i, at)
	}
	if len(d.times) > mostRequests {
		last := d.times[mostRequests]
		if d.times, d.awakeUntil = d.times[:mostRequests], max(d.awakeUntil, last); d.awakeFrom == 0 || last < d.awakeFrom {
			d.awakeFrom = last
		}
	}
}

// take turns the requests whose time has come into one for now.
func (d *demand) take(now time.Duration) {
	d.asked = d.asked || d.next() <= now
	past, _ := slices.BinarySearch(d.times, now+1)
	if d.times = slices.Delete(d.times, 0, past); now >= d.awakeUntil {
		d.awakeFrom = 0
	}
}

// next returns the earliest time that is asked for.
func (d *demand) next() time.Duration {
	next := Never
	if len(d.times) > 0 {
		next = d.times[0]
	}
	if d.awakeFrom != 0 {
		next = min(next, d.awakeFrom)
	}
	return next
}

// isBusy reports whether something other than a request needs frames.
func (s *state) isBusy() bool {
	owed, _ := s.stepper.Owed()
	return s.commands.first || s.commands.seek || s.commands.resumed || s.commands.tickNow || s.commands.steps > 0 ||
		owed > 0 && s.canTick() || s.steering != nil && (s.steering.counting() || s.steering.leader != nil)
}

// canTick goes by the settings that the next frame will have.
func (s *state) canTick() bool {
	next, _ := s.stepper.Next()
	return !s.settings.paused && s.settings.gameSpeed() > 0 && next < s.stepper.HoldBefore
}

// isWanted reports whether another frame should move the game on. A request's tick waits out a pause or a hold.
func (s *state) isWanted() bool {
	return s.demand.asked || s.demand.needsTick && s.canTick() || s.isBusy()
}

// isResting reports whether only a request would bring another frame.
func (s *state) isResting() bool { return s.settings.onDemand && s.demand.whole && !s.isWanted() }

// dueOnDemand puts off the pacer's deadline while the loop idles, and notes that the host will hear of that.
func (s *state) dueOnDemand(byPacer time.Duration) (due time.Duration, idles bool) {
	if !s.requested || !s.isResting() || s.demand.next() <= byPacer {
		return byPacer, false
	}
	s.demand.toldIdle, s.demand.waking = true, true
	return s.demand.next(), true
}

// endIdling takes the time that the loop has idled off its clock. It returns false if no frame is asked for yet.
func (s *state) endIdling(wake pace.Wake) (goesOn bool) {
	d := &s.demand
	if due, idles := s.dueOnDemand(s.pacer.Due()); idles && !wake.ByNext && due > wake.Now {
		return false
	}
	d.lastIdle = 0
	if !d.waking {
		return true
	}
	elapsed := exact.SubClamped(wake.Now, s.pacer.LastFrame())
	kept := max(s.pacing.Cap.Whole, s.inForce.Step.Whole)
	if spent := s.stopwatch.Split(wake.Now, elapsed, 0); spent.WaitTime > 0 {
		kept = max(kept, elapsed-spent.WaitTime)
	}
	// A frame that comes about on time is an ordinary one.
	if d.waking = elapsed > kept+kept/4; d.waking {
		d.lastIdle, d.idle = elapsed-kept, exact.AddClamped(d.idle, elapsed-kept)
		s.stopwatch.Skip(d.lastIdle)
		s.pacer.Skip(d.lastIdle)
		s.pacer.Restart(s.pacer.LastFrame()) // The display's rhythm is lost.
	}
	return true
}

// orderOnDemand makes the frame that wakes run one tick, and the last before idling stand still.
func (s *state) orderOnDemand(beat *pace.Beat, orders *gametime.Orders) {
	d := &s.demand
	d.take(beat.Now)
	isWanted := s.isWanted() || orders.Seek || orders.OneTick || orders.Resumed
	if d.waking && !orders.Seek && !s.inForce.Paused && s.inForce.Speed > 0 {
		orders.OneTick = true
	}
	orders.Still = d.waking || !isWanted
	d.needsTick = d.needsTick || d.asked || orders.Seek
	d.toldIdle, d.waking, d.asked = false, false, false
}

// noteTicks takes the ticks of a frame.
func (d *demand) noteTicks(count int64) { d.needsTick = d.needsTick && count == 0 }
