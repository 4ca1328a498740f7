package gameloop

import (
	"time"

	"github.com/gameloop-go/gameloop/internal/gametime"
	"github.com/gameloop-go/gameloop/internal/meter"
	"github.com/gameloop-go/gameloop/internal/stage"
)

// AdvanceTo begins a frame at now, for hosts that own the outer loop. It never
// blocks. If now is too early for the cap it returns false, and the previous
// frame with its deltas and Dropped zeroed.
func (l *Loop) AdvanceTo(now time.Duration) (frame Frame, ok bool) {
	ok = l.advance(stage.Wake{Now: now}, &frame)
	return frame, ok
}

// advance is the only way that a frame begins.
func (l *Loop) advance(wake stage.Wake, frame *Frame) (began bool) {
	var f stage.Frame
	f.Wake = wake
	s := l.lock()
	spent, began := s.beginFrame(&f)
	last, observers := &s.last, s.observers
	frame.Index, frame.Time, frame.Alpha, frame.Slow, frame.Held = last.index, last.time, last.alpha, last.slow, last.held
	next, pending := s.stepper.Next()
	frame.NextTick = next + pending
	l.unlock()
	if !began {
		return false
	}
	frame.Delta, frame.RealDelta, frame.SmoothDelta, frame.Dropped = f.Delta, spent.Length, f.Smooth, f.Dropped
	frame.Jumped, frame.Sought = f.Jump || f.Sought, f.Sought
	if frame.Index > 0 {
		notify(observers, &f, frame.Index-1, &spent) // Without the lock, as they may call the loop.
	}
	return true
}

// beginFrame passes a frame through the stages, and returns how the one before was spent.
func (s *state) beginFrame(f *stage.Frame) (spent meter.Split, began bool) {
	s.takeSettings()
	s.skipSleep(f.Now)
	s.recall(f)

	// Real time.
	s.display.Hear(f) // also of a call that the cap refuses
	if !s.pacer.Begin(f) {
		return spent, false
	}
	spent, s.stopwatch = s.split(f.Now, f.Elapsed), meter.Stopwatch{}
	s.spendEffects(f)
	kind := s.takeOrders(f)
	gametime.Limit(f)
	s.breakWithPast(f, kind)

	// Game time.
	s.stepper.Settle(f)
	s.gate.TakeBack(f)
	s.cadence.Adjust(f)
	gametime.ApplySpeed(f)
	s.follower.Steer(f)

	// Ticks and alpha.
	s.stepper.Advance(f)
	s.gate.Admit(f)
	s.stepper.Show(f)

	// The next deadline.
	s.follower.Forecast(f)
	s.latency.Learn(f, spent.Length-spent.WaitTime, spent.PresentTime > 0)
	s.pacer.End(f)

	// The meters.
	s.meter.Add(f, spent.Work)
	s.reach.Add(f)
	s.last.replace(f, s.slow.Update(f))
	return spent, true
}

// lastFrame is what is kept of the frame under way.
type lastFrame struct {
	index      int64 // -1 before the first
	time       time.Duration
	alpha      float64
	slow, held bool

	// Why the rest of its ticks are not run.
	halted   bool // by a pause, or the budget
	deferred bool // by a hold
}

func (l *lastFrame) replace(f *stage.Frame, slow bool) {
	l.index, l.time, l.alpha, l.slow, l.held, l.halted, l.deferred = l.index+1, f.Time, f.Alpha, slow, f.Held, false, false
}

// recall writes what the last frame left.
func (s *state) recall(f *stage.Frame) {
	f.Set, f.Plan, f.WasHeld, f.Deferred = &s.inForce, s.pacer.Plan(&s.inForce), s.last.held, s.last.deferred
	_, f.Untaken = s.stepper.Next()
	_, f.OldStep = s.stepper.Progress()
}

// breakWithPast is the only stage that asks what kind of frame this is. One that is not
// ordinary goes on with no time in it.
func (s *state) breakWithPast(f *stage.Frame, kind kind) {
	if kind&seek != 0 {
		s.stepper.SeekTo(s.commands.seekTo, f.Set.Step)
		s.gate = gametime.Gate{}
		f.Span = stage.Span{Smooth: f.Smooth, Behind: f.Behind, Sought: true}
	}
	if kind&(first|resync) != 0 {
		s.display.Restart(f)
		s.pacer.Restart(f.Now)
		s.stepper.Restart(f.Now)
		f.Span = stage.Span{Forgotten: true, Sought: f.Sought}
	}
}
