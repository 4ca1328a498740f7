package audiosync_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/audiosync"
	"github.com/gameloop-go/gameloop/looptest"
)

const ms = time.Millisecond

// A rig is a loop on a virtual clock, under a display or a cap.
type rig struct {
	clock  *looptest.Clock
	loop   *gameloop.Loop
	screen *looptest.Display
}

func newRig(t testing.TB, config gameloop.Config, hz float64, seed uint64) rig {
	t.Helper()
	clock := new(looptest.Clock)
	config.Clock = clock
	loop, err := gameloop.New(config)
	if err != nil {
		t.Fatal(err)
	}
	screen, err := looptest.NewDisplay(clock, looptest.DisplayConfig{Rate: gameloop.Hz(hz), Jitter: ms, IgnoreVSync: !config.VSync, Seed: seed})
	if err != nil {
		t.Fatal(err)
	}
	return rig{clock, loop, screen}
}

// A player tells its position in steps of 10 to 32 ms, sometimes 128, and now and
// then tells one that is 20 ms off either way.
type player struct {
	random     *rand.Rand
	told, next time.Duration
	stray      time.Duration
}

func newPlayer(seed uint64) *player { return &player{random: rand.New(rand.NewPCG(seed, 1))} }

func (p *player) position(truth time.Duration) time.Duration {
	if (truth - p.told).Abs() > time.Second {
		p.next = truth
	}
	for p.next <= truth {
		p.told, p.stray = p.next, 0
		p.next += 10*ms + time.Duration(p.random.Int64N(int64(22*ms)))
		switch p.random.IntN(100) {
		case 0:
			p.next = p.told + 128*ms
		case 1:
			p.stray = 20 * ms
		case 2:
			p.stray = -20 * ms
		}
	}
	return p.told + p.stray
}

func TestGameTimeStaysWithTheSong(t *testing.T) {
	for seed, c := range []struct {
		ppm, hz float64
		vsync   bool
	}{{200, 60, true}, {-200, 60, true}, {200, 144, true}, {-200, 59.94, true}, {0, 120, true}, {200, 60, false}, {-200, 60, false}} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			r := newRig(t, gameloop.Config{VSync: c.vsync}, c.hz, uint64(seed))
			song, p := audiosync.NewSong(r.loop), newPlayer(uint64(seed))
			truth := func(at time.Duration) time.Duration { return time.Duration(float64(at) * (1 + c.ppm/1e6)) }
			settled, stall, uneven := 5*time.Second, 100*time.Second, 0
			var worst, last time.Duration
			for frame := range r.clock.Run(r.loop, 5*time.Minute) {
				now, ticks := r.clock.Now(), 0
				song.Follow(p.position(truth(now)))
				for range r.loop.Ticks() {
					ticks++
				}
				if frame.Time < last || frame.Jumped {
					t.Fatalf("game time went from %v to %v", last, frame.Time)
				}
				if last = frame.Time; now > settled {
					worst = max(worst, (frame.Time - truth(now)).Abs())
					uneven += min(max(ticks-1, 1-ticks), 1)
				}
				if now > stall {
					r.clock.Advance(400 * ms)
					settled, stall = now+5*time.Second, time.Hour
				}
				r.screen.Present(frame.Time)
			}
			judder := r.screen.AnimationError(95)
			t.Logf("at most %v from the song; p95 animation error %v; %d uneven frames", worst, judder, uneven)
			if worst > 2*ms || judder > 50*time.Microsecond {
				t.Error("that is too far")
			}
			// The drift is 3.6 ticks.
			if c.hz == 60 && uneven > 4 {
				t.Error("that is too uneven")
			}
		})
	}
}

func TestSongThatIsInterrupted(t *testing.T) {
	const from, to = 10 * time.Second, 12 * time.Second
	for name, c := range map[string]struct {
		truth func(now time.Duration) time.Duration
		game  func(loop *gameloop.Loop, now time.Duration)
		jumps int

		jumpsAtOnce bool
	}{
		"sought":  {truth: func(now time.Duration) time.Duration { return now + min(now/from, 1)*time.Minute }, jumps: 1},
		"looped":  {truth: func(now time.Duration) time.Duration { return now - min(now/from, 1)*from }, jumps: 1, jumpsAtOnce: true},
		"stalled": {truth: func(now time.Duration) time.Duration { return max(min(now, from), now-(to-from)/2) }},
		"ended":   {truth: func(now time.Duration) time.Duration { return max(min(now, from), now-3*time.Second) }, jumps: 1},
		"slipped": {truth: func(now time.Duration) time.Duration { return max(min(now, to), now-50*ms) }},
		"late":    {truth: func(now time.Duration) time.Duration { return now - from }},
		"paused": {
			truth: func(now time.Duration) time.Duration { return max(min(now, from), now-(to-from)) },
			game: func(loop *gameloop.Loop, now time.Duration) {
				if now >= from && now < to {
					loop.Pause()
				} else {
					loop.Resume()
				}
			},
		},
		"slowed": {
			truth: func(now time.Duration) time.Duration { return min(now, from+(now-from)/2) },
			game: func(loop *gameloop.Loop, now time.Duration) {
				if now >= from {
					_ = loop.SetSpeed(0.5)
				}
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, gameloop.Config{}, 60, 0)
			song, p, jumps := audiosync.NewSong(r.loop), newPlayer(1), 0
			p.next = c.truth(0)
			for frame := range r.clock.Run(r.loop, 20*time.Second) {
				now := r.clock.Now()
				if c.game != nil {
					c.game(r.loop, now)
				}
				song.Follow(p.position(c.truth(now)))
				for range r.loop.Ticks() {
				}
				if frame.Jumped {
					jumps++
				}
				if off := frame.Time - c.truth(now); now > from+100*ms && c.jumpsAtOnce && off.Abs() > 40*ms {
					t.Fatalf("%v off at %v", off, now)
				}
				if off := frame.Time - c.truth(now); now > 14500*ms && off.Abs() > 3*ms {
					t.Fatalf("%v off at %v", off, now)
				}
			}
			if jumps != c.jumps {
				t.Errorf("%d jumps, want %d", jumps, c.jumps)
			}
		})
	}
}

func TestNothingAllocates(t *testing.T) {
	r := newRig(t, gameloop.Config{FrameRate: gameloop.Hz(500)}, 60, 0)
	song, control := audiosync.NewSong(r.loop), audiosync.NewRateControl(r.loop, 50*ms)
	r.loop.Unfollow()
	// The mean of ten runs rounds away a stray allocation of the runtime's.
	allocations := testing.AllocsPerRun(10, func() {
		for range 1000 {
			_, _ = r.loop.Next(t.Context())
			song.Follow(r.clock.Now())
			control.Ratio(gameloop.Hz(60).Tick(0), 40*ms)
		}
	})
	if allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func TestASongThatIsNoLongerFollowedLetsGo(t *testing.T) {
	for name, end := range map[string]func(*audiosync.Song){"closed": (*audiosync.Song).Close, "forgotten": func(*audiosync.Song) {}} {
		r := newRig(t, gameloop.Config{}, 60, 0)
		play := func(d time.Duration, each func()) {
			for range r.clock.Run(r.loop, d) {
				each()
				for range r.loop.Ticks() {
				}
			}
		}
		song := audiosync.NewSong(r.loop)
		play(time.Minute, func() { song.Follow(r.clock.Now()) })
		end(song)
		if follows := r.loop.Stats().Follows; (follows == "") != (name == "closed") {
			t.Errorf("%s: it follows %q", name, follows)
		}
		r.loop.Pause()
		play(10*time.Second, func() {})
		r.loop.Resume()
		play(time.Second, func() {})
		if next := r.loop.NextTick(); next < 3659 || next > 3661 {
			t.Errorf("%s: a second after a pause, the next tick is %d", name, next)
		}
	}
}

func TestSlowMotionIsRefusedWhileASongStalls(t *testing.T) {
	r := newRig(t, gameloop.Config{}, 60, 0)
	song := audiosync.NewSong(r.loop)
	for range r.clock.Run(r.loop, 2*time.Second) {
		song.Follow(min(r.clock.Now(), time.Second))
		for range r.loop.Ticks() {
		}
	}
	if err := r.loop.SlowMotion(0.5, time.Second); err == nil || r.loop.Stats().HeldBy != "a song" {
		t.Errorf("got %v, and %+v", err, r.loop.Stats())
	}
}

// ticksOf plays a song whose position is a function of the time, and returns each tick's index and when it ran.
func ticksOf(t *testing.T, offset, length time.Duration, position func(*gameloop.Loop) time.Duration) (indexes []int64, times []time.Duration) {
	t.Helper()
	r := newRig(t, gameloop.Config{}, 60, 0)
	song := audiosync.NewSong(r.loop)
	song.Offset = offset
	for range r.clock.Run(r.loop, length) {
		song.Follow(position(r.loop))
		for tick := range r.loop.Ticks() {
			indexes, times = append(indexes, tick.Index), append(times, r.clock.Now())
		}
	}
	return indexes, times
}

func wantCounting(t *testing.T, indexes []int64) {
	t.Helper()
	for i, index := range indexes {
		if index != int64(i) {
			t.Fatalf("tick %d ran in place of %d", index, i)
		}
	}
}

func TestARetryRunsNoStaleTick(t *testing.T) {
	var began time.Duration
	var before int64
	indexes, _ := ticksOf(t, 0, 7*time.Second, func(loop *gameloop.Loop) time.Duration {
		if began == 0 && loop.Now() >= 5*time.Second {
			began, before = loop.Now(), loop.NextTick()
			_ = loop.Restart(0)
		}
		return loop.Now() - began
	})
	if wantCounting(t, indexes[before:]); len(indexes[before:]) < 118 {
		t.Errorf("the retry ran %d ticks", len(indexes[before:]))
	}
}

func TestTheGameWaitsForASongThatBeginsLate(t *testing.T) {
	indexes, times := ticksOf(t, 0, 3*time.Second, func(loop *gameloop.Loop) time.Duration { return max(loop.Now()-450*ms, 0) })
	if wantCounting(t, indexes); (times[119] - 2450*ms).Abs() > 3*ms {
		t.Errorf("the song's second 2 came at %v", times[119])
	}
}

func TestTheLastNotesOfASongAreOnTime(t *testing.T) {
	_, times := ticksOf(t, 300*ms, 8*time.Second, func(loop *gameloop.Loop) time.Duration { return min(loop.Now(), 5*time.Second) })
	if (times[298] - 5283*ms).Abs() > 17*ms {
		t.Errorf("the last tick but one ran at %v", times[298])
	}
}
