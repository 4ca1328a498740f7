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
	"github.com/gameloop-go/gameloop/internal/hitch"
	"github.com/gameloop-go/gameloop/internal/hook"
	"github.com/gameloop-go/gameloop/internal/recording"
)

const (
	// bufferRows is over two minutes at 60 FPS, in about 3 MB.
	bufferRows = 8192
	writeEvery = 100 * time.Millisecond
	noPhase    = -1
)

// A Recorder records one loop. Any goroutine may call its
// methods. A nil Recorder does
// nothing, so a game can mark its phases whether or not it is recording.
type Recorder struct {
	loop   *gameloop.Loop
	names  []string
	detach func()
	wake   chan struct{}
	done   chan struct{}
	file   io.Closer // if Create opened it
	finish sync.Once

	mu        sync.Mutex
	next      recording.Row // the frame under way
	marks     []string      // its
	phase     int
	began     time.Duration // the phase
	collector collector
	watch     *hitch.Watch // or nil
	waiting   batch
	lost      int64
	closed    bool
	err       error
}

// A batch is rows on their way to the file, and the storage of their marks.
type batch struct {
	rows  []recording.Row
	marks []string
}

func newBatch() batch {
	return batch{make([]recording.Row, 0, bufferRows+1), make([]string, 0, bufferRows/8)}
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
		wake: make(chan struct{}, 1), done: make(chan struct{}), waiting: newBatch(), marks: make([]string, 0, mostMarks),
	}
	r.collector.start()
	go r.write(recording.NewWriter(w, r.names), newBatch())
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
	r.mu.Lock()
	defer r.mu.Unlock()
	r.endPhase(0)
	if r.phase = slices.Index(r.names, phase); r.phase == noPhase && r.err == nil {
		r.err = fmt.Errorf("record: phase %q was not declared", phase)
	}
}

// End ends the current phase. The end of the frame does so too.
func (r *Recorder) End() {
	if r != nil {
		r.mu.Lock()
		defer r.mu.Unlock()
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
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed {
		return
	}
	r.endPhase(timing.WaitTime)
	if r.watch != nil {
		r.next.Findings, _ = r.watch.Turn(timing)
	}
	if r.add(timing); len(r.waiting.rows) == bufferRows/4 {
		r.signal()
	}
}

// addLast ends the file. What follows the last frame's work is the game's shutdown, which is no frame.
func (r *Recorder) addLast() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed, r.next.Last = true, true; r.watch != nil {
		r.next.Findings = r.watch.Stop()
	}
	if timing, begun := hook.Of(r.loop).TimingSoFar(); begun {
		r.endPhase(timing.WaitTime)
		timing.RealDelta, timing.WaitTime, timing.PresentTime = timing.RealDelta-timing.WaitTime, 0, 0
		r.add(timing)
	}
}

// add queues the frame under way. If there is no room, its marks go with the next.
func (r *Recorder) add(timing gameloop.Timing) {
	row, b := &r.next, &r.waiting
	row.Timing, row.Lost = timing, r.lost
	row.Collections, row.Collecting = r.collector.since()
	if len(b.rows) < bufferRows || row.Last {
		b.marks = append(b.marks, r.marks...)
		row.Marks, r.marks = b.marks[len(b.marks)-len(r.marks):], r.marks[:0]
		b.rows = append(b.rows, *row)
	} else {
		r.lost++
	}
	*row = recording.Row{Start: row.Start + timing.RealDelta, Sampling: row.Sampling}
}

func (r *Recorder) signal() {
	select {
	case r.wake <- struct{}{}:
	default:
	}
}

// write swaps buffers with the loop, so that the lock is never held over I/O.
func (r *Recorder) write(w *recording.Writer, b batch) {
	defer close(r.done)
	ticker := time.NewTicker(writeEvery)
	defer ticker.Stop()
	for {
		r.mu.Lock()
		b, r.waiting = r.waiting, batch{b.rows[:0], b.marks[:0]}
		closed := r.closed
		r.mu.Unlock()

		if err := w.Write(b.rows); err != nil || closed {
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

// Close stops recording, writes what is left and returns Err. The last row is the
// work of the frame under way.
func (r *Recorder) Close() error {
	if r == nil {
		return nil
	}
	r.finish.Do(func() {
		r.addLast()
		r.detach()
		r.signal()
		<-r.done
		if r.file != nil {
			r.fail(r.file.Close())
		}
	})
	return r.Err()
}
