package e2e

import (
	"strings"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/e2e/scripted/game"
	"github.com/gameloop-go/gameloop/ebitenloop"
	"github.com/gameloop-go/gameloop/looptest"
)

// Each step is xdotool's words, and ends in something that the game says, so that the window can be waited for.
var script = []string{
	"key a", "key p", "key b key m", "keydown Right key m", "key p", "keyup Right", "key h", "key a key m", "keydown Right key m", "key r", "keyup Right",
	"key c", "keydown Right key m", "key b key m", "key c", "keyup Right", "key b",
}

func TestADriverPlaysAScriptAsAWindowDoes(t *testing.T) {
	var log strings.Builder
	clock := new(looptest.Clock)
	loop, _ := gameloop.New(gameloop.Config{TickRate: gameloop.Hz(20), FrameRate: gameloop.Hz(60), Clock: clock})
	driver, err := ebitenloop.NewDriver(loop, clock, &game.Game{Loop: loop, Log: &log}, ebitenloop.Config{})
	must(t, err)
	w := newDesktop(t).open("^scripted$", build(t, "scripted"))
	agree := func() {
		t.Helper()
		must(t, driver.Run(time.Second))
		eventually(t, func() error {
			return unless(w.out.String() == log.String(), "the window has\n%sand the driver\n%s", w.out.String(), log.String())
		})
	}
	agree()
	for _, step := range script {
		words := strings.Fields(step)
		w.desktop.run(append([]string{"xdotool"}, words...)...)
		for ; len(words) > 0; words = words[2:] {
			var key ebiten.Key
			must(t, key.UnmarshalText([]byte(words[1])))
			if words[0] != "keyup" {
				driver.Press(key)
			}
			if words[0] != "keydown" {
				driver.Release(key)
			}
		}
		agree()
	}
	if got := strings.Count(log.String(), "a tick has"); got != 2 || strings.Count(log.String(), "Right is down: true") != 3 {
		t.Errorf("both had\n%s", log.String())
	}
}
