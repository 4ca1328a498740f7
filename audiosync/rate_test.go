package audiosync_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/audiosync"
)

func TestEmulatorNeverRunsDry(t *testing.T) {
	if testing.Short() {
		t.Skip("it simulates four hours of sound")
	}
	const sampleRate, block, target = 48000.0, 512.0, 50 * ms
	gameBoy := gameloop.Ratio(4194304, 70224)
	for _, ppm := range []float64{300, -300} {
		for _, config := range []gameloop.Config{
			{TickRate: gameBoy}, {TickRate: gameBoy, VSync: true}, {TickRate: gameBoy, VSync: true, DisplayLock: 0.01},
			{TickRate: gameloop.Ratio(60000, 1001), VSync: true},
		} {
			t.Run(fmt.Sprint(ppm, config.TickRate, config.VSync, config.DisplayLock), func(t *testing.T) {
				r := newRig(t, config, 60, 1)
				control := audiosync.NewRateControl(r.loop, target)
				made, lowest, highest := target.Seconds()*sampleRate, math.Inf(1), 0.0
				var ratios, fills, ticks float64
				for frame := range r.clock.Run(r.loop, 30*time.Minute) {
					now := r.clock.Now()
					taken := block * math.Floor(now.Seconds()*sampleRate*(1+ppm/1e6)/block)
					if taken > made {
						t.Fatalf("dry at %v", now)
					}
					for tick := range r.loop.Ticks() {
						if tick.Index == 0 {
							made = taken + target.Seconds()*sampleRate
						}
						fill := (made - taken) / sampleRate
						ratio := control.Ratio(tick, time.Duration(fill*float64(time.Second)))
						made += ratio * sampleRate / config.TickRate.Hz()
						// A display lock changes the pitch once, as it takes hold.
						if now > 2*time.Second {
							lowest, highest = min(lowest, ratio), max(highest, ratio)
						}
						if now > 5*time.Minute {
							ratios, fills, ticks = ratios+ratio, fills+fill, ticks+1
						}
					}
					r.screen.Present(frame.Time)
				}
				mean, fill := ratios/ticks, fills/ticks
				spread := max(highest/mean-1, 1-lowest/mean)
				t.Logf("ratio %.5f, within %.3f%%; fill %.2f ms", mean, 100*spread, 1000*fill)
				if spread > 0.001 || math.Abs(fill-target.Seconds()) > 0.0002 {
					t.Error("that is not steady at the target")
				}
			})
		}
	}
}

// An emulator keeps 60 ms of sound for a card that takes blocks of 10.
type emulator struct {
	rig
	control *audiosync.RateControl
	cost    time.Duration // of a tick
	made    float64       // seconds of sound
	dry     int
}

func (e *emulator) fill() float64 { return e.made - math.Floor(e.clock.Now().Seconds()*100)/100 }

// run returns the mean fill.
func (e *emulator) run(length time.Duration, speed float64) time.Duration {
	var fills, ticks float64
	for frame := range e.clock.Run(e.loop, length) {
		_ = e.loop.SetSpeed(speed)
		for tick := range e.loop.Ticks() {
			if e.fill() < 0 {
				e.made, e.dry = e.made-e.fill(), e.dry+1
			}
			fills, ticks = fills+e.fill(), ticks+1
			e.made += e.control.Ratio(tick, time.Duration(e.fill()*1e9)) * tick.Delta.Seconds()
			e.clock.Advance(e.cost)
		}
		e.screen.Present(frame.Time)
	}
	return time.Duration(fills / ticks * 1e9)
}

func TestAnEmulatorsBufferIsBackAtItsLevelASecondAfterAnyChangeOfSpeed(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		hz := rapid.SampledFrom([]float64{0, 60, 144}).Draw(rt, "display")
		e := &emulator{rig: newRig(t, gameloop.Config{VSync: hz > 0}, max(hz, 60), 1), made: 0.076}
		e.control = audiosync.NewRateControl(e.loop, 60*ms)
		e.run(2*time.Second, 1)
		overloaded := false
		for range 4 {
			speed := rapid.SampledFrom([]float64{1, 4, 0.5, 1.1, 8}).Draw(rt, "speed")
			e.cost = rapid.SampledFrom([]time.Duration{0, time.Second / 58, ms, time.Second / 45}).Draw(rt, "cost of a tick")
			tolerance := 5 * ms
			if overloaded { // The speed that it reaches changes once it has run the ticks that have piled up.
				e.run(3*time.Second, speed)
				tolerance = 17 * ms
			}
			overloaded = e.cost.Seconds()*60*speed > 1
			e.run(time.Second, speed)
			e.dry = 0
			if soon, later := e.run(300*ms, speed), e.run(10*time.Second, speed); (soon-60*ms).Abs() > 17*ms || (later-60*ms).Abs() > tolerance || e.dry > 0 {
				rt.Fatalf("the fill is %v, and then %v, and it ran dry %d times", soon, later, e.dry)
			}
		}
	})
}

func TestFastForwardLeavesNoLag(t *testing.T) {
	e := &emulator{rig: newRig(t, gameloop.Config{}, 60, 0), made: 0.072}
	e.control = audiosync.NewRateControl(e.loop, 60*ms)
	e.run(time.Minute, 1)
	e.run(time.Second, 4)
	if fill := e.run(100*ms, 1); (fill - 60*ms).Abs() > 5*ms {
		t.Errorf("the fill is %v", fill)
	}
}

func TestRatioIsBounded(t *testing.T) {
	r := newRig(t, gameloop.Config{}, 60, 0)
	control, tick := audiosync.NewRateControl(r.loop, 50*ms), gameloop.Hz(60).Tick(0)
	r.loop.Pause()
	if step, flooded := control.Ratio(tick, 50*ms), control.Ratio(tick, time.Hour); step != 1 || flooded != 0.05 {
		t.Errorf("got %v and %v", step, flooded)
	}
}
