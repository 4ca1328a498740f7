package simulation

import (
	"errors"
	"flag"
	"maps"
	"os"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/looptest"
)

const ms = time.Millisecond

func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "300")); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func pick[T any](t *rapid.T, name string, choices ...T) T {
	return rapid.SampledFrom(choices).Draw(t, name)
}

// A feature is something that a script starts, calls for a while, and then ends or forgets.
type feature struct {
	party string // its name to the loop, if it steers
	frame func(gameloop.Frame) error
	tick  func(gameloop.Tick) error
	end   func()
}

// A player is the machine whose loop is under test.
type player struct {
	t       *rapid.T
	network looptest.Network
	machine *looptest.Machine
	loop    *gameloop.Loop

	refresh  time.Duration // of the display, or zero
	features map[string]*feature
	inTick   func() // is called once, in the next tick
	world    *world
	witness  witness
}

func newPlayer(t *rapid.T) *player {
	p := &player{t: t, features: map[string]*feature{}}
	p.machine = must(p.network.NewMachine(looptest.MachineConfig{}))
	p.loop = must(gameloop.New(gameloop.Config{Clock: p.machine}))
	p.world, p.witness = newWorld(), witness{forgotten: map[string]time.Duration{}}
	return p
}

func (p *player) check(err error) {
	if err != nil {
		p.t.Fatalf("at %v: %v", p.network.Now(), err)
	}
}

func (p *player) play(d time.Duration) {
	for end := p.network.Now() + d; p.network.Now() < end; {
		if p.loop.Due() > p.loop.Now()+time.Second { // It idles, so the player does something.
			p.network.Run(700 * ms)
			p.loop.RequestFrame(0)
		}
		frame, err := p.loop.Next(p.t.Context())
		p.check(err)
		p.witness.beginFrame(p, frame)
		p.call(func(f *feature) error { return ifSet(f.frame, frame) })
		for tick := range p.loop.Ticks() {
			p.runTick(tick)
		}
		p.witness.endFrame(p, frame)
		p.present()
	}
}

func (p *player) runTick(tick gameloop.Tick) {
	p.witness.tick(p, tick)
	p.call(func(f *feature) error { return ifSet(f.tick, tick) })
	p.world.Update(tick, inputOf(tick))
	if act := p.inTick; act != nil {
		p.inTick = nil
		act()
	}
}

func ifSet[T any](call func(T) error, with T) error {
	if call == nil {
		return nil
	}
	return call(with)
}

// call calls each feature. One that fails is neither called nor ended, so it has to let go by itself.
func (p *player) call(each func(*feature) error) {
	for _, name := range slices.Sorted(maps.Keys(p.features)) {
		if err := each(p.features[name]); err != nil {
			p.t.Logf("%s failed: %v", name, err)
			delete(p.features, name)
		}
	}
}

func (p *player) present() {
	p.network.Run(2 * ms)
	p.loop.BeginWait()
	if p.refresh > 0 {
		p.network.Run(p.refresh - p.network.Now()%p.refresh)
	}
}

func (p *player) end(name string) {
	if f := p.features[name]; f != nil {
		delete(p.features, name)
		f.end()
	}
}

func TestEveryFeatureHoldsBesideEveryOther(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := newPlayer(t)
		names := slices.Sorted(maps.Keys(actions))
		for range rapid.IntRange(5, 40).Draw(t, "steps") {
			act := actions[pick(t, "action", names...)]
			if rapid.IntRange(0, 3).Draw(t, "in a tick") == 0 {
				p.inTick = func() { act(p) }
			} else {
				act(p)
			}
			p.play(pick(t, "then", 0, 20*ms, 100*ms, 400*ms, 1500*ms))
		}
		p.finish()
	})
}

// finish ends everything, after which the loop must run as a new one does.
func (p *player) finish() {
	p.inTick = nil
	for _, name := range slices.Sorted(maps.Keys(p.features)) {
		p.end(name)
	}
	p.loop.SetOnDemand(false)
	p.loop.Resume()
	p.loop.ReleaseHold()
	p.check(p.loop.SetSpeed(1))
	p.play(2 * time.Second)
	before := p.loop.NextTick()
	p.play(2 * time.Second)
	ticks, want := float64(p.loop.NextTick()-before), 2*p.loop.TickRate().Hz()
	if ticks < 0.96*want || ticks > 1.04*want {
		p.t.Fatalf("afterwards it ran %v ticks, not %v: %+v", ticks, want, p.loop.Stats())
	}
	p.check(p.loop.Err())
}
