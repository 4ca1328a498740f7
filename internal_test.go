package gameloop

import (
	"context"
	"testing"
	"time"

	"github.com/gameloop-go/gameloop/internal/wait"
)

// A nosySleeper notes what it is asked, and refuses.
type nosySleeper struct{ asked wait.Request }

func (s *nosySleeper) Until(_ context.Context, request wait.Request) error {
	s.asked = request
	return context.Canceled
}

func (*nosySleeper) Wake()  {}
func (*nosySleeper) Close() {}

func TestOnlyARunningPreciseLoopSpins(t *testing.T) {
	for _, c := range []struct {
		precision Precision
		paused    bool
		want      wait.Spin
	}{
		{Balanced, false, wait.ShortSpin}, {Precise, false, wait.LongSpin}, {LowPower, false, wait.NoSpin}, {Exclusive, false, wait.KeepP},
		{Balanced, true, wait.NoSpin}, {Precise, true, wait.NoSpin},
	} {
		loop, err := New(Config{FrameRate: Every(time.Hour), Precision: c.precision})
		if err != nil {
			t.Fatal(err)
		}
		sleeper := new(nosySleeper)
		loop.driver().sleeper = sleeper
		loop.AdvanceTo(loop.Now())
		if c.paused {
			loop.Pause()
		}
		if _, err := loop.Next(t.Context()); err == nil || sleeper.asked.Spin != c.want || sleeper.asked.Deadline != loop.Due() {
			t.Errorf("%v, paused %v: asked for %+v", c.precision, c.paused, sleeper.asked)
		}
		if mayStepAside := sleeper.asked.Leeway > 0; mayStepAside == c.paused {
			t.Errorf("paused %v: the leeway is %v", c.paused, sleeper.asked.Leeway)
		}
	}
}
