package record

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/internal/recording"
)

const (
	// bufferRows is over two minutes at 60 FPS, in about 2 MB.
	bufferRows = 8192
	writeEvery = 100 * time.Millisecond
	noPhase    = -1
)

// A Recorder records one loop. Begin and End belong to the goroutine that
// drives the loop; any goroutine may call the rest. A nil Recorder does
// nothing, so a game can mark its phases whether or not it is recording.
type Recorder struct {
	loop   *gameloop.Loop
	names  []string
	detach func()
	wake   chan struct{}
	done   chan struct{}
	file   io.Closer // if Create opened it
	finish sync.Once

	// The driver's.
	next      recording.Row
	phase     int
	began     time.Duration
	collector collector

	mu     sync.Mutex
	rows   []recording.Row
	lost   int64
	closed bool
	err    error
}

// Create records loop to a new file at path, replacing any that is there.
// Phases are the names that [Recorder.Begin] accepts: at most 16, each of at
// most 64 printable characters.
func Create(path string, loop *gameloop.Loop, phases ...string) (*Recorder, error) {
	if err := check(loop, phases); err != nil {
		return nil, err
	}
	file, err := os.Create(path)
	if err != nil {
		return nil, fmt.Errorf("record: %w", err)
	}
	return start(file, file, loop, phases), nil
}

// New is like [Create], but writes to w, which it does not close.
func New(w io.Writer, loop *gameloop.Loop, phases ...string) (*Recorder, error) {
	if err := check(loop, phases); err != nil {
		return nil, err
	}
	if w == nil {
		return nil, errors.New("record: the writer is nil")
	}
	return start(w, nil, loop, phases), nil
}

func check(loop *gameloop.Loop, phases []string) error {
	if loop == nil {
		return errors.New("record: the loop is nil")
	}
	if err := recording.CheckPhases(phases); err != nil {
		return fmt.Errorf("record: %w", err)
	}
	return nil
}

func start(w io.Writer, file io.Closer, loop *gameloop.Loop, phases []string) *Recorder {
	r := &Recorder{
		loop: loop, names: slices.Clone(phases), file: file, phase: noPhase,
		wake: make(chan struct{}, 1), done: make(chan struct{}), rows: make([]recording.Row, 0, bufferRows),
	}
	r.collector.start()
	go r.write(recording.NewWriter(w, r.names), make([]recording.Row, 0, bufferRows))
	r.detach = loop.Observe(r.observe)
	return r
}

// Begin starts timing a phase, and ends the one before. A phase entered several
// times in a frame, as in each tick, is summed. An unknown name is an error,
// reported by Err and Close.
func (r *Recorder) Begin(phase string) {
	if r == nil {
		return
	}
	r.End()
	if r.phase = slices.Index(r.names, phase); r.phase == noPhase {
		r.mu.Lock()
		defer r.mu.Unlock()
		if r.err == nil {
			r.err = fmt.Errorf("record: phase %q was not declared", phase)
		}
	}
}

// End ends the current phase. The end of the frame does so too.
func (r *Recorder) End() {
	if r != nil {
		r.endPhase(0)
	}
}

func (r *Recorder) endPhase(waited time.Duration) {
	now := r.loop.Now()
	if r.phase != noPhase {
		r.next.Phases[r.phase] += max(now-waited-r.began, 0)
	}
	r.phase, r.began = noPhase, now
}

func (r *Recorder) observe(timing gameloop.Timing) {
	r.endPhase(timing.WaitTime)
	r.next.Timing = timing
	r.next.Collections, r.next.Collecting = r.collector.since()

	r.mu.Lock()
	if r.next.Lost = r.lost; len(r.rows) < bufferRows {
		r.rows = append(r.rows, r.next)
	} else {
		r.lost++
	}
	filling := len(r.rows) == bufferRows/4
	r.mu.Unlock()

	r.next = recording.Row{Start: r.next.Start + timing.RealDelta}
	if filling {
		r.signal()
	}
}

func (r *Recorder) signal() {
	select {
	case r.wake <- struct{}{}:
	default:
	}
}

// write swaps buffers with the loop, so that the lock is never held over I/O.
func (r *Recorder) write(w *recording.Writer, rows []recording.Row) {
	defer close(r.done)
	ticker := time.NewTicker(writeEvery)
	defer ticker.Stop()
	for {
		r.mu.Lock()
		rows, r.rows = r.rows, rows[:0]
		closed, lost := r.closed, r.lost
		r.mu.Unlock()

		if err := w.Write(rows, closed, lost); err != nil || closed {
			r.fail(err)
			return
		}
		select {
		case <-ticker.C:
		case <-r.wake:
		}
	}
}

func (r *Recorder) fail(err error) {
	if err == nil {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.err = errors.Join(r.err, fmt.Errorf("record: %w", err))
}

// Err returns what has gone wrong so far. After a write error nothing more is
// written, and the game is not affected.
func (r *Recorder) Err() error {
	if r == nil {
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.err
}

// Dropped returns how many frames were left out because writing fell behind.
func (r *Recorder) Dropped() int64 {
	if r == nil {
		return 0
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.lost
}

// Close stops recording, writes what is left and returns Err. A frame is
// recorded when the next begins, so the one under way is not in the file.
func (r *Recorder) Close() error {
	if r == nil {
		return nil
	}
	r.finish.Do(func() {
		r.detach()
		r.mu.Lock()
		r.closed = true
		r.mu.Unlock()
		r.signal()
		<-r.done
		if r.file != nil {
			r.fail(r.file.Close())
		}
	})
	return r.Err()
}
