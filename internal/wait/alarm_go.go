package wait

import (
	"sync/atomic"
	"time"
)

// A goAlarm uses Go's own timers, which work everywhere.
type goAlarm struct {
	timer *time.Timer
	bell  chan struct{}
}

func newGoAlarm() alarm {
	return &goAlarm{timer: time.NewTimer(longestNap), bell: make(chan struct{}, 1)}
}

func (a *goAlarm) sleep(d time.Duration, rung *atomic.Bool) error {
	if rung.Load() {
		return nil
	}
	a.timer.Reset(d)
	select {
	case <-a.timer.C:
	case <-a.bell:
	}
	return nil
}

func (*goAlarm) nudge(time.Duration) {}

func (a *goAlarm) ring() {
	select {
	case a.bell <- struct{}{}:
	default:
	}
}

func (a *goAlarm) close() { a.timer.Stop() }
