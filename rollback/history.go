package rollback

import (
	"fmt"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/internal/codec"
	"github.com/gameloop-go/gameloop/internal/graph"
	"github.com/gameloop-go/gameloop/internal/rewind"
)

// A history runs the game, and keeps its last states. Only the driving goroutine touches it.
type history[I, S any] struct {
	game     gameloop.Simulation[Inputs[I], S]
	watchers *rewind.Watchers
	rate     gameloop.Rate
	first    S
	saves    []save[S]
	next     int64 // the first tick that has never run
	row      []Player[I]
}

type save[S any] struct {
	state    S
	checksum uint64
}

// startAt puts the game in its state before a tick.
func (h *history[I, S]) startAt(tick int64, state *S) {
	h.game.Restore(state)
	h.next = tick
	_ = h.save(tick) // It has been saved once.
	h.watchers.Skipped()
}

func (h *history[I, S]) before(tick int64) *save[S] { return &h.saves[tick%int64(len(h.saves))] }

// stateBefore returns nil for a state that is no longer kept.
func (h *history[I, S]) stateBefore(tick int64) *S {
	if tick <= h.next-int64(len(h.saves)) {
		return nil
	}
	return &h.before(tick).state
}

func (h *history[I, S]) save(before int64) error {
	s := h.before(before)
	h.game.Save(&s.state)
	if err := graph.SaveErr(&s.state); err != nil {
		return fmt.Errorf("rollback: the state before tick %d cannot be saved: %w", before, err)
	}
	s.checksum = h.game.Checksum()
	return nil
}

// run runs a tick on the inputs in row.
func (h *history[I, S]) run(tick int64) error {
	h.watchers.Running(tick)
	h.game.Update(h.rate.Tick(tick), Inputs[I]{Players: h.row, Again: tick < h.next})
	h.watchers.Ran(tick)
	h.next = max(h.next, tick+1)
	return h.save(tick + 1)
}

// confirmed describes a tick that has run on the inputs in row.
func (h *history[I, S]) confirmed(tick int64) Confirmed[I, S] {
	after := h.before(tick + 1)
	return Confirmed[I, S]{Tick: h.rate.Tick(tick), Inputs: Inputs[I]{Players: h.row}, State: &after.state, Checksum: after.checksum}
}

// appendState appends a state for another machine.
func appendState[S any](data []byte, state *S) ([]byte, error) {
	coder, err := codec.New[S]("state", mostStateBytes)
	if err != nil {
		return nil, err
	}
	return coder.KeepIdentity().Append(data, state)
}

// readState returns a state from another machine that the game can restore.
func (h *history[I, S]) readState(data []byte) (*S, error) {
	coder, err := codec.New[S]("state", mostStateBytes)
	if err != nil {
		return nil, err
	}
	state := new(S)
	if err := coder.Decode(data, state); err != nil {
		return nil, err
	}
	if err := graph.CheckRestore(h.game, state); err != nil {
		return nil, err
	}
	return state, nil
}
