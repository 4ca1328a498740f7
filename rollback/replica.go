package rollback

import (
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/internal/hook"
)

// ErrLeft is what a session's Update and Tick return after its Leave.
var ErrLeft = errors.New("rollback: this machine has left the match")

// A replica is one machine's copy of the match. It is what a peer and a spectator have in common.
type replica[I, S any] struct {
	loop   *gameloop.Loop
	party  *gameloop.Party
	config Config[I, S]

	// The driver's.
	history  history[I, S]
	told     int64 // the first tick that OnConfirm has not had
	endings  int   // counts Leave and Rematch, which a callback may call
	sentAt   time.Duration
	outgoing outbox
	events   []Event
	err      error

	mu     sync.Mutex
	me     identity
	inputs queues[I]
	ledger ledger
	tape   *tape // or nil, if nobody can join through this machine
}

// setUp holds the loop at tick 0.
func (r *replica[I, S]) setUp(loop *gameloop.Loop, game gameloop.Simulation[Inputs[I], S], config Config[I, S], who int, name string) (err error) {
	if err := config.complete(loop, game); err != nil {
		return err
	}
	if r.inputs, err = newQueues(config.Players, config.Predict, config.grace()); err != nil {
		return fmt.Errorf("rollback: %w; ButtonsOf makes a small input of keys", err)
	}
	// A rollback needs one window of states, and waiting for acknowledgements another and the delay.
	// The rest are for a desync, which takes a while to be seen.
	states := 3*config.Window + mostDelay + 2
	if who == aSpectator {
		states = 1
	}
	r.history = history[I, S]{
		game: game, watchers: hook.Of(loop).Rewinds(), rate: loop.TickRate(), saves: make([]save[S], states), row: make([]Player[I], config.Players),
	}
	game.Save(&r.history.first)
	if err := errors.Join(r.history.save(0), loop.SeekTick(0)); err != nil {
		return err
	}
	r.history.watchers.Skipped()
	r.inputs.startAt(0)
	r.loop, r.party, r.config, r.outgoing.players, r.sentAt = loop, loop.Party(name), config, config.Players, loop.Now()-time.Hour
	r.me = identity{terms: newTerms(&config, loop.TickRate(), r.inputs.codec.Layout(), game.Checksum()), who: byte(who), nonce: newNonce()}
	r.party.KeepAlive()
	r.party.HoldBefore(0)
	return nil
}

// startAt forgets the inputs so far, and expects those of a tick next. It needs the lock.
func (r *replica[I, S]) startAt(tick int64, sum uint32) {
	r.inputs.startAt(tick)
	r.ledger.startAt(tick, sum)
	if r.tape != nil {
		r.tape.data, r.tape.from = r.tape.data[:0], tick
	}
}

// keepLoop tells the loop that the match is still called. If it had not been for a while, the loop has run
// free, and goes back to the next tick of the match, unless the game itself has moved it since.
func (r *replica[I, S]) keepLoop(at int64, sought bool) (moved bool) {
	if !r.party.KeepAlive() || at == r.history.next || sought {
		return false
	}
	return r.loop.SeekTick(r.history.next) == nil
}

// fetch puts the inputs of a tick in the history's row.
func (r *replica[I, S]) fetch(tick int64) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.inputs.give(tick, r.history.row)
}

func (r *replica[I, S]) run(tick int64) error {
	if err := r.fetch(tick); err != nil {
		return fmt.Errorf("rollback: the prediction for tick %d: %w", tick, err)
	}
	return r.history.run(tick)
}

// confirmUpTo calls OnConfirm for the ticks before one. It returns false if that has ended the match.
func (r *replica[I, S]) confirmUpTo(end int64) (goesOn bool) {
	endings := r.endings
	for r.told < end && r.endings == endings {
		tick := r.told
		if r.told++; r.config.OnConfirm != nil {
			_ = r.fetch(tick) // Only a prediction can fail.
			r.config.OnConfirm(r.history.confirmed(tick))
		}
	}
	return r.endings == endings
}

func (r *replica[I, S]) note(event Event) { r.events = append(r.events, event) }

// tell gives the game the events that have been noted, until it ends the match.
func (r *replica[I, S]) tell() {
	for i, endings := 0, r.endings; i < len(r.events) && r.config.OnEvent != nil && r.endings == endings; i++ {
		r.config.OnEvent(r.events[i])
	}
	r.events = r.events[:0]
}

// countAsTicks keeps the time that ticks took in Update from counting as drawing.
func (r *replica[I, S]) countAsTicks(since time.Duration) {
	hook.Of(r.loop).CountAsTicks(r.loop.Now() - since)
}

// A budget keeps a frame short while a machine catches up, so that its window stays alive.
type budget struct {
	loop  *gameloop.Loop
	until time.Duration
	ticks int
}

func (r *replica[I, S]) newBudget() budget {
	return budget{r.loop, r.loop.Now() + 10*time.Millisecond, 4000}
}

func (b *budget) allowsTick() bool {
	b.ticks--
	return b.ticks >= 0 && b.loop.Now() < b.until
}
