package netcode

import (
	"cmp"
	"fmt"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/internal/graph"
	"github.com/gameloop-go/gameloop/internal/hook"
	"github.com/gameloop-go/gameloop/internal/rewind"
)

// remembered is how many ticks of input a Predictor keeps: over four seconds at 240 TPS.
const remembered = 1024

// A Predictor runs a client's own part of the game ahead of the server, and corrects it from the
// server's states. It is for the goroutine that runs the ticks.
type Predictor[I, S any] struct {
	loop     *gameloop.Loop
	game     gameloop.Simulation[I, S]
	watchers *rewind.Watchers

	inputs      *Buffer[I]
	first, next int64 // the ticks that have had input, since the loop last jumped
	settled     int64 // the tick after the server's newest state
	doubted     bool  // that state
	again       bool
	recent      []I
	was         S
}

// A Correction says what a state of the server did to the prediction.
type Correction[S any] struct {
	_ struct{}

	// Wrong says that the present has changed. Was is how it had been, good until the next correction.
	// An [Easer] hides the jump.
	Wrong bool
	Was   *S

	Ticks int // that were run again

	// Err says why a state of package snapshot could not be saved or restored. The game is then as it was.
	Err error
}

// NewPredictor returns a predictor of game, on the ticks of loop.
func NewPredictor[I, S any](loop *gameloop.Loop, game gameloop.Simulation[I, S]) *Predictor[I, S] {
	return &Predictor[I, S]{
		loop: loop, game: game, watchers: hook.Of(loop).Rewinds(), inputs: NewBuffer[I](remembered), recent: make([]I, 0, remembered),
	}
}

// Tick keeps the input of a tick, and runs the game on it. Call it while the [Client] is joined.
func (p *Predictor[I, S]) Tick(tick gameloop.Tick, in I) {
	if tick.Index < p.next {
		p.inputs.forget()
		p.settled = 0
	}
	if tick.Index != p.next {
		p.first = tick.Index
		p.watchers.Skipped()
	}
	p.inputs.MoveTo(tick.Index + 1 - remembered)
	p.inputs.Put(tick.Index, in)
	if p.next = tick.Index + 1; tick.Index >= p.settled {
		p.run(tick, in)
	}
}

func (p *Predictor[I, S]) run(tick gameloop.Tick, in I) {
	p.watchers.Running(tick.Index)
	p.game.Update(tick, in)
	p.watchers.Ran(tick.Index)
}

// Recent returns the inputs of up to so many of the last ticks, to send, and the tick of the first.
// They are good until the next call.
func (p *Predictor[I, S]) Recent(ticks int) (first int64, inputs []I) {
	first, p.recent = max(p.next-int64(min(ticks, remembered)), p.first), p.recent[:0]
	for tick := first; tick < p.next; tick++ {
		in, _ := p.inputs.Get(tick)
		p.recent = append(p.recent, in)
	}
	return first, p.recent
}

// Correct sets the game to the server's state after a tick, and runs the later inputs again. A tick that
// had none gets the zero input. A state older than one that it has had is ignored.
func (p *Predictor[I, S]) Correct(tick int64, state *S) Correction[S] {
	p.game.Save(&p.was)
	c, before := Correction[S]{Was: &p.was}, p.game.Checksum()
	// A state from far beyond the loop may be nonsense, so it stands only until the next.
	if tick < p.settled && !p.doubted || tick < p.next-remembered || tick < 0 {
		return c
	}
	if err := cmp.Or(graph.SaveErr(&p.was), graph.CheckRestore(p.game, state)); err != nil {
		c.Err = fmt.Errorf("netcode: %w", err)
		return c
	}
	p.settled, p.doubted, p.again = min(tick, p.next+remembered)+1, tick >= p.next+remembered, true
	p.watchers.Rewinding(p.settled)
	p.game.Restore(state)
	for index, rate := p.settled, p.loop.TickRate(); index < p.next; index, c.Ticks = index+1, c.Ticks+1 {
		in, _ := p.inputs.Get(index)
		p.run(rate.Tick(index), in)
	}
	p.watchers.Rewound()
	p.again, c.Wrong = false, p.game.Checksum() != before
	return c
}

// Again reports whether the tick under way is being run again. For sounds, see [Cues].
func (p *Predictor[I, S]) Again() bool { return p.again }
