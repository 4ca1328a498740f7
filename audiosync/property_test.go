package audiosync_test

import (
	"errors"
	"flag"
	"math/rand/v2"
	"os"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/audiosync"
)

func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "100")); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// A gig is a song, its player and a game at 120 FPS. The player tells the truth at moments a step or so apart.
type gig struct {
	rig
	song   *audiosync.Song
	random *rand.Rand
	step   time.Duration
	drift  float64

	at, truth, told, nextTold time.Duration
	wrong                     time.Duration // is added to the next position that is told
	stalled, sought           bool
	frame                     gameloop.Frame
	wentBack                  bool // unasked
}

func newGig(t testing.TB, step time.Duration, vsync bool, seed uint64) *gig {
	t.Helper()
	g := &gig{rig: newRig(t, gameloop.Config{VSync: vsync, FrameRate: gameloop.Hz(120)}, 120, seed), random: rand.New(rand.NewPCG(seed, 0)), step: step}
	g.song = audiosync.NewSong(g.loop)
	g.run(3*time.Second, nil)
	return g
}

func (g *gig) playTo(now time.Duration) {
	play := func(to time.Duration) {
		if !g.stalled && !g.loop.Paused() {
			g.truth += time.Duration(float64(to-g.at) * g.loop.Speed() * (1 + g.drift))
		}
		g.at = to
	}
	for ; g.nextTold <= now; g.nextTold += g.step - time.Duration(g.random.Int64N(int64(g.step/4))) {
		if play(g.nextTold); !g.stalled && !g.loop.Paused() {
			g.told, g.wrong = g.truth+g.wrong, 0
		}
	}
	play(now)
}

// run returns how far from the song a frame was at the most. It calls each, if set, in every frame.
func (g *gig) run(length time.Duration, each func()) (worst time.Duration) {
	for frame := range g.clock.Run(g.loop, length) {
		g.playTo(g.clock.Now())
		g.wentBack, g.frame = g.wentBack || frame.Time < g.frame.Time && !g.sought, frame
		worst = max(worst, (frame.Time + g.song.Offset - g.truth).Abs())
		if each != nil {
			each()
		}
		g.song.Follow(g.told)
		for range g.loop.Ticks() {
		}
		g.screen.Present(frame.Time)
	}
	return worst
}

func (g *gig) seek(by time.Duration) {
	g.truth, g.sought = max(g.truth+by, 0), true
	g.told = g.truth
}

func TestGameTimeNeverGoesBackAndIsOnTheSongASecondAfterAnyDisturbance(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		draw := func(name string, least, most int) time.Duration {
			return time.Duration(rapid.IntRange(least, most).Draw(rt, name)) * ms
		}
		g := newGig(t, draw("step", 5, 130), rapid.Bool().Draw(rt, "vsync"), rapid.Uint64().Draw(rt, "seed"))
		g.drift = rapid.Float64Range(-300e-6, 300e-6).Draw(rt, "drift")
		for range 3 {
			switch rapid.IntRange(0, 5).Draw(rt, "disturbance") {
			case 0:
				g.wrong = draw("wrong by", -3000, 3000)
			case 1:
				speed := rapid.Float64Range(0.5, 1.3).Draw(rt, "speed")
				g.run(20*ms, func() { _ = g.loop.SetSpeed(speed) })
			case 2:
				g.seek(draw("seek", 20, 60_000) * time.Duration(rapid.SampledFrom([]int{1, -1}).Draw(rt, "way")))
			case 3:
				g.stalled = true
				g.run(draw("stall", 10, 1900), nil)
				g.stalled = false
			case 4:
				g.clock.Advance(draw("hitch", 20, 1000))
			case 5:
				g.run(draw("pause", 20, 3000), g.loop.Pause)
				g.run(20*ms, g.loop.Resume)
			}
			g.run(time.Second, nil)
			g.sought = false
			if off := g.run(2*time.Second, nil); off > 3*ms || g.wentBack {
				rt.Fatalf("it is %v off, and went back: %v", off, g.wentBack)
			}
		}
	})
}

func TestAGradualChangeOfSpeedKeepsTheSong(t *testing.T) {
	g := newGig(t, 25*ms, true, 1)
	if off := g.run(20*time.Second, func() { _ = g.loop.SetSpeed(g.loop.Speed() + 0.2/2400) }); off > 3*ms {
		t.Errorf("it was %v off", off)
	}
}

func TestOneWrongReadingIsIgnoredAndASeekIsNot(t *testing.T) {
	g := newGig(t, 25*ms, true, 1)
	g.wrong = 2 * time.Second
	ignored := g.run(time.Second, nil)
	g.seek(2 * time.Second)
	g.run(50*ms, nil)
	if followed := g.run(time.Second, nil); ignored > 3*ms || followed > 10*ms {
		t.Errorf("it was %v off, and after the seek %v", ignored, followed)
	}
}

func TestASlowSongIsFoundASecondAfterAShortSeek(t *testing.T) {
	for _, by := range []time.Duration{-280 * ms, -180 * ms, 180 * ms, 280 * ms} {
		g := newGig(t, 25*ms, true, 1)
		g.run(3*time.Second, func() { _ = g.loop.SetSpeed(0.5) })
		g.seek(by)
		g.run(time.Second, nil)
		if off := g.run(time.Second, nil); off > 3*ms {
			t.Errorf("after a seek of %v it was %v off", by, off)
		}
	}
}

func TestAFastSongThatStallsNeverTakesGameTimeBack(t *testing.T) {
	for _, speeds := range [][2]float64{{2, 2}, {4, 4}, {4, 2}, {4, 1}} {
		g := newGig(t, 25*ms, true, 1)
		g.run(3*time.Second, func() { _ = g.loop.SetSpeed(speeds[0]) })
		g.stalled = true
		g.run(300*ms, nil)
		g.run(1600*ms, func() { _ = g.loop.SetSpeed(speeds[1]) })
		g.stalled = false
		if g.run(4*time.Second, nil); g.wentBack {
			t.Errorf("at speeds of %v it went back", speeds)
		}
		g.seek(time.Duration(speeds[1] * float64(400*ms)))
		g.run(100*ms, nil)
		if off := g.run(time.Second, nil); off > 40*ms {
			t.Errorf("at speeds of %v a later seek left it %v off", speeds, off)
		}
	}
}

func TestTheFrameAfterAHitchIsOnTheSong(t *testing.T) {
	for _, hitch := range []time.Duration{100 * ms, 340 * ms, 2 * time.Second} {
		g := newGig(t, 25*ms, false, 1)
		dropped := g.loop.Stats().Dropped
		g.clock.Advance(hitch)
		if off := g.run(time.Second, nil); off > 3*ms || hitch < time.Second && g.loop.Stats().Dropped > dropped+3*ms {
			t.Errorf("after %v it was %v off, with %+v", hitch, off, g.loop.Stats())
		}
	}
}

func TestTheFirstFrameAfterAPauseIsWhereTheSongWasMoved(t *testing.T) {
	for _, by := range []time.Duration{time.Minute, 150 * ms, -time.Second, 0} {
		g := newGig(t, 25*ms, false, 1)
		g.run(100*ms, g.loop.Pause)
		g.seek(by)
		g.run(100*ms, nil)
		g.run(17*ms, g.loop.Resume)
		if off := g.run(20*ms, nil); off > 9*ms {
			t.Errorf("moved by %v, it is %v off", by, off)
		}
	}
}

func TestTapsCalibrateTheOffset(t *testing.T) {
	g, taps := newGig(t, 25*ms, true, 1), audiosync.NewCalibration(500*ms)
	for beat := range time.Duration(20) {
		if _, ok := taps.Late(); ok != (beat >= 8) {
			t.Errorf("after %d taps, ok is %v", beat, ok)
		}
		taps.Tap(beat*500*ms + 73*ms + []time.Duration{-20 * ms, 0, 20 * ms, 0, 200 * ms, -120 * ms}[beat%6])
	}
	late, _ := taps.Late()
	g.song.Offset += late
	g.run(time.Second, nil)
	if off := g.run(time.Second, nil); (late-73*ms).Abs() > 5*ms || off > 3*ms || g.wentBack {
		t.Errorf("the taps are %v late, and the game %v off", late, off)
	}
	for tap := range time.Duration(60) {
		taps.Tap(tap * 37 * ms)
	}
	if _, ok := taps.Late(); ok {
		t.Error("taps at random gave an offset")
	}
}
