package compare

import (
	"context"
	"slices"
	"time"

	"github.com/gameloop-go/gameloop"
)

// The names of the two contenders that every race has.
const (
	ourName    = "gameloop"
	tickerName = "ticker"
)

// Contenders returns the classic loops, as we re-implemented them from their
// descriptions, then time.Ticker, a pure spin and ours. Names choose some.
func Contenders(only ...string) []Contender {
	all := []Contender{
		{"timer", timerLoop},
		{"simple", simpleLoop},
		{"min-time", minimumTime(false)},
		{"min-time-interp", minimumTime(true)},
		{"tick-count", tickCount},
		{"paint-driven", paintDriven},
		{"xna-fixed", xnaFixed},
		{"xna-variable", xnaVariable},
		{"delta-sleep", deltaSleep},
		{tickerName, func(_ context.Context, s *Scene) error { return onTicker(s, s.Period()) }},
		{"spin", pureSpin},
		{ourName, ours},
	}
	return slices.DeleteFunc(all, func(c Contender) bool { return !chosen(c.Name, only) })
}

func chosen(name string, only []string) bool { return len(only) == 0 || slices.Contains(only, name) }

func ours(ctx context.Context, s *Scene) error {
	loop, err := gameloop.New(gameloop.Config{TickRate: s.options.Rate, Precision: s.options.Precision})
	if err != nil {
		return err
	}
	for range loop.Frames(ctx) {
		var step time.Duration
		for tick := range loop.Ticks() {
			step += tick.Delta
		}
		if !s.Frame(step) {
			break
		}
	}
	return nil
}

func onTicker(s *Scene, every time.Duration) error {
	ticker := time.NewTicker(every)
	defer ticker.Stop()
	for s.Frame(s.Period()) {
		<-ticker.C
	}
	return nil
}

// pureSpin is the limit of precision: absolute deadlines, and a whole core.
func pureSpin(_ context.Context, s *Scene) error {
	for next := s.now(); s.Frame(s.Period()); {
		for next += s.Period(); s.now() < next; {
		}
	}
	return nil
}
