package gameloop_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"pgregory.net/rapid"

	. "github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/looptest"
)

// A phase is a stretch in which a game and its host do the same.
type phase struct {
	hz         float64
	work, host time.Duration
	uneven     time.Duration // is the most that a frame works longer
	length     time.Duration
	paused     bool
	sleeps     bool // the host sleeps until Due by itself, which hides its swap from the loop
}

// A sight is what the player saw of a phase, once it had settled.
type sight struct {
	frames, repeats int
	missed          int // as the loop counted them
	lag, longest    time.Duration
}

func watchHost(tb rapid.TB, config looptest.DisplayConfig, low bool, settling time.Duration, phases ...phase) (sights []sight) {
	clock := new(looptest.Clock)
	loop, _ := New(Config{Clock: clock, VSync: true, LowLatency: low})
	display, err := looptest.NewDisplay(clock, config)
	if err != nil {
		tb.Fatal(err)
	}
	var last time.Duration
	random := rand.New(rand.NewPCG(1, 2))
	for _, p := range phases {
		_ = display.SetRate(Hz(p.hz))
		var s sight
		from := clock.Now() + settling
		var missed int64
		loop.Resume()
		if p.paused {
			loop.Pause()
		}
		for end := clock.Now() + p.length; clock.Now() < end; {
			if p.sleeps {
				clock.Advance(max(loop.Due()-clock.Now(), 0))
			}
			frame, err := loop.Next(context.Background())
			if err != nil {
				tb.Fatal(err)
			}
			began := clock.Now()
			clock.Advance(p.work + time.Duration(random.Float64()*float64(p.uneven)))
			loop.BeginWait()
			clock.Advance(p.host)
			shown := display.Present(frame.Time)
			if began < from {
				missed = loop.Stats().Missed
			} else {
				s.frames, s.lag, s.longest = s.frames+1, s.lag+shown-began, max(s.longest, shown-last)
				s.repeats += max(int((shown-last).Seconds()*p.hz+0.5)-1, 0)
			}
			last = shown
		}
		s.missed = int(loop.Stats().Missed - missed)
		s.lag /= time.Duration(max(s.frames, 1))
		sights = append(sights, s)
	}
	return sights
}

func TestLowLatencyNeverMakesThingsWorse(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		config := looptest.DisplayConfig{
			Buffers: rapid.IntRange(2, 3).Draw(t, "buffers"), VariableRefresh: rapid.IntRange(0, 3).Draw(t, "variable") == 3,
			Jitter: time.Duration(rapid.IntRange(0, 500).Draw(t, "jitter")) * us, Missed: rapid.SampledFrom([]float64{0, 0.005}).Draw(t, "missed"),
		}
		var phases []phase
		sleeps := rapid.Bool().Draw(t, "sleeps")
		for range 2 {
			phases = append(phases, phase{
				hz:     rapid.SampledFrom([]float64{60, 59.94, 75, 120, 144, 240}).Draw(t, "hz"),
				work:   time.Duration(rapid.IntRange(1, 6).Draw(t, "work")) * ms,
				host:   time.Duration(rapid.IntRange(0, 8).Draw(t, "host")) * ms,
				paused: rapid.IntRange(0, 3).Draw(t, "paused") == 3,
				sleeps: sleeps,
				// With exactly even work, a game that never waits would keep one phase to the display, and its lag would be luck.
				uneven: 100 * us,
				length: 35 * time.Second,
			})
		}
		off, on := watchHost(t, config, false, 5*time.Second, phases...), watchHost(t, config, true, 5*time.Second, phases...)
		for i := range phases {
			repeats := func(s sight) float64 { return 100 * float64(s.repeats) / float64(s.frames+s.repeats) }
			if on[i].frames < off[i].frames*99/100 || repeats(on[i]) > repeats(off[i])+0.5 || on[i].lag > off[i].lag+100*us {
				t.Fatalf("in %+v of %+v, %+v became %+v", phases[i], config, off[i], on[i])
			}
		}
	})
}

func lightGame(hz float64, host, length time.Duration) phase {
	return phase{hz: hz, work: 2 * ms, host: host, length: length}
}

func TestAHostThatSleepsByItselfFindsAFasterDisplay(t *testing.T) {
	for _, hz := range []float64{120, 144, 240} {
		before, after := lightGame(60, 0, 20*time.Second), lightGame(hz, 0, 15*time.Second)
		before.sleeps, after.sleeps = true, true
		seen := watchHost(t, looptest.DisplayConfig{Jitter: 100 * us}, true, 5*time.Second, before, after)[1]
		near(t, fmt.Sprint("frames in ten seconds at ", hz), float64(seen.frames), 10*hz, 2)
	}
}

func TestAHostThatCallsExactlyWhenDueKeepsItsDelay(t *testing.T) {
	s := newScreen(t, 60, Config{LowLatency: true})
	s.begin = func() { s.at(max(s.Due(), s.clock.Now())) }
	s.steady(600, 2*ms)
	near(t, "lag", s.steady(600, 2*ms).lag, 4*ms, ms)
}

func TestLowLatencyOnAwkwardHosts(t *testing.T) {
	light, heavy := lightGame(60, 0, 30*time.Second), lightGame(60, 7*ms, 30*time.Second)
	near(t, "lag beside others' misses", watchHost(t, looptest.DisplayConfig{Missed: 0.005}, true, 5*time.Second, light, light)[1].lag, 4*ms, 3*ms)
	for _, buffers := range []int{2, 3} {
		slow := watchHost(t, looptest.DisplayConfig{Buffers: buffers}, true, 5*time.Second, lightGame(60, 6*ms, time.Minute))[0]
		near(t, "repeated pictures in a minute", slow.repeats, 0, 5)
		near(t, "Missed", slow.missed, slow.repeats, 1)
	}
	resumed := watchHost(t, looptest.DisplayConfig{}, true, 0, heavy, light, lightGame(60, 7*ms, 3*time.Second))[2]
	near(t, "misses after a menu", resumed.repeats, 0, 1)
	variable := watchHost(t, looptest.DisplayConfig{VariableRefresh: true}, true, time.Second, lightGame(144, 8*ms, time.Minute))[0]
	near(t, "the longest frame with variable refresh", variable.longest, 10*ms, ms)
}

func TestTheFrameThatWasSlowIsTheLongOne(t *testing.T) {
	for _, spike := range []time.Duration{9 * ms, 20 * ms} {
		s := newScreen(t, 60, Config{LowLatency: true})
		s.steady(300, 2*ms)
		var long []string
		s.Observe(func(timing Timing) {
			if timing.RealDelta > 18*ms {
				long = append(long, fmt.Sprint(timing.DrawTime, (timing.RealDelta+s.period/2)/s.period))
			}
		})
		shown := s.show(spike).refreshes[0]
		s.steady(300, 2*ms)
		equal(t, "the long frames", fmt.Sprint(long), fmt.Sprint([]string{fmt.Sprint(spike, time.Duration(shown))}))
	}
}

func TestStatsSayWhyThereIsNoDelay(t *testing.T) {
	s := newScreen(t, 60, Config{LowLatency: true})
	reason := func(work time.Duration) string {
		s.steady(100, work)
		return s.Stats().NoDelay
	}
	equal(t, "with room", reason(2*ms), "")
	equal(t, "with none", reason(15*ms), "the game and the host need the whole refresh")
	must(t, s.SetFrameRate(Hz(45)))
	reason(2 * ms)
	equal(t, "under a cap of 45", reason(2*ms), "the frame cap is not a whole fraction of the refresh rate")
	must(t, s.SetFrameRate(Rate{}))
	s.unmarked = true
	equal(t, "unmarked", reason(2*ms), "the game does not call BeginWait before its swap")
	s.SetLowLatency(false)
	equal(t, "off", reason(2*ms), "")
}
