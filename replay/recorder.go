package replay

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"sync"
	"time"

	"github.com/gameloop-go/gameloop"
)

const (
	// writeEvery is the most that a crash loses. Each write costs about 40 bytes.
	writeEvery = time.Second

	// bufferBytes holds several seconds of the usual input. A stalled disk makes it grow.
	bufferBytes = 1 << 16

	// A recorder stops at mostRecorded, so that what it wrote can be read however
	// badly it compressed. Each block counts for blockOverhead more than its content.
	mostRecorded  = mostBytes - 1<<20
	blockOverhead = 40
)

// A Recorder records the input of consecutive ticks. One goroutine calls Record and
// RecordChecksum, which never wait for the disk; any may call the rest. A nil Recorder does
// nothing, so a game need not ask whether it is recording.
type Recorder[I any] struct {
	header Header
	file   io.Closer // if Create opened it
	stop   chan struct{}
	done   chan struct{}
	finish sync.Once

	mu      sync.Mutex
	codec   *codec[I]
	track   track
	ticks   int64 // recorded
	summed  int64 // ticks with a checksum, or a blank in its place
	size    int   // of the blocks that have been taken for writing
	pending block
	closed  bool
	err     error
}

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
	lines, headerErr := header.encode()
	codec, codecErr := newCodec[I]()
	if err := errors.Join(headerErr, codecErr); err != nil {
		return nil, nil, fmt.Errorf("replay: %w", err)
	}
	return &Recorder[I]{
		header: header, codec: codec, pending: newBlock(), stop: make(chan struct{}), done: make(chan struct{}),
	}, lines, nil
}

func newBlock() block {
	return block{inputs: make([]byte, 0, bufferBytes), checksums: make([]byte, 0, bufferBytes/16)}
}

// Record records the input of a tick. Call it first in the tick, so that a replay has
// the tick that crashes. Once a tick cannot be recorded, as after a seek or a change
// of rate, the replay ends before it, and this and every later call returns the error.
func (r *Recorder[I]) Record(tick gameloop.Tick, in *I) error {
	if r == nil {
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.err != nil {
		return r.err
	}
	if r.closed {
		return errors.New("replay: the recorder is closed")
	}
	if err := r.record(tick, in); err != nil {
		r.err = fmt.Errorf("replay: recording stopped at tick %d: %w", tick.Index, err)
	}
	return r.err
}

func (r *Recorder[I]) record(tick gameloop.Tick, in *I) error {
	want := r.header.Rate.Tick(r.header.FirstTick + r.ticks)
	tick.From, tick.To = 0, 0
	switch {
	case tick.Index != want.Index:
		return fmt.Errorf("tick %d was expected", want.Index)
	case tick != want:
		return fmt.Errorf("it is not that of a loop with a fixed rate of %v; check Header.Rate, or after a change of rate, call SeekTick", r.header.Rate)
	case in == nil:
		return errors.New("the input is nil")
	}
	data, err := r.codec.encode(in)
	switch {
	case err != nil:
		return err
	case len(data) > mostInputBytes:
		return fmt.Errorf("its input takes %d bytes, and the limit is %d", len(data), mostInputBytes)
	case int64(r.size+len(r.pending.inputs)+len(data))+2*r.ticks > mostRecorded:
		return errTooLong
	}
	r.pending.inputs = r.track.appendTo(r.pending.inputs, data)
	r.ticks++
	return nil
}

// RecordChecksum records a checksum of the game's state after the last tick recorded, for
// [Player.Check]. It need not be called in every tick. Only the first call in a tick counts.
func (r *Recorder[I]) RecordChecksum(checksum uint64) {
	if r == nil {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for ; r.err == nil && r.summed < r.ticks; r.summed++ {
		var folded uint16
		if r.summed == r.ticks-1 {
			folded = fold(checksum)
		}
		r.pending.checksums = binary.LittleEndian.AppendUint16(r.pending.checksums, folded)
	}
}

// write swaps blocks with the game, so that the lock is never held over I/O.
func (r *Recorder[I]) write(w io.Writer, lines []byte) {
	defer close(r.done)
	ticker := time.NewTicker(writeEvery)
	defer ticker.Stop()
	blocks, taken := newBlockWriter(w, lines), newBlock()
	_, err := w.Write(lines)
	for stopped := false; err == nil && !stopped; {
		select {
		case <-ticker.C:
		case <-r.stop:
			stopped = true
		}
		taken = r.swap(taken)
		if taken.last || len(taken.inputs) > 0 || len(taken.checksums) > 0 {
			err = blocks.write(taken)
		}
	}
	r.fail(err)
}

func (r *Recorder[I]) swap(spare block) block {
	r.mu.Lock()
	defer r.mu.Unlock()
	taken := r.pending
	r.pending = block{spare.inputs[:0], spare.checksums[:0], false}
	r.size += len(taken.inputs) + blockOverhead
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
		r.closed, r.pending.last = true, r.err == nil // Without that mark, a player warns.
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
