package looptest_test

import (
	"slices"
	"testing"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/looptest"
)

const ms = time.Millisecond

func showTimes(t *testing.T, config looptest.DisplayConfig, work time.Duration, frames int) (shown []time.Duration, clock *looptest.Clock) {
	t.Helper()
	clock = new(looptest.Clock)
	config.Rate = gameloop.Hz(100)
	screen, err := looptest.NewDisplay(clock, config)
	if err != nil {
		t.Fatal(err)
	}
	for range frames {
		clock.Advance(work)
		shown = append(shown, screen.Present(0))
	}
	return shown, clock
}

func TestDisplayShowsFramesWhenARealOneWould(t *testing.T) {
	for _, c := range []struct {
		config looptest.DisplayConfig
		work   time.Duration
		every  time.Duration
	}{
		{looptest.DisplayConfig{}, 0, 10 * ms},
		{looptest.DisplayConfig{Jitter: 3 * ms}, 5 * ms, 10 * ms},
		{looptest.DisplayConfig{}, 13 * ms, 20 * ms},
		{looptest.DisplayConfig{Missed: 1}, ms, 20 * ms},
		{looptest.DisplayConfig{VariableRefresh: true}, 13 * ms, 13 * ms},
		{looptest.DisplayConfig{VariableRefresh: true}, 3 * ms, 10 * ms},
		{looptest.DisplayConfig{IgnoreVSync: true}, 3 * ms, 3 * ms},
	} {
		if shown, _ := showTimes(t, c.config, c.work, 3); !slices.Equal(shown, []time.Duration{c.every, 2 * c.every, 3 * c.every}) {
			t.Errorf("%+v: shown at %v", c, shown)
		}
	}
}

func TestThirdBufferHidesALateStart(t *testing.T) {
	for buffers, want := range map[int]time.Duration{2: 2 * time.Second, 3: time.Second, 4: time.Second} {
		shown, clock := showTimes(t, looptest.DisplayConfig{Late: 1, LateBy: 8 * ms, Buffers: buffers}, 5*ms, 100)
		if last := shown[99]; (last-want).Abs() > 10*ms || clock.Now() != last+8*ms-time.Duration(buffers-2)*10*ms {
			t.Errorf("%d buffers: the last picture showed at %v, and the game woke at %v", buffers, last, clock.Now())
		}
	}
}

func TestRateChangesFromTheLastPicture(t *testing.T) {
	screen, err := looptest.NewDisplay(new(looptest.Clock), looptest.DisplayConfig{Rate: gameloop.Hz(100)})
	if err != nil {
		t.Fatal(err)
	}
	screen.Present(0)
	if screen.SetRate(gameloop.Hz(40)) != nil || screen.SetRate(gameloop.Unlimited) == nil {
		t.Error("a good rate was refused, or a bad one accepted")
	}
	if shown := screen.Present(0); shown != 35*ms {
		t.Errorf("shown at %v", shown)
	}
}

func TestSeedDecidesTheRun(t *testing.T) {
	end := func(seed uint64) time.Duration {
		_, clock := showTimes(t, looptest.DisplayConfig{Jitter: ms, Missed: 0.1, Seed: seed}, 0, 100)
		return clock.Now()
	}
	if a, again, b := end(1), end(1), end(2); a != again || a == b {
		t.Errorf("runs ended at %v, %v and %v", a, again, b)
	}
}

func TestBadDisplayIsRefused(t *testing.T) {
	for _, config := range []looptest.DisplayConfig{
		{Rate: gameloop.Unlimited}, {Rate: gameloop.Hz(0)}, {Jitter: -1}, {Missed: 2},
		{Late: 2}, {LateBy: -1}, {Buffers: 1}, {Buffers: 5},
	} {
		if _, err := looptest.NewDisplay(new(looptest.Clock), config); err == nil {
			t.Errorf("%+v was accepted", config)
		}
	}
}

func TestTooFewFramesGetNoScore(t *testing.T) {
	screen, err := looptest.NewDisplay(new(looptest.Clock), looptest.DisplayConfig{})
	if err != nil {
		t.Fatal(err)
	}
	for range 60 {
		screen.Present(0)
	}
	defer func() {
		if recover() == nil {
			t.Error("no panic")
		}
	}()
	screen.AnimationError(95)
}

func TestRunPanicsRatherThanHang(t *testing.T) {
	clock := new(looptest.Clock)
	clock.Advance(-time.Hour)
	for name, config := range map[string]gameloop.Config{"another clock": {}, "no cap": {Clock: clock, FrameRate: gameloop.Unlimited}} {
		t.Run(name, func(t *testing.T) {
			loop, err := gameloop.New(config)
			if err != nil {
				t.Fatal(err)
			}
			defer func() {
				if recover() == nil {
					t.Error("no panic")
				}
			}()
			for range clock.Run(loop, time.Second) {
			}
		})
	}
}
