package netcode_test

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/looptest"
	"github.com/gameloop-go/gameloop/netcode"
)

// A runner moves by its speed, is heard in one tick, and teleports in one.
type runner struct {
	runnerState
	cues *netcode.Cues[string]
}

type runnerState struct {
	at                  gameloop.Motion[float64]
	speed               float64
	heardAt, teleportAt int64
}

func (r *runner) Save(into *runnerState)    { *into = r.runnerState }
func (r *runner) Restore(from *runnerState) { r.runnerState = *from }
func (r *runner) Checksum() uint64          { return math.Float64bits(r.at.Current) }

func (r *runner) Update(tick gameloop.Tick, _ int) {
	if r.at.Set(tick, r.at.Current+r.speed); tick.Index == r.teleportAt {
		r.at.Teleport(1000)
	}
	if tick.Index == r.heardAt {
		r.cues.Emit(tick, "hit")
	}
}

func newRunner() (r *runner, loop *gameloop.Loop, p *netcode.Predictor[int, runnerState], runTo func(end int64)) {
	loop = must(gameloop.New(gameloop.Config{Clock: new(looptest.Clock)}))
	r = &runner{runnerState{heardAt: 100, teleportAt: -1}, netcode.NewCues[string](loop)}
	p = netcode.NewPredictor(loop, r)
	next := int64(0)
	return r, loop, p, func(end int64) {
		for ; next < end; next++ {
			p.Tick(gameloop.Hz(60).Tick(next), 0)
		}
	}
}

func TestACueIsHeardOnceOrTakenBack(t *testing.T) {
	const back = "[{{} hit 100 true}"
	for movedTo, want := range map[int64]string{
		100: "[]", 98: "[]", 102: "[]", 103: back + " {{} hit 103 false}]", 97: back + " {{} hit 97 false}]", 400: back + " {{} hit 400 false}]",
	} {
		r, _, p, runTo := newRunner()
		news := func() string { return fmt.Sprint(slices.Collect(r.cues.News())) }
		if runTo(101); news() != "[{{} hit 100 false}]" {
			t.Error("it was not heard at once")
		}
		p.Correct(95, &runnerState{heardAt: movedTo})
		if runTo(500); news() != want || news() != "[]" {
			t.Errorf("moved to %d, it is not %s", movedTo, want)
		}
	}
	r, _, p, runTo := newRunner()
	runTo(110)
	p.Correct(95, &runnerState{})
	for cue := range r.cues.News() {
		t.Errorf("one that was never heard gave %v", cue)
	}
	(*netcode.Cues[string])(nil).Emit(gameloop.Tick{}, "")
}

func TestACorrectionGlidesAndATeleportJumps(t *testing.T) {
	for teleportAt, want := range map[int64]string{-1: "0 47 50", 8: "1000 1000 1000", 12: "0 1000 1000"} {
		r, loop, p, runTo := newRunner()
		easer, frame := netcode.NewEaser[float64](loop), gameloop.Frame{Alpha: 1}
		draw := func(after time.Duration) float64 {
			frame.Index, frame.RealDelta = frame.Index+1, after
			return math.Round(easer.At(frame, &r.at))
		}
		runTo(10)
		draw(0)
		p.Correct(5, &runnerState{at: gameloop.Motion[float64]{Current: 50}, teleportAt: teleportAt})
		first := draw(0)
		runTo(20)
		if got := fmt.Sprint(first, draw(250*ms), draw(time.Second)); got != want {
			t.Errorf("with a teleport at %d: got %s, want %s", teleportAt, got, want)
		}
	}
}

func TestAnOlderStateDoesNotReplaceANewer(t *testing.T) {
	r, _, p, runTo := newRunner()
	runTo(10)
	p.Correct(20, &runnerState{speed: 20})
	if p.Correct(15, &runnerState{speed: 15}); r.speed != 20 {
		t.Errorf("it has the state of tick %v", r.speed)
	}
}

func TestMotionIsEvenSoonAfterATabHasSlept(t *testing.T) {
	clock := new(looptest.Clock)
	playout := netcode.NewPlayout(must(gameloop.New(gameloop.Config{Clock: clock})))
	next, last := int64(0), 0.0
	for tick := range int64(900) {
		if clock.Advance(step); tick > 300 && tick < 660 && tick%60 != 0 {
			continue
		}
		for ; next <= tick; next += 3 {
			playout.Receive(next)
		}
		position := playout.Position()
		if tick > 675 && math.Abs(position-last-1) > 0.25 {
			t.Fatalf("it moved by %.2f ticks at %d", position-last, tick)
		}
		last = position
	}
}
