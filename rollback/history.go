package rollback

import "github.com/gameloop-go/gameloop"

// A history runs the game, and keeps its last states. Only the driving goroutine touches it.
type history[I, S any] struct {
	game  gameloop.Simulation[Inputs[I], S]
	rate  gameloop.Rate
	saves []save[S]
	next  int64 // the first tick that has never run
	row   []Player[I]
}

type save[S any] struct {
	state    S
	checksum uint64
}

func newHistory[I, S any](game gameloop.Simulation[Inputs[I], S], rate gameloop.Rate, players, states int) history[I, S] {
	h := history[I, S]{game: game, rate: rate, saves: make([]save[S], states), row: make([]Player[I], players)}
	h.save(0)
	return h
}

func (h *history[I, S]) before(tick int64) *save[S] { return &h.saves[tick%int64(len(h.saves))] }

// stateBefore returns nil for a state that is no longer kept.
func (h *history[I, S]) stateBefore(tick int64) *S {
	if tick <= h.next-int64(len(h.saves)) {
		return nil
	}
	return &h.before(tick).state
}

func (h *history[I, S]) save(before int64) {
	s := h.before(before)
	h.game.Save(&s.state)
	s.checksum = h.game.Checksum()
}

// run runs a tick on the inputs in row.
func (h *history[I, S]) run(tick int64) {
	h.game.Update(h.rate.Tick(tick), Inputs[I]{Players: h.row, Again: tick < h.next})
	h.save(tick + 1)
	h.next = max(h.next, tick+1)
}

// confirmed describes a tick that has run on the inputs in row.
func (h *history[I, S]) confirmed(tick int64) Confirmed[I, S] {
	after := h.before(tick + 1)
	return Confirmed[I, S]{Tick: h.rate.Tick(tick), Inputs: Inputs[I]{Players: h.row}, State: &after.state, Checksum: after.checksum}
}
