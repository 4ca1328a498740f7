package rollback

import (
	"bytes"
	"encoding/binary"
	"math"

	"github.com/gameloop-go/gameloop/internal/codec"
)

const (
	// ringTicks is how many ticks of input are kept. That is far more than peers can be apart.
	ringTicks = 1024

	// furthestAhead is how far beyond the last settled tick input is taken.
	furthestAhead = 512

	never = math.MaxInt64
)

// A queue has one player's inputs: the true ones, and after them the predictions that have been used.
type queue[I any] struct {
	slots     []slot[I]
	known     int64 // the first tick without a true input
	predicted int64 // the first tick that has not been given out
	end       int64 // the first tick without input from a player who is out, or never
	leftAt    int64 // the tick at which the player last had Left
}

// Inputs are compared by their bytes, which tells -0 from 0, and every machine gets the value that those make.
type slot[I any] struct {
	data  []byte
	value I
	left  bool
}

func (q *queue[I]) at(tick int64) *slot[I] { return &q.slots[tick&(ringTicks-1)] }

func (s *slot[I]) set(to *slot[I]) {
	s.data, s.value, s.left = append(s.data[:0], to.data...), to.value, to.left
}

func (s *slot[I]) equal(to *slot[I]) bool { return s.left == to.left && bytes.Equal(s.data, to.data) }

// queues are the inputs of all players. They read no clock.
type queues[I any] struct {
	players []queue[I]
	codec   *codec.Codec[I]
	predict func(I) I       // or nil
	presses *pressFinder[I] // if there is no predict
	wrong   int64           // the first tick that was given out with a wrong prediction, or never
	grace   int64           // as in Config

	zero, scratch slot[I]
	lent          I // to predict, which may change it
}

func newQueues[I any](players int, predict func(I) I, grace int64) (q queues[I], err error) {
	q = queues[I]{players: make([]queue[I], players), predict: predict, grace: grace}
	if q.codec, err = codec.New[I]("input", mostInputBytes); err != nil {
		return q, err
	}
	if predict == nil {
		q.presses = newPressFinder[I]()
	}
	if err := q.fill(&q.zero, q.zero.value); err != nil {
		return q, err
	}
	size := len(q.zero.data)
	for i := range q.players {
		slots, data := make([]slot[I], ringTicks), make([]byte, size*ringTicks)
		for j := range slots {
			slots[j].data = data[j*size:][:size:size]
		}
		q.players[i].slots = slots
	}
	return q, nil
}

// startAt forgets all input, and expects that of a tick next.
func (q *queues[I]) startAt(tick int64) {
	q.wrong = never
	for i := range q.players {
		p := &q.players[i]
		*p = queue[I]{slots: p.slots, known: tick, end: never}
		p.at(tick - 1).set(&q.zero)
	}
}

func (q *queues[I]) fill(s *slot[I], value I) (err error) {
	s.left = false
	if s.data, err = q.codec.Append(s.data[:0], &value); err != nil {
		return err
	}
	return q.codec.Decode(s.data, &s.value)
}

// guess fills s with what should follow last.
func (q *queues[I]) guess(s, last *slot[I]) error {
	if q.predict == nil {
		return q.fill(s, q.presses.withoutPresses(last.value))
	}
	if err := q.codec.Decode(last.data, &q.lent); err != nil {
		return err
	}
	return q.fill(s, q.predict(q.lent))
}

// steady reports whether an input is the same as a player's last, and as what would be predicted.
func (q *queues[I]) steady(p *queue[I], in *slot[I]) bool {
	last := p.at(p.known - 1)
	return bytes.Equal(last.data, in.data) && q.guess(&q.scratch, last) == nil && bytes.Equal(q.scratch.data, in.data)
}

// add adds a player's next true input.
func (q *queues[I]) add(p *queue[I], in *slot[I]) {
	if q.presses != nil {
		q.presses.learn(p.at(p.known-1).value, in.value)
	}
	s := p.at(p.known)
	if p.known < p.predicted && !s.equal(in) {
		q.wrong = min(q.wrong, p.known)
	}
	s.set(in)
	p.advance()
}

func (q *queue[I]) advance() {
	if q.at(q.known).left && !q.at(q.known-1).left {
		q.leftAt = q.known
	}
	q.known++
}

// leave says that a player has no input from a tick on.
func (q *queues[I]) leave(p *queue[I], end int64) {
	p.end, p.known = end, end
	if end < p.predicted {
		q.wrong = min(q.wrong, end)
	}
}

// leftFrom returns the first tick in which a player whose input ends at some tick has Left.
func (q *queues[I]) leftFrom(end int64) int64 {
	if end == 0 {
		return 0
	}
	return end + q.grace
}

// fillAbsence gives a player who is out its empty input, up to a tick.
func (q *queues[I]) fillAbsence(p *queue[I], until int64) {
	for ; p.known < until; p.advance() {
		p.at(p.known).set(&q.zero)
		p.at(p.known).left = p.known >= q.leftFrom(p.end)
	}
}

// comeBack says that a player who is out has input again from a tick on.
func (q *queues[I]) comeBack(p *queue[I], start int64) {
	q.fillAbsence(p, start)
	p.end, p.known = never, start
	if start < p.predicted {
		q.wrong = min(q.wrong, start)
	}
}

// give writes the inputs of a tick, with predictions for those that are not known.
func (q *queues[I]) give(tick int64, into []Player[I]) error {
	for i := range q.players {
		p := &q.players[i]
		switch {
		case tick < p.known:
		case tick >= p.end:
			q.fillAbsence(p, tick+1)
		default:
			if err := q.guess(p.at(tick), p.at(tick-1)); err != nil {
				return err
			}
		}
		p.predicted = max(p.predicted, tick+1)
		into[i].Now, into[i].Before, into[i].Left = p.at(tick).value, p.at(tick-1).value, p.at(tick).left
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

// appendSpans fills a packet with the true inputs of each player's span, and takes those off the spans.
// It reports whether any are left.
func (q *queues[I]) appendSpans(data []byte, spans *[mostPlayers]span) (_ []byte, more bool) {
	for player := range spans {
		s := &spans[player]
		data = q.appendRuns(data, player, s)
		more = more || s.from < s.to
	}
	return data, more
}

// appendRuns appends as many of a player's true inputs as fit: the player, the first tick, a number of runs,
// and for each a change and how many ticks it lasts.
func (q *queues[I]) appendRuns(data []byte, player int, s *span) []byte {
	if s.from >= s.to {
		return data
	}
	p, start := &q.players[player], len(data)
	data = append(binary.AppendUvarint(append(data, byte(player)), uint64(s.from)), 0)
	count := len(data) - 1
	for last := []byte(nil); s.from < s.to && data[count] < math.MaxUint8; data[count]++ {
		input, end := p.at(s.from).data, s.from+1
		for end < s.to && bytes.Equal(p.at(end).data, input) {
			end++
		}
		longer := binary.AppendUvarint(codec.AppendChange(data, last, input), uint64(end-s.from))
		if len(longer) > MaxPacket {
			break
		}
		data, last, s.from = longer, input, end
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
	in.data, in.left = in.data[:0], false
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
