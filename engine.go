package gameloop

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/gameloop-go/gameloop/internal/gametime"
)

// An Engine is a host that runs the ticks by a clock of its own, as Ebitengine does. Its
// loop paces and measures the frames, and refuses whatever would steer game time: with an
// error, or through [Loop.Err] for a method that returns none.
type Engine struct{ loop *Loop }

// EngineTime says how an engine's time passes. The fields are as in [Config].
type EngineTime struct {
	_ struct{}

	TickRate        Rate
	MaxLag          time.Duration
	Variable, VSync bool
	Stopped         bool // no ticks run
}

// NewEngine returns an engine with a loop of its own.
func NewEngine(config Config) (*Engine, error) {
	loop, err := New(config)
	if err != nil {
		return nil, err
	}
	loop.locked.byEngine = true
	return &Engine{loop}, nil
}

// Loop returns the engine's loop.
func (e *Engine) Loop() *Loop { return e.loop }

// SetTime makes the loop's time pass as the engine's does.
func (e *Engine) SetTime(t EngineTime) error {
	if err := errors.Join(t.TickRate.check("TickRate"), checkMaxLag(t.MaxLag)); err != nil {
		return err
	}
	defer e.loop.unlock()
	e.loop.lock().change(e.loop.clock, func(set *settings) {
		set.tickRate, set.maxLag = t.TickRate.or(sixty), cmp.Or(t.MaxLag, defaultMaxLag)
		set.variable, set.vsync, set.speed = t.Variable, t.VSync, 1
		if t.Stopped {
			set.speed = 0
		}
	})
	return nil
}

// ReportTicks tells the loop how many ticks the engine ran in this frame, and how long they took. Call
// it once in each frame, in place of [Loop.Ticks], from the goroutine that drives the loop.
func (e *Engine) ReportTicks(count int64, took time.Duration) {
	s := e.loop.lock()
	defer e.loop.unlock()
	s.ticksRun += count
	s.demand.noteTicks(count)
	s.stopwatch.CountTicks(count)
	s.tickTime += took
	s.shareTickTime()
	_, pending := s.stepper.Next()
	for range pending { // These stand for the engine's, so they are not dropped.
		s.stepper.Take(new(gametime.Tick))
	}
}

// maySteer is the one place that decides whether a method may change how game time passes.
func (s *state) maySteer(method string) error {
	if !s.byEngine {
		return nil
	}
	s.err = fmt.Errorf(
		"gameloop: %s is refused, as this loop's engine runs the ticks; under Ebitengine, use ebitenloop.Run", method)
	return s.err
}

// steer carries out a request that changes how game time passes, for the method of that name.
func (l *Loop) steer(method string, request func(*state) error) error {
	s := l.lock()
	defer l.unlock()
	if err := s.maySteer(method); err != nil {
		return err
	}
	if s.settings.onDemand {
		defer s.rouse()
	}
	return request(s)
}
