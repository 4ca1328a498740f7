package replay

import (
	"cmp"
	"compress/flate"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"runtime"
	"sync"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/internal/arithmetic"
	"github.com/gameloop-go/gameloop/internal/codec"
)

const (
	// writeEvery is the most that a crash loses.
	writeEvery = time.Second

	// bufferBytes holds several seconds of the usual input. A stalled disk makes it grow, to mostWaiting.
	bufferBytes = 1 << 16
	mostWaiting = 256 << 20
)

// A Recorder records the input of ticks. One goroutine calls Record and
// RecordChecksum, which never wait for the disk; any may call the rest. A nil Recorder does
// nothing, so a game need not ask whether it is recording.
type Recorder[I any] struct {
	header Header
	file   io.Closer // if Create opened it
	stop   chan struct{}
	done   chan struct{}
	finish sync.Once

	mu       sync.Mutex
	codec    *codec.Codec[I]
	input    []byte
	next     int64 // the tick that is expected
	floor    int64 // the earliest that a seek may go back to
	loadedAt int64 // the first tick after the last state that was loaded
	ticks    int64 // on the tape
	summed   bool  // the last tick has its checksum
	loaded   *load // since the last tick
	draft    draft
	waiting  queue
	closed   bool
	err      error
}

// A queue is the blocks that wait for the disk.
type queue struct {
	blocks []block
	data   []byte // that they point to
	loads  int    // the bytes of their states
}

func newQueue() queue { return queue{blocks: make([]block, 0, 64), data: make([]byte, 0, bufferBytes)} }

// Create records to a new file at path, replacing any that is there.
func Create[I any](path string, header Header) (*Recorder[I], error) {
	r, lines, err := prepare[I](header)
	if err != nil {
		return nil, err
	}
	file, err := os.Create(path)
	if err != nil {
		return nil, fmt.Errorf("replay: %w", err)
	}
	r.file = file
	go r.write(file, lines)
	return r, nil
}

// NewRecorder is like [Create], but writes to w, which it does not close.
func NewRecorder[I any](w io.Writer, header Header) (*Recorder[I], error) {
	r, lines, err := prepare[I](header)
	if err != nil {
		return nil, err
	}
	if w == nil {
		return nil, errors.New("replay: the writer is nil")
	}
	go r.write(w, lines)
	return r, nil
}

func prepare[I any](header Header) (*Recorder[I], []byte, error) {
	header.Rate, header.Arch = cmp.Or(header.Rate, gameloop.Hz(60)), runtime.GOARCH
	header.Arithmetic = arithmetic.Fingerprint()
	coder, err := codec.New[I]("input", mostInputBytes)
	if err != nil {
		return nil, nil, fmt.Errorf("replay: %w", err)
	}
	lines, err := (&fileHeader{Header: header, Layout: coder.Layout(), Type: reflect.TypeFor[I]().String()}).encode()
	if err != nil {
		return nil, nil, fmt.Errorf("replay: %w", err)
	}
	return &Recorder[I]{
		header: header, codec: coder, next: header.FirstTick, floor: header.FirstTick, loadedAt: header.FirstTick, summed: true, waiting: newQueue(),
		draft: draft{block: block{sums: make([]byte, 0, 4*fullSums), changes: make([]byte, 0, bufferBytes)}},
		stop:  make(chan struct{}), done: make(chan struct{}),
	}, lines, nil
}

// Record records the input of a tick. An input that could not be played back exactly is refused. Call
// Record first in the tick, so that the replay includes a tick that crashes.
//
// If the tick's index is not the next one, the recorder works out why. The first tick of the replay,
// or of its last load, means a restart in that state, and the run before is kept. Any other earlier
// tick means a quick-load of the state that this run had there, and the ticks since then are replaced.
// A later tick means that the loop jumped, as when it follows a song after a hitch. For any other
// change of state, call [RecordLoad] first.
//
// Once a tick cannot be recorded, the replay ends before it, and this and every later call returns the
// error.
func (r *Recorder[I]) Record(tick gameloop.Tick, in *I) error {
	if r == nil {
		return nil
	}
	return r.attempt(func() error { return r.record(tick, in) })
}

// attempt runs a step of recording under the lock, and ends the replay if that fails.
func (r *Recorder[I]) attempt(step func() error) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.err != nil {
		return r.err
	}
	if r.closed {
		return errors.New("replay: the recorder is closed")
	}
	if err := step(); err != nil {
		r.err = fmt.Errorf("replay: recording stopped at tick %d: %w", r.next, err)
	}
	return r.err
}

func (r *Recorder[I]) record(tick gameloop.Tick, in *I) (err error) {
	tick.From, tick.To = 0, 0
	if r.loaded == nil && r.restartsAt(tick.Index) {
		r.loaded = &load{Kind: restart}
	} else if r.loaded == nil && r.ticks > 0 && tick.Index > r.next {
		r.loaded = &load{Kind: jump}
	}
	switch {
	case r.loaded == nil && (tick.Index > r.next || tick.Index < r.floor):
		return fmt.Errorf("tick %d was expected, not %d; after loading a state, call RecordLoad", r.next, tick.Index)
	case tick != r.header.Rate.Tick(tick.Index):
		return fmt.Errorf("it is not that of a loop with a fixed rate of %v; check Header.Rate, or after a change of rate, call SeekTick", r.header.Rate)
	case in == nil:
		return errors.New("the input is nil")
	case r.ticks == mostTicks:
		return fmt.Errorf("the limit is %d ticks", int64(mostTicks))
	case len(r.waiting.data)+r.waiting.loads > mostWaiting:
		return errors.New("256 MiB are waiting to be written")
	}
	if r.input, err = r.codec.Append(r.input[:0], in); err != nil {
		return err
	}
	if r.loaded != nil || tick.Index != r.next || r.draft.full(1) {
		if err := r.beginBlock(tick.Index); err != nil {
			return err
		}
	}
	r.draft.add(r.input, 1)
	r.next, r.ticks, r.summed = tick.Index+1, r.ticks+1, false
	return nil
}

// restartsAt reports whether a tick goes back to where the replay, or its last load, began.
func (r *Recorder[I]) restartsAt(index int64) bool {
	return index <= r.floor && index+1 < r.next && (index == r.header.FirstTick || index == r.loadedAt)
}

// beginBlock starts a block at a tick, and notes how the game came there.
func (r *Recorder[I]) beginBlock(index int64) error {
	r.seal()
	if r.loaded == nil {
		r.draft.undone = r.next - index
		r.ticks -= r.draft.undone
		return nil
	}
	if r.loaded.NextTick = index; r.loaded.Kind == "" {
		r.loadedAt = index
	}
	stored, err := r.loaded.encode()
	if err == nil {
		r.draft.load, r.loaded, r.floor = stored, nil, index
	}
	return err
}

// seal puts the draft in the queue, unless it is empty.
func (r *Recorder[I]) seal() {
	b, q := r.draft.block, &r.waiting
	if b.ticks == 0 && len(b.sums) == 0 && !b.last {
		return
	}
	q.data = append(append(q.data, b.sums...), b.changes...)
	both := q.data[len(q.data)-len(b.sums)-len(b.changes):]
	b.sums, b.changes = both[:len(b.sums)], both[len(b.sums):]
	q.blocks, q.loads = append(q.blocks, b), q.loads+len(b.load)
	r.draft.reset()
}

// RecordChecksum records a checksum of the game's state after the last tick recorded, for
// [Player.Check]. It need not be called in every tick. Only the first call in a tick counts.
func (r *Recorder[I]) RecordChecksum(checksum uint64) {
	if r == nil {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.summed || r.err != nil || r.loaded != nil {
		return
	}
	if r.draft.ticks > fullSums { // The ticks since the last checksum would each take a blank.
		r.seal()
	}
	r.summed = true
	r.draft.sum(fold(checksum))
}

// write swaps queues with the game, so that the lock is never held over I/O.
func (r *Recorder[I]) write(w io.Writer, lines []byte) {
	defer close(r.done)
	ticker := time.NewTicker(writeEvery)
	defer ticker.Stop()
	var out []byte
	chunks, packer, taken := newChain(lines), newPacker(flate.DefaultCompression), newQueue()
	_, err := w.Write(lines)
	for stopped := false; err == nil && !stopped; {
		select {
		case <-ticker.C:
		case <-r.stop:
			stopped = true
		}
		taken = r.swap(taken, stopped)
		for i := 0; i < len(taken.blocks) && err == nil; i++ {
			if out, err = chunks.appendChunk(out[:0], packer.pack(&taken.blocks[i])); err == nil {
				_, err = w.Write(out)
			}
		}
	}
	r.fail(err)
}

func (r *Recorder[I]) swap(spare queue, stopped bool) queue {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.draft.last = stopped && r.err == nil // Without that mark, a player warns.
	r.seal()
	taken := r.waiting
	clear(spare.blocks)
	r.waiting = queue{blocks: spare.blocks[:0], data: spare.data[:0]}
	return taken
}

func (r *Recorder[I]) fail(err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if err != nil {
		r.err = errors.Join(r.err, fmt.Errorf("replay: %w", err))
	}
}

// Close writes what is left, and returns whatever has gone wrong. Defer it, and a
// panic loses nothing.
func (r *Recorder[I]) Close() error {
	if r == nil {
		return nil
	}
	r.finish.Do(func() {
		r.mu.Lock()
		r.closed = true
		r.mu.Unlock()
		close(r.stop)
		<-r.done
		if r.file != nil {
			r.fail(r.file.Close())
		}
	})
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.err
}
