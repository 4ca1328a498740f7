package ebitenloop

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"pgregory.net/rapid"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/looptest"
	"github.com/gameloop-go/gameloop/replay"
)

func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "300")); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// A walk goes forward in some ticks, and stands still in the others.
type walk struct {
	X    gameloop.Motion[[2]float64]
	Hash uint64
}

func (w *walk) Save(into *walk)    { *into = *w }
func (w *walk) Restore(from *walk) { *w = *from }
func (w *walk) Checksum() uint64   { return w.Hash }

func (w *walk) Update(tick gameloop.Tick, in Input) {
	if tick.Index%7 < 4 {
		w.X.Set(tick, [2]float64{1: w.X.Current[1] + 10})
	}
	for key := range in.Keys.Held() {
		w.Hash = w.Hash*31 + uint64(key)
	}
	w.Hash += uint64(tick.Index)
}

// A stage is a game that does what a script says, in its menu or in a tick.
type stage struct {
	*Driver
	walk
	loop           *gameloop.Loop
	recorder       *replay.Recorder[Input]
	inMenu, inTick func()
	menuKey        ebiten.Key // the menu takes it
	frame          gameloop.Frame

	scene    int                  // counts pauses, resumes and restarts
	pressed  map[ebiten.Key][]int // in which scenes, until they are seen
	sent     []ebiten.Key         // since the last frame
	drawn    float64
	ticks    int
	troubles []string
}

func newStage(rate, refresh gameloop.Rate, config Config) *stage {
	clock, s := new(looptest.Clock), &stage{pressed: map[ebiten.Key][]int{}, menuKey: -1}
	s.loop, _ = gameloop.New(gameloop.Config{Clock: clock, TickRate: rate})
	s.Driver, _ = NewDriver(s.loop, clock, stageGame{s}, config)
	s.Refresh, s.Screen = refresh, ebiten.NewImage(1, 1)
	return s
}

func (s *stage) see(key ebiten.Key) {
	if i := slices.Index(s.pressed[key], s.scene); i >= 0 {
		s.pressed[key] = s.pressed[key][i+1:]
	} else {
		s.troubles = append(s.troubles, fmt.Sprintf("%v was seen in scene %d, and has unseen presses from %v", key, s.scene, s.pressed[key]))
	}
}

func once(do *func()) {
	if f := *do; f != nil {
		*do = nil
		f()
	}
}

type stageGame struct{ s *stage }

func (stageGame) Layout(int, int) (int, int) { return 1, 1 }

func (g stageGame) UpdateMenu(frame gameloop.Frame, in *FrameInput) error {
	s := g.s
	for _, key := range s.sent {
		s.pressed[key] = append(s.pressed[key], s.scene)
	}
	if s.sent, s.frame = nil, frame; in.Keys.Pressed(s.menuKey) {
		s.see(s.menuKey)
	}
	once(&s.inMenu)
	return nil
}

func (g stageGame) Update(tick gameloop.Tick, in *Input) error {
	s := g.s
	if s.ticks++; s.loop.Paused() {
		s.troubles = append(s.troubles, "a tick ran in a pause")
	}
	for key, down := range in.Keys.Changes() {
		if down {
			s.see(key)
		}
	}
	err := s.recorder.Record(tick, in)
	s.Update(tick, *in)
	s.recorder.RecordChecksum(s.Hash)
	once(&s.inTick)
	return err
}

func (g stageGame) Draw(_ *ebiten.Image, frame gameloop.Frame) {
	s := g.s
	x := s.X.At(frame)[1]
	if x < s.drawn-1e-9 {
		s.troubles = append(s.troubles, fmt.Sprintf("the picture went from %v to %v in %+v", s.drawn, x, frame))
	}
	s.drawn = x
}

func TestScenesHoldUnderAnyScript(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		hz := func(name string, rates ...float64) gameloop.Rate {
			return gameloop.Hz(rapid.SampledFrom(rates).Draw(t, name))
		}
		s, file := newStage(hz("ticks", 60, 20, 240), hz("display", 60, 144, 24, 75), Config{Unfocused: gameloop.BackgroundPause}), new(bytes.Buffer)
		s.recorder, _ = replay.NewRecorder[Input](file, replay.Header{Rate: s.loop.TickRate()})
		var saved walk
		var savedAt int64
		load := func(state walk, tick int64) {
			s.walk, s.drawn, s.scene = state, 0, s.scene+1
			_ = errors.Join(s.loop.Restart(tick), replay.RecordLoad(s.recorder, &s.walk))
		}
		actions := []func(){
			func() {},
			func() { s.loop.Pause(); s.scene++ },
			func() { s.scene += oneIf(s.loop.Paused()); s.loop.Resume() },
			func() { s.loop.HoldBefore(s.loop.NextTick()) },
			s.loop.ReleaseHold,
			func() { s.loop.HitStop(80 * ms) },
			func() { _ = s.loop.SlowMotion(0.2, 200*ms) },
			func() { _ = s.loop.SetSpeed([]float64{1, 0, 1, 3}[s.frame.Index%4]) },
			func() { saved, savedAt = s.walk, s.loop.NextTick() },
			func() { load(saved, savedAt) },
			func() { load(walk{}, 0) },
			func() { s.Unfocused = !s.Unfocused },
		}
		for range rapid.IntRange(1, 40).Draw(t, "steps") {
			key := ebiten.KeyA + ebiten.Key(rapid.IntRange(0, 2).Draw(t, "key"))
			s.Release(key)
			s.Press(key)
			if s.sent, s.menuKey = append(s.sent, key), ebiten.KeyA; rapid.Bool().Draw(t, "tap") {
				s.Release(key)
			}
			*[]*func(){&s.inMenu, &s.inTick}[rapid.IntRange(0, 1).Draw(t, "in a tick")] = actions[rapid.IntRange(0, len(actions)-1).Draw(t, "action")]
			if err := s.Run(time.Duration(rapid.IntRange(0, 100).Draw(t, "ms")) * ms); err != nil || len(s.troubles) > 0 {
				t.Fatal(err, s.troubles)
			}
		}
		ticks := s.ticks
		s.inMenu, s.inTick, s.Unfocused = func() { actions[2](); actions[4](); _ = s.loop.SetSpeed(1) }, nil, false
		if err := errors.Join(s.Run(time.Second), s.recorder.Close()); err != nil || s.ticks == ticks {
			t.Fatal("the game did not go on: ", err)
		}
		var viewer walk
		player, _ := replay.NewPlayer[Input](file)
		scrubber, _ := replay.NewScrubber(player, &viewer, 3)
		if err := scrubber.SeekTick(player.EndTick()); err != nil || viewer != s.walk || player.EndTick() != int64(s.ticks) {
			t.Fatal("the replay differs: ", err)
		}
	})
}

func TestAPauseInTheMenuLosesNoTime(t *testing.T) {
	var ticks [2]int
	for i := range ticks {
		s := newStage(gameloop.Hz(240), gameloop.Hz(60), Config{})
		must(t, s.Run(time.Second))
		if i == 1 {
			s.inMenu = s.loop.Pause
		}
		must(t, s.Run(0))
		if i == 1 {
			must(t, s.Run(time.Second))
			s.loop.Resume()
		}
		must(t, s.Run(time.Second))
		ticks[i] = s.ticks
		equal(t, "troubles and time dropped", fmt.Sprint(s.troubles, s.loop.Stats().Dropped), "[] 0s")
	}
	equal(t, "ticks", ticks[1], ticks[0])
}

func TestAKeyHeldThroughARestartIsDownAndNotPressed(t *testing.T) {
	s, seen := watch(t, func(in *Input) string { return fmt.Sprint(in.Keys.Down(ebiten.KeyX), in.Keys.Pressed(ebiten.KeyX)) })
	s.loop.HoldBefore(0)
	must(t, s.step(20*ms, keys(ebiten.KeyX)))
	must(t, s.loop.Restart(0))
	must(t, s.step(20*ms, keys(ebiten.KeyX)))
	must(t, s.step(20*ms, keys(ebiten.KeyX)))
	equal(t, "ticks", seen(), "true false")
}

func TestAPauseMenuIsAsSmoothAsPlay(t *testing.T) {
	for _, hz := range []float64{75, 144} {
		clock := new(looptest.Clock)
		loop, _ := gameloop.New(gameloop.Config{Clock: clock, VSync: true})
		display, err := looptest.NewDisplay(clock, looptest.DisplayConfig{Rate: gameloop.Hz(hz), Jitter: ms})
		must(t, err)
		var menuTime time.Duration
		for frame := range clock.Run(loop, 30*time.Second) {
			[]func(){loop.Pause, loop.Resume, func() { loop.HitStop(time.Second) }, func() { _ = loop.SetSpeed(0.3) }, func() { _ = loop.Restart(0) }}[frame.Index/200%5]()
			for range loop.Ticks() {
			}
			menuTime += frame.SmoothDelta
			display.Present(menuTime)
		}
		near(t, "animation error", display.AnimationError(95), 0, 50*time.Microsecond)
		near(t, "the menu's time", menuTime, 30*time.Second, 50*ms)
	}
}

func TestDriverGivesEveryKindOfInputAndFollowsThePolicies(t *testing.T) {
	clock := new(looptest.Clock)
	s := unopenedScript(t, gameloop.Config{})
	loop, _ := gameloop.New(gameloop.Config{Clock: clock})
	d, err := NewDriver(loop, clock, s.game, Config{Unfocused: gameloop.BackgroundPause, Hidden: gameloop.BackgroundRun})
	must(t, errors.Join(err, d.Run(time.Second)))
	var seen []string
	s.onMenu = func(in *FrameInput) { seen = appendIf(in.Closing, seen, "closing") }
	s.onTick = func(in *Input) error {
		seen = append(seen, fmt.Sprint(slices.Collect(in.Keys.Held()), slices.Collect(in.Clicks()), in.Chars))
		return nil
	}
	d.Press(ebiten.KeyShiftRight)
	d.MoveCursor(3, 4)
	d.PressMouse(ebiten.MouseButtonLeft)
	d.ReleaseMouse(ebiten.MouseButtonLeft)
	d.Type("é")
	d.Close()
	must(t, errors.Join(d.Tap(ebiten.KeyA), d.Run(0)))
	equal(t, "seen", fmt.Sprint(seen), "[closing [A ShiftRight Shift] [{{} 0 true 3 4}]é [ShiftRight Shift] [{{} 0 false 3 4}]]")

	for _, d.Hidden = range []bool{false, true} {
		seen, d.Unfocused = nil, true
		must(t, d.Run(time.Second))
		near(t, "ticks", len(seen), 60*oneIf(d.Hidden), 1)
	}
	s.onTick = func(*Input) error { return ebiten.Termination }
	equal(t, "the error", d.Run(time.Hour), ebiten.Termination)
	d.Refresh = gameloop.Unlimited
	if _, err := NewDriver(loop, new(looptest.Clock), s.game, Config{}); err == nil || errors.Is(d.Run(0), ebiten.Termination) {
		t.Error("another clock, or no refresh, was accepted")
	}
}
