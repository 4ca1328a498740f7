package audiosync_test

import (
	"fmt"
	"math"
	"testing"
	"time"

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

func TestRatioIsBoundedAndAllowsForSpeed(t *testing.T) {
	r := newRig(t, gameloop.Config{}, 60, 0)
	control, tick := audiosync.NewRateControl(r.loop, 50*ms), gameloop.Every(time.Minute).Tick(0)
	expect := func(fill time.Duration, want float64) {
		t.Helper()
		if got := control.Ratio(tick, fill); math.Abs(got-want) > 1e-9 {
			t.Errorf("got %v, want %v", got, want)
		}
	}
	_ = r.loop.SetSpeed(4)
	expect(50*ms, 0.25)
	r.loop.Pause()
	expect(50*ms, 1)
	r.loop.Resume()
	_ = r.loop.SetSpeed(0)
	expect(time.Hour, 0.995)
	// However far off it was, it has learned no more than it may correct.
	expect(0, 1-0.005+0.04*0.05+0.0004*0.05*2)
}
