package netcode_test

import (
	"fmt"
	"testing"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/netcode"
)

type walker struct {
	x       int
	onSteps func()
}

func (w *walker) Save(into *int)    { *into = w.x }
func (w *walker) Restore(from *int) { w.x = *from }
func (w *walker) Checksum() uint64  { return uint64(w.x) }

func (w *walker) Update(_ gameloop.Tick, step int) {
	if w.x += step; w.onSteps != nil {
		w.onSteps()
	}
}

func TestPredictorRunsTheInputsSinceTheServersState(t *testing.T) {
	loop, _ := idleLoop()
	w, again := new(walker), 0
	p := netcode.NewPredictor(loop, w)
	w.onSteps = func() {
		if p.Again() {
			again++
		}
	}
	run := func(from, to int64, step int) {
		for index := from; index < to; index++ {
			p.Tick(gameloop.Hz(60).Tick(index), step)
		}
	}
	correct := func(tick int64, state int, want string) {
		t.Helper()
		c := p.Correct(tick, &state)
		if got := fmt.Sprint(c.Wrong, *c.Was, w.x, c.Ticks); got != want {
			t.Errorf("a state of tick %d gave %s, want %s", tick, got, want)
		}
	}
	run(2000, 2010, 1)
	correct(2003, 4, "false 10 10 6")
	correct(2005, 50, "true 10 54 4")
	correct(2004, 0, "false 54 54 0") // overtaken
	run(2020, 2022, 2)                // after a jump forward
	correct(2007, 0, "true 58 6 14")
	if got := fmt.Sprint(p.Recent(16)); got != "2020 [2 2]" || again != 24 {
		t.Errorf("it would send %s, and ran %d again", got, again)
	}
	correct(2023, 100, "true 6 100 0") // from ahead of the loop
	run(2022, 2025, 1)
	correct(2024, 101, "false 101 101 0")
	run(2005, 2007, 3) // after a jump back
	correct(2002, 0, "true 107 6 4")
	correct(1e15, 9, "true 6 9 0") // nonsense
	correct(2005, 0, "true 9 3 1")
	correct(5, 0, "false 3 3 0")
	if got := fmt.Sprint(p.Recent(1)); got != "2006 [3]" {
		t.Errorf("it would send %s", got)
	}
}
