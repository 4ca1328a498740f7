package rollback

import (
	"encoding/binary"
	"errors"
	"fmt"
	"time"
)

// A follower runs the final ticks of a match from a host's stream. A spectator is one, and so is a peer until it
// has caught up. Its fields are under the replica's lock.
type follower[I, S any] struct {
	*replica[I, S]
	download download
	host     *link         // that the stream comes by
	silence  time.Duration // of that stream
	began    bool          // its head has been used
	from     int64         // the tick at which it began
	live     int64         // the host's first tick that is not final
	refused  uint32        // a stream whose state was of no use, so the inputs are asked for
	damaged  bool

	checkAt  int64 // the tick before which the host's ledger has checkSum, or zero
	checkSum uint32
}

// How a stream's head begins.
const (
	refusalHead = iota // and then the reason
	inputsHead         // the tape follows from tick 0
	stateHead          // a tick, its sum, its checksum, the inputs before it, and a state
	listingHead        // of the fields of a state that cannot be sent
)

// hear takes a packet of a host's stream. It changes to another stream only when its own has stopped.
func (f *follower[I, S]) hear(from *link, p *packet) {
	if stream := p.part.stream; stream != f.download.stream {
		if stream == 0 || stream == f.refused || f.download.stream != 0 && f.silence < interruptedAfter {
			return
		}
		*f = follower[I, S]{replica: f.replica, download: download{stream: stream}, host: from, refused: f.refused}
	}
	f.download.take(p.part)
	f.silence, f.live = 0, max(f.live, p.sumsFrom)
	if f.checkAt <= f.ledger.confirmed && len(p.sums) >= 4 {
		f.checkAt, f.checkSum = p.sumsFrom, binary.LittleEndian.Uint32(p.sums)
	}
	f.decode()
}

// decode moves what has come of the tape into the queues, as far as they have room.
func (f *follower[I, S]) decode() {
	for f.began && !f.damaged && f.known() < f.ledger.confirmed+furthestAhead {
		size, ok := f.inputs.play(f.download.unused())
		if f.download.use(size); size == 0 {
			f.damaged = !ok
			return
		}
	}
}

func (f *follower[I, S]) known() int64 {
	if !f.began {
		return 0
	}
	return f.inputs.players[0].known
}

// request returns the packet for a host.
func (f *follower[I, S]) request() packet {
	if f.refused != 0 {
		return packet{role: followingInput, receipt: f.download.receipt()}
	}
	return packet{role: following, receipt: f.download.receipt()}
}

// progress counts a state as half of the way.
func (f *follower[I, S]) progress() float64 {
	if !f.began {
		return f.download.headShare() / 2
	}
	share := float64(f.ledger.confirmed-f.from) / float64(max(f.live, f.ledger.confirmed+1)-f.from)
	if f.from > 0 {
		return (1 + share) / 2
	}
	return share
}

// begin puts the game where the stream starts, once its head has come. It takes the lock.
func (f *follower[I, S]) begin() error {
	f.mu.Lock()
	if f.began || f.download.headShare() < 1 {
		f.mu.Unlock()
		return nil
	}
	stream, r := f.download.stream, reader{data: f.download.takeHead()}
	kind, state, checksum := r.byte(), &f.history.first, uint64(0)
	f.startAt(0, 0)
	if f.began, f.silence = true, 0; kind == stateHead {
		f.from, checksum = r.tick(), uint64(r.uint32())<<32|uint64(r.uint32())
		f.startAt(f.from, r.uint32())
		f.inputs.readLast(&r, f.from)
	}
	from := f.from
	f.mu.Unlock()

	var err error
	switch {
	case r.failed:
		return errDamagedStream
	case kind == refusalHead:
		return fmt.Errorf("rollback: the match is under way, and the host can send neither its inputs nor its state: %.500q", r.data)
	case kind == stateHead:
		state, err = f.history.readState(r.data)
	}
	if err == nil {
		f.history.startAt(from, state)
	}
	if kind == stateHead && (err != nil || f.history.before(from).checksum != checksum) {
		f.mu.Lock()
		defer f.mu.Unlock()
		*f = follower[I, S]{replica: f.replica, refused: stream}
		return nil
	}
	f.told = max(f.told, from)
	return nil
}

var errDamagedStream = errors.New("rollback: what the host sent of the match makes no sense")

// step runs the next tick if its inputs have come, and reports whether to go on. It takes the lock.
func (f *follower[I, S]) step() (goesOn bool, err error) {
	tick := f.history.next
	f.mu.Lock()
	f.decode()
	known, damaged := f.known(), f.damaged
	f.mu.Unlock()
	if damaged {
		return false, errDamagedStream
	} else if tick >= known {
		return false, nil
	}
	if err := f.run(tick); err != nil {
		return false, err
	}
	f.mu.Lock()
	if f.ledger.confirm(f.history.before(tick + 1).checksum); f.tape != nil {
		f.inputs.record(f.tape, tick)
	}
	if f.checkAt == tick+1 && f.checkSum != f.ledger.sum(tick+1) {
		err = fmt.Errorf("rollback: by tick %d the game came out differently here and at the host; %s", tick, f.host.blame())
	}
	f.mu.Unlock()
	return err == nil && f.confirmUpTo(tick+1), err
}

// catchUp runs ticks before one for as long as a frame can spare. Nobody hears their sounds.
func (f *follower[I, S]) catchUp(end int64) (err error) {
	defer f.countAsTicks(f.loop.Now())
	defer f.history.watchers.Skipped()
	for b, goesOn := f.newBudget(), true; goesOn && f.history.next < end && b.allowsTick(); {
		goesOn, err = f.step()
	}
	return err
}
