package gameloop_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	. "github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/internal/hook"
	"github.com/gameloop-go/gameloop/internal/shared"
	"github.com/gameloop-go/gameloop/looptest"
)

// A screen has two buffers, and needs a margin before a refresh that the loop is not told of.
type screen struct {
	*rig
	period, margin time.Duration
	random         *rand.Rand
	begin          func() // a frame
	unmarked       bool   // the game never calls BeginWait
	shown          time.Duration
}

func newScreen(tb testing.TB, hz float64, config Config) *screen {
	tb.Helper()
	config.VSync = true
	s := &screen{rig: newRig(tb, config), period: Hz(hz).Period(), margin: ms, random: rand.New(rand.NewPCG(1, 2))}
	s.begin = func() { s.next() }
	return s
}

// A showing is how some frames reached the screen.
type showing struct {
	lag       time.Duration // the mean, from a frame's start
	refreshes []int         // for which each picture before stayed
	errorP95  time.Duration
}

func (s showing) missed(every int) float64 {
	return 100 * float64(countOther(s.refreshes, every)) / float64(len(s.refreshes))
}

func (s *screen) show(works ...time.Duration) (result showing) {
	var errors []time.Duration
	for _, work := range works {
		s.begin()
		began := s.clock.Now()
		if s.clock.Advance(work); !s.unmarked {
			s.BeginWait()
		}
		shown := (s.clock.Now()+s.margin-1)/s.period*s.period + s.period
		s.clock.Advance(shown - s.clock.Now() + time.Duration(s.random.Int64N(int64(500*us))))
		result.lag += (shown - began) / time.Duration(len(works))
		result.refreshes, errors = append(result.refreshes, int((shown-s.shown)/s.period)), append(errors, (s.frame.Delta-(shown-s.shown)).Abs())
		s.shown = shown
	}
	slices.Sort(errors)
	result.errorP95 = errors[len(errors)*95/100]
	return result
}

func (s *screen) steady(frames int, work time.Duration) showing {
	return s.show(slices.Repeat([]time.Duration{work}, frames)...)
}

func TestLowLatencyStartsLateAndMovesAsTheDisplayDoes(t *testing.T) {
	for _, hz := range []float64{59.94, 60, 120.3, 144} {
		for _, every := range []int{0, 1, 2, 3} {
			for _, host := range []string{"Next", "sleeps, then Next", "sleeps, then AdvanceTo"} {
				if every > 0 && strings.HasSuffix(host, "AdvanceTo") {
					continue
				}
				t.Run(fmt.Sprint(hz, "/", every, "/", host), func(t *testing.T) {
					config := Config{LowLatency: true}
					if every > 0 {
						config.FrameRate = Hz(math.Round(hz) / float64(every))
					}
					s := newScreen(t, hz, config)
					s.begin = hostOf(s, host)
					s.steady(600, 2*ms)
					got := s.steady(3000, 2*ms)
					near(t, "lag", got.lag, 4*ms, 700*us)
					equal(t, "missed", got.missed(max(every, 1)), 0)
					near(t, "animation error", got.errorP95, 0, 50*us)
					equal(t, "Dropped", s.dropped, 0)
				})
			}
		}
	}
}

func hostOf(s *screen, host string) func() {
	return func() {
		due := s.Due()
		// As package ebitenloop does, the second host looks at the display now and then.
		if host == "sleeps, then AdvanceTo" || host == "sleeps, then Next" && s.Stats().Locked && s.frames%24 != 0 {
			must(s.tb, s.clock.SleepUntil(context.Background(), due+100*us))
		}
		if before := s.clock.Now(); host == "sleeps, then AdvanceTo" {
			s.at(before)
		} else if s.next(); s.clock.Now() != max(before, due) {
			s.tb.Fatalf("Due was %v, and Next returned at %v", due, s.clock.Now())
		}
	}
}

func TestTheMarginIsLearnedAndShrinksAgain(t *testing.T) {
	s := newScreen(t, 60, Config{LowLatency: true})
	s.steady(300, 2*ms)
	s.margin = 7 * ms
	learning := s.steady(300, 2*ms)
	near(t, "Missed", float64(s.Stats().Missed), 3*learning.missed(1), 0.1)
	near(t, "misses while learning", s.Stats().Missed, 4, 3)
	rough := s.steady(30_000, 2*ms)
	near(t, "misses", rough.missed(1), 0, 0.04)
	near(t, "lag", rough.lag, 10*ms, 1500*us)
	s.margin = ms
	s.steady(10_000, 2*ms)
	near(t, "lag", s.steady(100, 2*ms).lag, 3500*us, 100*us)
	near(t, "Delay", s.Stats().Delay, 13*ms, 300*us)
}

func TestOneLongFrameCostsNoLastingLag(t *testing.T) {
	for _, long := range []time.Duration{3 * ms, 9 * ms, 200 * ms} {
		s := newScreen(t, 60, Config{LowLatency: true})
		s.steady(300, 2*ms)
		s.show(long, 2*ms, 2*ms, 2*ms, 2*ms, 2*ms)
		near(t, "lag", s.steady(20, 2*ms).lag, 3500*us, 100*us)
	}
}

func TestLowLatencyWithNothingToGainChangesNothing(t *testing.T) {
	for name, prepare := range map[string]func(*screen){
		"no BeginWait":   func(s *screen) { s.unmarked = true },
		"early input":    func(s *screen) { hook.Of(s.Loop).InputIsEarly() },
		"turned off":     func(s *screen) { s.steady(200, 2*ms); s.SetLowLatency(false) },
		"Due is ignored": func(s *screen) { s.begin = func() { s.at(s.clock.Now()) } },
	} {
		s := newScreen(t, 60, Config{LowLatency: true})
		prepare(s)
		if got := s.steady(600, 2*ms); got.lag < 16*ms || got.missed(1) > 0 || s.Stats().Delay != 0 {
			t.Errorf("%s: lag %v, %v%% missed, a delay of %v", name, got.lag, got.missed(1), s.Stats().Delay)
		}
	}
}

func TestLowLatencyDoesNoHarm(t *testing.T) {
	for name, config := range map[string]looptest.DisplayConfig{
		"no vsync": {IgnoreVSync: true}, "variable": {VariableRefresh: true, Rate: Hz(144)}, "slow": {Rate: Hz(240)},
		"three buffers": {Buffers: 3, Jitter: ms}, "missing": {Missed: 0.1, Jitter: ms}, "covered": {},
	} {
		for _, frameRate := range []Rate{{}, Hz(60), Hz(45)} {
			var frames [2]int
			for i := range frames {
				r, random := newRig(t, Config{VSync: true, LowLatency: i == 1, FrameRate: frameRate}), rand.New(rand.NewPCG(1, 2))
				display, err := looptest.NewDisplay(r.clock, config)
				must(t, err)
				for frame := range r.clock.Run(r.Loop, 30*time.Second) {
					r.take(frame)
					work := 5*ms + time.Duration(random.Int64N(int64(4*ms)))
					if name == "covered" {
						work = 300 * us
					}
					r.clock.Advance(work)
					if r.BeginWait(); name != "covered" || frame.Index < 300 {
						display.Present(frame.Time)
					}
				}
				frames[i] = r.frames
				near(t, "ticks", r.ticks, 1800, 3)
			}
			near(t, fmt.Sprint(name, " at ", frameRate, ": frames"), frames[1], frames[0], frames[0]/100)
		}
	}
}

func TestLowLatencyDrawsTheNewestTickIfEveryFrameRunsOne(t *testing.T) {
	for _, c := range []struct {
		hz, lock float64
		newest   bool
	}{{60, 0, true}, {59.94, 0.01, true}, {59.94, 0, false}, {144, 0, false}} {
		s := newScreen(t, c.hz, Config{LowLatency: true, DisplayLock: c.lock})
		s.steady(200, 2*ms)
		for range 100 {
			s.begin = func() {
				s.next()
				equal(t, fmt.Sprint(c, " is the newest"), s.frame.Alpha == 1 && s.tick.To == s.clock.Now(), c.newest)
			}
			s.show(2 * ms)
		}
	}
	r := started(t, Config{LowLatency: true})
	r.next()
	equal(t, "Alpha without VSync", r.frame.Alpha, 1)
	must(t, r.SetSpeed(0.25))
	for r.next() == 0 {
		equal(t, "Alpha until the next tick", r.frame.Alpha, 1)
	}
	near(t, "Alpha after it", r.frame.Alpha, 0, 0.25)
}

func TestTheDelayIsWaitingAndAllocatesNothing(t *testing.T) {
	s := newScreen(t, 60, Config{LowLatency: true})
	s.steady(300, 2*ms)
	var last Timing
	s.Observe(func(timing Timing) { last = timing })
	s.steady(2, 2*ms)
	equal(t, "work", last.DrawTime+last.TickTime+last.Late, 2*ms)
	near(t, "presenting", last.PresentTime, 1700*us, 300*us)
	equal(t, "allocations", testing.AllocsPerRun(100, func() {
		s.next()
		s.BeginWait()
		s.clock.Advance(s.period - s.clock.Now()%s.period)
	}), 0)
}

func TestATickBudgetKeepsTheFrameRate(t *testing.T) {
	r := newRig(t, Config{})
	equal(t, "a negative budget is refused", r.SetTickBudget(-1) != nil, true)
	must(t, r.SetSpeed(1000))
	play := func(budget, cost time.Duration) {
		must(t, r.SetTickBudget(budget))
		r.frames, r.ticks, r.dropped = 0, 0, 0
		for frame := range r.clock.Run(r.Loop, time.Second-1) {
			r.frames, r.dropped = r.frames+1, r.dropped+frame.Dropped
			for range 2 { // The budget is the frame's.
				for range r.Ticks() {
					r.ticks++
					r.clock.Advance(cost)
				}
			}
		}
	}
	play(12*ms, 500*us)
	play(12*ms, 500*us)
	near(t, "frames", r.frames, 60, 1)
	equal(t, "ticks", r.ticks, 24*r.frames)
	near(t, "time run or dropped", r.dropped+time.Duration(r.ticks)*time.Second/60/1000, time.Duration(r.frames)*time.Second/60, 100*us)
	must(t, r.SetCatchUp(100, time.Second))
	play(1, ms)
	equal(t, "ticks under the least budget", r.ticks, r.frames)
	equal(t, "Owed", r.Stats().Owed, 60)
}

func TestFillingSpareTimeLocksInNoLowRate(t *testing.T) {
	for _, hint := range []Rate{{}, Hz(120)} {
		for _, before := range []int{0, 300} {
			for _, stalls := range []int{1, 2, 100} {
				if before == 0 && stalls > 2 && hint == (Rate{}) {
					continue // Nothing has ever said that the display is faster.
				}
				s := newScreen(t, 120, Config{RefreshHint: hint})
				s.begin = func() { s.next(); s.clock.Advance(max(s.TimeLeft()-2*ms, 0)) }
				s.steady(before+1, 0)
				s.Resync()
				s.steady(stalls, 80*ms)
				s.steady(60, 0)
				equal(t, fmt.Sprint("missed, with ", hint, before, stalls), s.steady(100, 0).missed(1), 0)
			}
		}
	}
}

func TestHalfRateIsEvenOnARealPanel(t *testing.T) {
	for _, hz := range []float64{119.5, 119.88, 120, 120.3, 120.5} {
		s := newScreen(t, hz, Config{FrameRate: Hz(60)})
		s.steady(120, 2*ms)
		equal(t, fmt.Sprint("uneven at ", hz), s.steady(10_000, 2*ms).missed(2), 0)
	}
}

// BenchmarkWorkloads gives the lag, the misses and the animation error of low latency on
// ../shared/workloads, beside the published figures for RetroArch's rule.
func BenchmarkWorkloads(b *testing.B) {
	retroArch := map[string]float64{
		"light-60": 6.6, "heavy-60": 15.6, "light-144": 2.8, "scenes-60": 10.2, "hiccups-60": 8.7, "collections-60": 9.5,
		"spikes-60": 11, "real-re2-60": 8.9, "real-metro-60": 9.3,
	}
	paths, err := filepath.Glob(filepath.Join(shared.Path(b, "workloads"), "*.csv"))
	must(b, err)
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), ".csv")
		hz, err := ParseRate(name[strings.LastIndex(name, "-")+1:])
		must(b, err)
		data, err := os.ReadFile(path)
		must(b, err)
		var works []time.Duration
		for _, row := range strings.Fields(string(data))[1:] {
			micro, err := strconv.ParseFloat(row, 64)
			must(b, err)
			works = append(works, time.Duration(micro*1000))
		}
		b.Run(name, func(b *testing.B) {
			got := newScreen(b, hz.Hz(), Config{LowLatency: true}).show(works...)
			for unit, value := range map[string]float64{
				"ns/op": 0, "lag-ms": got.lag.Seconds() * 1000, "RetroArch-ms": retroArch[name], "missed-%": got.missed(1), "error-µs": got.errorP95.Seconds() * 1e6,
			} {
				b.ReportMetric(value, unit)
			}
		})
	}
}
