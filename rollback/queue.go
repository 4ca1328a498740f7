package rollback

import (
	"bytes"
	"encoding/binary"
	"math"

	"github.com/gameloop-go/gameloop/internal/codec"
)

const (
	// ringTicks is how many ticks of input are kept. That is far more than peers can be apart, so that
	// a spectator has time to fetch a state.
	ringTicks = 1024

	// furthestAhead is how far beyond the last confirmed tick input is taken.
	furthestAhead = 256

	never = math.MaxInt64
)

// A queue has one player's inputs: the true ones, and after them the predictions that have been used.
type queue[I any] struct {
	slots     []slot[I]
	known     int64 // the first tick without a true input
	predicted int64 // the first tick that has not been given out
	end       int64 // the first tick without the player, or never
}

// Inputs are compared by their bytes, which tells -0 from 0, and every machine gets the value that those make.
type slot[I any] struct {
	data  []byte
	value I
}

func (q *queue[I]) at(tick int64) *slot[I] { return &q.slots[tick&(ringTicks-1)] }

func (s *slot[I]) set(to *slot[I]) { s.data, s.value = append(s.data[:0], to.data...), to.value }

// queues are the inputs of all players. They read no clock.
type queues[I any] struct {
	players []queue[I]
	codec   *codec.Codec[I]
	predict func(I) I // or nil
	wrong   int64     // the first tick that was given out with a wrong prediction, or never

	zero, scratch slot[I]
}

func newQueues[I any](players int, predict func(I) I) (q queues[I], err error) {
	q = queues[I]{players: make([]queue[I], players), predict: predict, wrong: never}
	if q.codec, err = codec.New[I]("input", mostInputBytes); err != nil {
		return q, err
	}
	if err := q.fill(&q.zero, q.zero.value); err != nil {
		return q, err
	}
	size := len(q.zero.data)
	for i := range q.players {
		slots, data := make([]slot[I], ringTicks), bytes.Repeat(q.zero.data, ringTicks)
		for j := range slots {
			slots[j].data = data[j*size:][:size:size]
		}
		q.players[i] = queue[I]{slots: slots, end: never}
	}
	return q, nil
}

func (q *queues[I]) fill(s *slot[I], value I) (err error) {
	if s.data, err = q.codec.Append(s.data[:0], &value); err != nil {
		return err
	}
	return q.codec.Decode(s.data, &s.value)
}

// guess fills s with what should follow last.
func (q *queues[I]) guess(s, last *slot[I]) error {
	if q.predict == nil {
		s.set(last)
		return nil
	}
	return q.fill(s, q.predict(last.value))
}

// steady reports whether an input is the same as a player's last, and as what would be predicted.
func (q *queues[I]) steady(p *queue[I], in *slot[I]) bool {
	last := p.at(p.known - 1)
	return bytes.Equal(last.data, in.data) && q.guess(&q.scratch, last) == nil && bytes.Equal(q.scratch.data, in.data)
}

// add adds a player's next true input.
func (q *queues[I]) add(p *queue[I], in *slot[I]) {
	s := p.at(p.known)
	if p.known < p.predicted && !bytes.Equal(s.data, in.data) {
		q.wrong = min(q.wrong, p.known)
	}
	s.set(in)
	p.known++
}

// leave says that a player has no more input than is known.
func (q *queues[I]) leave(p *queue[I]) {
	if p.end = p.known; p.end < p.predicted {
		q.wrong = min(q.wrong, p.end)
	}
}

// give writes the inputs of a tick, with predictions for those that are not known.
func (q *queues[I]) give(tick int64, into []Player[I]) error {
	for i := range q.players {
		p := &q.players[i]
		switch {
		case tick < p.known:
		case tick >= p.end:
			q.add(p, &q.zero)
		default:
			if err := q.guess(p.at(tick), p.at(tick-1)); err != nil {
				return err
			}
		}
		p.predicted = max(p.predicted, tick+1)
		into[i].Now, into[i].Before, into[i].Left = p.at(tick).value, p.at(tick-1).value, tick >= p.end
	}
	return nil
}

// settled returns the first tick that lacks a true input, or was given out with a wrong one.
func (q *queues[I]) settled() int64 {
	settled := q.wrong
	for i := range q.players {
		if p := &q.players[i]; p.end == never {
			settled = min(settled, p.known)
		}
	}
	return settled
}

// A span is from one tick to before another.
type span struct{ from, to int64 }

// appendSpans fills a packet with the true inputs of each player's span, who share its room.
func (q *queues[I]) appendSpans(data []byte, spans *[mostPlayers]span) []byte {
	sharing := 0
	for _, s := range spans {
		if s.from < s.to {
			sharing++
		}
	}
	for player, s := range spans {
		if s.from < s.to {
			data = q.appendRuns(data, player, s.from, s.to, (MaxPacket-len(data))/sharing)
			sharing--
		}
	}
	return data
}

// appendRuns appends a player's true inputs from one tick to before another, or as many as fit in room:
// the player, the first tick, a number of runs, and for each a change and how many ticks it lasts.
func (q *queues[I]) appendRuns(data []byte, player int, from, to int64, room int) []byte {
	p, start := &q.players[player], len(data)
	data = append(binary.AppendUvarint(append(data, byte(player)), uint64(from)), 0)
	count := len(data) - 1
	for last := []byte(nil); from < to && data[count] < math.MaxUint8; data[count]++ {
		input, end := p.at(from).data, from+1
		for end < to && bytes.Equal(p.at(end).data, input) {
			end++
		}
		longer := binary.AppendUvarint(codec.AppendChange(data, last, input), uint64(end-from))
		if len(longer)-start > room {
			break
		}
		data, last, from = longer, input, end
	}
	if data[count] == 0 {
		return data[:start]
	}
	return data
}

// readRuns takes what appendRuns wrote, up to a tick. It refuses a player that the sender may not speak for.
func (q *queues[I]) readRuns(r *reader, allowed set, limit int64) {
	player, tick := int(r.byte()), r.tick()
	if r.failed = r.failed || player >= len(q.players) || !allowed.has(player); r.failed {
		return
	}
	p, in := &q.players[player], &q.scratch
	in.data = in.data[:0]
	for range r.byte() {
		var ok bool
		in.data, r.data, ok = codec.ApplyChange(in.data[:0], in.data, r.data, mostInputBytes)
		end := tick + r.upTo(ringTicks)
		wanted := tick <= p.known && p.known < min(end, limit, p.end)
		if r.failed = r.failed || !ok || wanted && q.codec.Decode(in.data, &in.value) != nil; r.failed {
			return
		}
		for wanted && p.known < min(end, limit) {
			q.add(p, in)
		}
		tick = end
	}
}

// A set is of players, or of peers.
type set uint8

func (s set) has(i int) bool { return s&(1<<i) != 0 }
