package ebitenloop

import (
	"math"
	"slices"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/internal/hook"
)

const (
	// Gamepads send no events, so Ebitengine has to look at them: often if there is one, and otherwise for a new one.
	padsEvery   = time.Second / 60
	newPadEvery = time.Second

	// A stick or trigger that moves by less than this is only trembling.
	leastTilt = 0.05
)

// A rester brings Ebitengine to rest while the loop idles. Only in FPSModeVsyncOffMinimum does Ebitengine wait for
// the system's events, so that is used although it is deprecated. The game's own settings are back before its code runs.
type rester struct {
	loop    *gameloop.Loop
	timer   *time.Timer
	reading reading
	stir    stir

	resting        bool
	vsync, cleared bool // the game's
	tps            int
}

func newRester(loop *gameloop.Loop) *rester {
	schedule := ebiten.ScheduleFrame //nolint:staticcheck // Nothing else ends that wait.
	r := &rester{loop: loop, timer: time.AfterFunc(time.Hour, schedule)}
	r.timer.Stop()
	hook.Of(loop).SetWaker(schedule)
	return r
}

func (r *rester) stirred() bool {
	r.reading.read()
	return r.stir.isNew(&r.reading, windowState{ebiten.IsFocused(), isHidden()}) || anyReleased()
}

func anyReleased() bool {
	var room [8]ebiten.Key
	for button := range ebiten.MouseButtonMax + 1 {
		if inpututil.IsMouseButtonJustReleased(button) {
			return true
		}
	}
	return len(inpututil.AppendJustReleasedKeys(room[:0])) > 0
}

func (r *rester) rest(due time.Duration) {
	if !r.resting {
		r.resting, r.vsync, r.cleared = true, ebiten.IsVsyncEnabled(), ebiten.IsScreenClearedEveryFrame()
		r.tps = ebiten.TPS()
		ebiten.SetTPS(ebiten.SyncWithFPS) // so that every event is followed by one Update
		ebiten.SetScreenClearedEveryFrame(false)
		ebiten.SetFPSMode(ebiten.FPSModeVsyncOffMinimum) //nolint:staticcheck // See rester.
	}
	longest := newPadEvery
	if len(r.reading.pads) > 0 {
		longest = padsEvery
	}
	r.timer.Reset(min(due-r.loop.Now(), longest))
}

func (r *rester) wake() {
	r.timer.Stop()
	r.resting = false
	ebiten.SetScreenClearedEveryFrame(r.cleared)
	ebiten.SetVsyncEnabled(r.vsync)
	ebiten.SetTPS(r.tps)
}

type windowState struct{ focused, hidden bool }

// A stir remembers the input and the window, to tell when a game that is on demand needs a frame.
type stir struct {
	window  windowState
	cursor  point
	pads    int
	analogs []analog
	wasDown bool
}

// isNew is also true for as long as anything is held, as a game may act on that in every tick.
func (s *stir) isNew(r *reading, window windowState) bool {
	isDown := len(r.keys)+len(r.freshKeys)+len(r.mouse)+len(r.freshMouse)+len(r.touches)+len(r.freshTouches)+
		len(r.padButtons)+len(r.freshPadButtons)+len(r.rawButtons) > 0
	tilted := hasMoved(r.analogs, s.analogs) || hasMoved(s.analogs, r.analogs)
	if tilted {
		s.analogs = append(s.analogs[:0], r.analogs...)
	}
	isNew := isDown || s.wasDown || tilted || window != s.window || r.cursor != s.cursor || len(r.pads) != s.pads ||
		len(r.chars) > 0 || r.wheelX != 0 || r.wheelY != 0 || r.closing || r.droppedFiles != nil
	s.window, s.cursor, s.pads, s.wasDown = window, r.cursor, len(r.pads), isDown
	return isNew
}

// hasMoved reports whether one of some analogs is far from where it is among others, which leave out those at zero.
func hasMoved(some, others []analog) bool {
	return slices.ContainsFunc(some, func(a analog) bool {
		was := 0.0
		if i := slices.IndexFunc(others, func(b analog) bool { return b.analogID == a.analogID }); i >= 0 {
			was = others[i].value
		}
		return math.Abs(a.value-was) > leastTilt
	})
}
