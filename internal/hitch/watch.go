package hitch

import (
	"sync"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/internal/hook"
	"github.com/gameloop-go/gameloop/internal/stack"
)

// Each sample comes half as late again as the last, so this many reach through ten seconds.
const mostSamples = 18

// A timer that is this late has waited for the driver to be preempted.
const lateTimer = 2 * time.Millisecond

// A Watch samples the frames of one loop. Until one overruns, it costs a timer that is
// put off in every frame.
type Watch struct {
	loop *gameloop.Loop

	mu       sync.Mutex
	timer    *time.Timer
	usual    usual
	root     stack.Root
	index    int64 // of the frame that is watched, or -1
	began    time.Time
	covered  time.Duration // by its samples
	due      time.Duration // when the next sample is, after began
	wasLate  bool          // whether the last sample came late
	findings Findings
}

// NewWatch returns a watch that begins with the first call of Turn.
func NewWatch(loop *gameloop.Loop) *Watch {
	w := &Watch{loop: loop, index: -1}
	w.timer = time.AfterFunc(time.Hour, w.sample)
	w.timer.Stop()
	return w
}

// Turn is called by an observer of the loop. It returns what was found in the frame that
// has finished and whether that was a hitch, and watches the next.
func (w *Watch) Turn(finished gameloop.Timing) (found Findings, hitched bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.wasLate {
		w.doubtLastSample(finished.TickTime + finished.DrawTime)
	}
	found, hitched = w.findings, w.usual.add(finished)
	w.index, w.began, w.covered, w.findings = finished.Index+1, time.Now(), 0, Findings{}
	w.due, w.wasLate = w.usual.patience(), false
	if stack.Supported {
		w.root.Capture()
		w.timer.Reset(w.due)
	}
	return found, hitched
}

// doubtLastSample deals with a sample that came late, in a frame that worked for so long. No idle thread watches a timer
// that is put off in every frame, so it may fire only when the driver is preempted, which in assembly is at its end.
// If no more than the usual work followed, the sample may be of that work, and is left out.
func (w *Watch) doubtLastSample(work time.Duration) {
	w.usual.alert = alertFrames // A timer that fires in every frame is on time.
	if f := &w.findings; work-w.covered < w.usual.work*5/4 {
		f.Samples, f.LeftOut = f.Samples[:len(f.Samples)-1], f.LeftOut+1
	}
}

// Stop returns what was found in the frame under way, and watches no further until Turn.
func (w *Watch) Stop() (found Findings) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.timer.Stop()
	found, w.findings, w.index = w.findings, Findings{}, -1
	w.wasLate = false
	return found
}

// working reports whether the frame that is watched is still at its own work.
func (w *Watch) working() (gameloop.Timing, bool) {
	t, _ := hook.Of(w.loop).TimingSoFar()
	return t, t.Index == w.index && t.WaitTime == 0 && !t.Background
}

// sample holds no lock over the snapshot, so the driver never waits for it.
func (w *Watch) sample() {
	w.mu.Lock()
	before, working := w.working()
	root, elapsed, first := w.root, time.Since(w.began), len(w.findings.Samples) == 0
	if working {
		w.findings.LeftOut++ // until it is in
	}
	w.mu.Unlock()
	if !working {
		return
	}

	var found stack.Stack
	snapshot, err := stack.Take(first)
	ok := err == nil
	if ok {
		found, ok = snapshot.Driver(&root)
	}

	w.mu.Lock()
	defer w.mu.Unlock()
	// Otherwise the snapshot may be of whatever came next.
	if after, working := w.working(); !working || after.Index != before.Index {
		return
	}
	if f := &w.findings; ok {
		f.Samples = append(f.Samples, Sample{Length: elapsed - w.covered, Tick: before.FirstTick + max(before.Ticks-1, 0), Stack: found})
		f.LeftOut, w.covered = f.LeftOut-1, elapsed
		w.wasLate = elapsed-w.due > lateTimer
	}
	if len(w.findings.Samples)+w.findings.LeftOut < mostSamples {
		wait := max(elapsed/2, soonestSample)
		w.due = time.Since(w.began) + wait
		w.timer.Reset(wait)
	}
}
