package wait

import (
	"errors"
	"sync/atomic"
	"testing"
	"time"
)

const us = time.Microsecond

// unlearned returns a copy that no real sleep has taught.
func unlearned(b *budget) *budget {
	if b == nil {
		return nil
	}
	return &budget{share: b.share, first: b.first, most: b.most, tolerate: b.tolerate}
}

// spinOver returns the share of time left to spare in sleeps of 10 ms, when
// the ith wakes delay(i) late.
func spinOver(b *budget, sleeps int, delay func(i int) time.Duration) (share float64, missed int) {
	const sleep = 10 * time.Millisecond
	var m margin
	var spun time.Duration
	b = unlearned(b)
	for i := range sleeps {
		left := m.before(sleep, b) - delay(i)
		if spun += max(left, 0); left < 0 {
			missed++
		}
		m.learn(delay(i), b)
	}
	return float64(spun) / float64(time.Duration(sleeps)*sleep), missed
}

func TestOneBadSleepDoesNotTeachItToSpin(t *testing.T) {
	usual := func(i int) time.Duration { return 60*us + time.Duration(i%7)*3*us }
	want, missed := spinOver(ShortSpin.spin, 5000, usual)
	got, _ := spinOver(ShortSpin.spin, 5000, func(i int) time.Duration {
		if i == 100 {
			return 190 * time.Millisecond
		}
		return usual(i)
	})
	if got > want || want > 0.01 || missed > 50 {
		t.Errorf("spun for %.4f of the time, against %.4f with %d misses", got, want, missed)
	}
}

func TestSpinningStaysWithinItsBudget(t *testing.T) {
	for budget, most := range map[*budget]float64{NoSpin.spin: 0, ShortSpin.spin: 1.0 / 16, LongSpin.spin: 1.0 / 4} {
		share, _ := spinOver(budget, 5000, func(i int) time.Duration { return time.Duration(i%2*i%3000) * us })
		if share > most {
			t.Errorf("%+v spun for %.4f of the time", budget, share)
		}
		if spin := margin(0).before(100*us, unlearned(budget)); float64(spin) > most*float64(100*us) {
			t.Errorf("%+v spins for %v of 100 µs", budget, spin)
		}
	}
}

func TestSpinningStopsWhileItDoesNotPay(t *testing.T) {
	m, budget := margin(0), unlearned(ShortSpin.spin)
	for range 4000 {
		m.learn(5*time.Millisecond, budget)
	}
	if time.Duration(m) != leastMargin {
		t.Errorf("the margin is %v", time.Duration(m))
	}
}

func TestOnlyFrequentLatenessCountsAsContention(t *testing.T) {
	var c contention
	now, overrun := time.Duration(0), true
	contendedOf := func(count, lateEvery int) (contended int) {
		for i := 1; i <= count; i++ {
			now += 10 * time.Millisecond
			if c.learn(now, time.Duration(max(1-i%lateEvery, 0))*3*time.Millisecond, func() bool { return overrun }); c.contended(now) {
				contended++
			}
		}
		return contended
	}
	if n := contendedOf(10_000, 100); n > 0 {
		t.Errorf("%d sleeps were contended, with one in 100 late", n)
	}
	if n := contendedOf(1000, 20); n < 940 {
		t.Errorf("%d of 1000 sleeps were contended, with one in 20 late", n)
	}
	if contendedOf(500, 1000); c.contended(now) {
		t.Error("still contended after five quiet seconds")
	}
	overrun = false
	if n := contendedOf(1000, 5); n > 0 {
		t.Errorf("%d sleeps were contended, with CPUs to spare", n)
	}
}

func TestLeadFollowsTheMachine(t *testing.T) {
	for _, latest := range []time.Duration{100 * us, 400 * us, 900 * us} {
		spare, missed := spinOver(ShortSpin.lead, 20000, func(i int) time.Duration { return latest * time.Duration(i*37%100) / 100 })
		if missed > 200 || spare*float64(10*time.Millisecond) > float64(latest) {
			t.Errorf("with wake-ups up to %v late, %d overran and %.4f of the time was spare", latest, missed, spare)
		}
	}
}

func TestTheLastHoldIsShort(t *testing.T) {
	for _, left := range []time.Duration{1, 250 * us, 700 * us, 1100 * us, 25 * time.Millisecond} {
		for ; nextHold(left) < left; left -= nextHold(left) {
			if d := nextHold(left); d <= 0 || d > holdSlice {
				t.Fatalf("a hold of %v with %v left", d, left)
			}
		}
		if nextHold(left) != left || left > 300*us {
			t.Errorf("the last hold is %v of %v", nextHold(left), left)
		}
	}
}

func TestRegularDeadlinesStepOffTheKernelsTick(t *testing.T) {
	const handling = 25 * us
	for _, hz := range []time.Duration{60, 120, 144, 240} {
		for _, tick := range []time.Duration{time.Millisecond, 4 * time.Millisecond} {
			for phase := time.Duration(0); phase < tick; phase += 5 * us {
				var s sidestep
				late := 0
				for frame := range time.Duration(600) {
					overshoot := max(handling-(phase+frame*time.Second/hz+s.offset)%tick, 0)
					if s.learn(overshoot); overshoot >= interrupted {
						late++
					}
				}
				if late > 600/longestBeat {
					t.Fatalf("%d of 600 frames at %d Hz met a tick of %v at phase %v", late, hz, tick, phase)
				}
			}
		}
	}
}

func TestIrregularOrConstantLatenessIsNotSidestepped(t *testing.T) {
	for _, gaps := range [][]int{{1}, {3, 4, 7, 2}, {100}} {
		var s sidestep
		for i := range 100 {
			for range gaps[i%len(gaps)] - 1 {
				s.learn(0)
			}
			if s.learn(20 * us); s.offset != 0 {
				t.Fatalf("it stepped aside for gaps of %v", gaps)
			}
		}
	}
}

type brokenAlarm struct{ alarm }

func (brokenAlarm) sleep(time.Duration, *atomic.Bool) error { return errors.ErrUnsupported }

func sleepsFully(t *testing.T, s *Sleeper, count int) {
	t.Helper()
	for range count {
		until := Now() + 3*time.Millisecond
		if err := s.Until(t.Context(), Request{Deadline: until, Spin: ShortSpin}); err != nil || Now() < until {
			t.Fatalf("woke %v early with %v", until-Now(), err)
		}
	}
}

func TestFallsBackWhenTheSystemTimerIsRefused(t *testing.T) {
	for name, open := range map[string]func() (alarm, error){
		"at opening": func() (alarm, error) { return nil, errors.ErrUnsupported },
		"at arming":  func() (alarm, error) { return brokenAlarm{newGoAlarm()}, nil },
	} {
		s := NewSleeper()
		s.machine.openAlarm = open
		before := openAlarms.Load()
		if sleepsFully(t, s, 10); s.bell.system || openAlarms.Load() > before {
			t.Errorf("refused %s, yet a system timer is counted", name)
		}
	}
}

func TestSystemTimerWorksAndCanBeReopened(t *testing.T) {
	if a, err := openSystemAlarm(); err != nil {
		t.Skipf("this system has none: %v", err)
	} else {
		a.close()
	}
	s := NewSleeper()
	for _, crowded := range []bool{false, true, false} {
		s.machine.queued = func() bool { return crowded }
		s.crowding = crowding{}
		s.crowding.look(Now(), s.machine.queued)
		sleepsFully(t, s, 10)
		s.Wake()
		s.nap(time.Hour, crowded)
		if err := s.Until(t.Context(), Request{Deadline: Now() + time.Hour}); err != nil || !s.bell.system {
			t.Errorf("error %v; on the system's timer: %v", err, s.bell.system)
		}
		s.Close()
	}
}

func TestCrowdingBeginsWithALateWakeUpAndEndsAfterAQuietSpell(t *testing.T) {
	var c crowding
	for i, step := range []struct {
		now, late       time.Duration
		queued, crowded bool
	}{
		{0, 100 * us, true, false}, {time.Second, 5 * ms, false, false}, {2 * time.Second, 5 * ms, true, true},
		{5 * time.Second, 0, true, true}, {8 * time.Second, 0, false, true}, {9 * time.Second, 0, true, false},
	} {
		c.learn(step.now, step.late, func() bool { return step.queued })
		if c.crowded(step.now) != step.crowded {
			t.Errorf("after wake-up %d, crowded is %v", i, !step.crowded)
		}
	}
}

// A system timer that never fires stands for one whose goroutine waits behind the busy ones.
type deafAlarm struct {
	alarm
	nudged time.Duration
}

func (a *deafAlarm) sleep(time.Duration, *atomic.Bool) error { panic("it slept on the system's timer") }
func (a *deafAlarm) nudge(d time.Duration)                   { a.nudged = d }

func TestACrowdedProcessSleepsOnGosTimersOnEverySystem(t *testing.T) {
	s, system := NewSleeper(), &deafAlarm{alarm: newGoAlarm()}
	defer s.Close()
	s.machine.openAlarm = func() (alarm, error) { return system, nil }
	s.crowding.until = Now() + time.Hour
	s.nap(ms, true)
	if sleepsFully(t, s, 3); system.nudged == 0 {
		t.Error("the runtime was not nudged")
	}
}
