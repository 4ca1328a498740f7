package gameloop_test

import (
	"errors"
	"flag"
	"os"
	"testing"
	"time"

	"pgregory.net/rapid"

	. "github.com/gameloop-go/gameloop"
)

// TestMain seeds the property tests, so that every run is the same. Pass
// -rapid.seed=0 to explore.
func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "400"), flag.Set("rapid.steps", "100")); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

var (
	anyRate = rapid.OneOf(
		rapid.SampledFrom([]Rate{{}, Hz(60), Hz(59.94), Hz(144), Hz(1), Hz(1000), Ratio(4194304, 70224), Every(time.Hour)}),
		rapid.Custom(func(t *rapid.T) Rate { return Hz(rapid.Float64Range(0.01, 5000).Draw(t, "hz")) }),
	)
	anyGap = rapid.Custom(func(t *rapid.T) time.Duration {
		scale := rapid.SampledFrom([]time.Duration{1, us, ms, ms, time.Second / 60, time.Second, time.Hour}).Draw(t, "scale")
		return scale * time.Duration(rapid.IntRange(0, 40).Draw(t, "count"))
	})
)

// A model drives a loop with a hostile clock and checks each frame.
type model struct {
	*rig
	realTime bool          // keep to speed 1, never paused, and check conservation
	elapsed  time.Duration // real time that the loop should account for
	resync   bool
	untaken  bool
}

func (m *model) check(t *rapid.T, frame Frame) {
	before := m.frame
	holds := func(ok bool, what string) {
		if !ok {
			t.Fatalf("%s:\n%+v, then\n%+v\nlast tick %+v", what, before, frame, m.tick)
		}
	}
	holds(frame.Index == before.Index+1, "frames are numbered in order")
	holds(frame.Delta >= 0 && frame.RealDelta >= 0 && frame.Dropped >= 0, "no duration is negative")
	holds(frame.Alpha >= 0 && frame.Alpha <= 1, "Alpha is in range")
	holds(!m.Variable() || frame.Alpha == 1 && !frame.Slow, "a variable step is whole and never slow")
	holds(!m.resync || frame.Delta == 0, "Resync gives a zero Delta")
	holds(frame.Dropped > 0 || m.untaken || m.Speed() != 1 || frame.Time-before.Time <= frame.Delta, "Delta accounts for Time")

	most, taken := rapid.SampledFrom([]int{0, 1, 2000, 2000, 2000}).Draw(t, "most ticks"), 0
	m.untaken = most == 0
	if most > 0 {
		for tick := range m.Ticks() {
			holds(tick.Index == int64(m.ticks), "ticks are numbered in order")
			holds(tick.Time > m.tick.Time && tick.Time <= frame.Time+1, "ticks move forward, within the frame")
			holds(tick.From <= tick.To && tick.To <= m.Now(), "a tick stands for time that has passed")
			holds(m.Variable() || tick.Delta == m.TickRate().Period(), "fixed ticks have the tick rate's size")
			m.tick, m.ticks, taken = tick, m.ticks+1, taken+1
			if m.untaken = taken == most; m.untaken {
				break
			}
		}
	}
	holds(!m.Paused() || taken <= 1, "a paused frame runs at most a step")
	if taken > 0 && !m.untaken {
		ahead := time.Duration(frame.Alpha * float64(m.tick.Delta))
		if m.Variable() {
			ahead = 0
		}
		holds((frame.Time-m.tick.Time-ahead).Abs() <= 2, "Time is the last tick's plus Alpha of a step")
	}

	m.frame, m.dropped = frame, m.dropped+frame.Dropped
	if !m.resync {
		m.elapsed += frame.RealDelta
	}
	m.resync = false
	stats := m.Stats()
	holds(stats.Ticks == int64(m.ticks) && stats.Frames == frame.Index+1 && stats.Dropped == m.dropped, "totals agree")
	holds(stats.MinFPS <= stats.FPS*1.0001 && stats.FPS <= stats.MaxFPS && stats.P50 <= stats.P99, "statistics are ordered")
}

func (m *model) actions(paced bool) map[string]func(*rapid.T) {
	ok := func(t *rapid.T, err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	offer := func(t *rapid.T, gap time.Duration) {
		m.clock.Advance(gap)
		if frame, began := m.AdvanceTo(m.Now()); began {
			m.check(t, frame)
		}
	}
	actions := map[string]func(*rapid.T){
		"advance": func(t *rapid.T) { offer(t, anyGap.Draw(t, "gap")) },
		"next": func(t *rapid.T) {
			frame, err := m.Next(t.Context())
			ok(t, err)
			m.check(t, frame)
		},
		"tick rate": func(t *rapid.T) { ok(t, m.SetTickRate(anyRate.Draw(t, "rate"))) },
		"variable":  func(t *rapid.T) { m.SetVariable(rapid.Bool().Draw(t, "on")) },
		"max lag":   func(t *rapid.T) { ok(t, m.SetMaxLag(min(anyGap.Draw(t, "lag"), 24*time.Hour))) },
	}
	if paced {
		actions["cap"] = func(t *rapid.T) { ok(t, m.SetFrameRate(rapid.OneOf(anyRate, rapid.Just(Unlimited)).Draw(t, "cap"))) }
		actions["vsync"] = func(t *rapid.T) { m.SetVSync(rapid.Bool().Draw(t, "on")) }
		actions["hint"] = func(t *rapid.T) { ok(t, m.SetRefreshHint(anyRate.Draw(t, "hint"))) }
		actions["refreshes"] = func(t *rapid.T) {
			period := rapid.SampledFrom([]time.Duration{100 * us, time.Second / 144, time.Second / 60}).Draw(t, "period")
			for i := range time.Duration(60) {
				offer(t, period+(i%3-1)*period/16)
			}
		}
	}
	if !paced || !m.realTime {
		actions["back"] = func(t *rapid.T) { offer(t, -anyGap.Draw(t, "gap")) }
		actions["resync"] = func(*rapid.T) { m.Resync(); m.resync = true }
	}
	if !m.realTime {
		actions["speed"] = func(t *rapid.T) {
			ok(t, m.SetSpeed(rapid.OneOf(rapid.Just(1.0), rapid.Float64Range(0, 1000)).Draw(t, "speed")))
		}
		actions["lock"] = func(t *rapid.T) { ok(t, m.SetDisplayLock(rapid.Float64Range(0, 0.1).Draw(t, "tolerance"))) }
		actions["pause"] = func(*rapid.T) { m.Pause() }
		actions["resume"] = func(*rapid.T) { m.Resume() }
		actions["step"] = func(*rapid.T) { m.Step() }
	}
	return actions
}

func TestInvariantsHoldUnderEverySetter(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		m := &model{rig: started(t, Config{})}
		rt.Repeat(m.actions(true))
	})
}

func TestTimeIsConserved(t *testing.T) {
	for paced, bound := range map[bool]time.Duration{false: 0, true: 20 * ms} {
		rapid.Check(t, func(rt *rapid.T) {
			m := &model{rig: started(t, Config{FrameRate: Unlimited}), realTime: true}
			actions := m.actions(paced)
			actions[""] = func(rt *rapid.T) {
				if off := m.frame.Time + m.dropped - m.elapsed; off.Abs() > bound {
					rt.Fatalf("game time and dropped time are %v from real time", off)
				}
			}
			rt.Repeat(actions)
		})
	}
}

func TestOnTimeFramesRunOneTickOnAnyLateClock(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		r := started(t, Config{TickRate: anyRate.Draw(rt, "rate")})
		for range 50 {
			r.at(r.Due() + anyGap.Draw(rt, "late"))
			if rapid.Bool().Draw(rt, "change") {
				must(t, r.SetTickRate(anyRate.Draw(rt, "rate")))
			}
			overdue := r.Due() < r.Now()
			if ticks := r.next(); ticks != 1 && !overdue {
				rt.Fatalf("an on-time frame ran %d ticks: %+v", ticks, r.frame)
			}
		}
	})
}
