package panel

import (
	"image"
	"testing"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/internal/hitch"
	"github.com/gameloop-go/gameloop/internal/stack"
)

const ms = time.Millisecond

func TestGraphStacksTheNewestFrameAtTheRight(t *testing.T) {
	p := New()
	for range frames + 3 {
		p.Add(gameloop.Timing{Dropped: ms})
	}
	p.Add(gameloop.Timing{RealDelta: 20 * ms, TickTime: 5 * ms, DrawTime: 10 * ms, WaitTime: 5 * ms})
	picture := p.Paint(gameloop.Stats{P50: 20 * ms}, 1)
	for x, want := range map[int]map[*image.Uniform]int{
		frames - 1: {tickInk: 6, drawInk: 12, waitInk: 6, backdrop: 24}, // of 40 ms
		frames - 2: {droppedInk: graphHeight},
	} {
		for ink, pixels := range want {
			for y := range graphHeight {
				if picture.At(padding+x, graphTop+y) == ink.C {
					pixels--
				}
			}
			if pixels != 0 {
				t.Errorf("column %d has %d pixels too few of %v", x, pixels, ink.C)
			}
		}
	}
}

func TestLongFiguresFitAndPaintingAllocatesNothing(t *testing.T) {
	p := New()
	stats := gameloop.Stats{FPS: 999.9, TPS: 12345, LowFPS: 999.9, WaitTime: 999 * ms, TickTime: 999 * ms, DrawTime: 999 * ms, Locked: true, RefreshRate: 143.98}
	p.SetHitch(gameloop.Timing{RealDelta: 999 * ms, TickTime: 999 * ms}, sampleOf("example.com/game/world.(*Navigator).findTheShortestPath"))
	for _, scale := range []float64{0.5, 1, 1.25, 1.5, 2, 3} {
		if allocs := testing.AllocsPerRun(10, func() { p.Paint(stats, scale) }); allocs > 0 {
			t.Errorf("%v allocations", allocs)
		}
		for y := range p.pixels(Height) {
			for x := p.pixels(Width - padding); x < p.pixels(Width); x++ {
				if p.picture.At(x, y) != backdrop.C {
					t.Fatalf("at a scale of %v the text runs into the margin at %d, %d", scale, x, y)
				}
			}
		}
	}
}

func sampleOf(function string) []hitch.Sample {
	return []hitch.Sample{{Length: ms, Stack: stack.Stack{Function: function}}}
}

func TestAHitchIsNamedByItsFunctionOnlyIfWorkMadeIt(t *testing.T) {
	p, found := New(), sampleOf("example.com/game/ai.findPath")
	for _, c := range []struct {
		timing  gameloop.Timing
		samples []hitch.Sample
		want    string
	}{
		{gameloop.Timing{TickTime: 20 * ms, WaitTime: 13 * ms, PresentTime: 13 * ms}, found, "ai.findPath"},
		{gameloop.Timing{TickTime: 13 * ms, WaitTime: 90 * ms, PresentTime: 90 * ms}, found, "presenting"},
		{gameloop.Timing{TickTime: 13 * ms, WaitTime: 90 * ms}, found, "woke late"},
		{gameloop.Timing{TickTime: 90 * ms}, nil, "in ticks"}, {gameloop.Timing{DrawTime: 90 * ms}, nil, "in drawing"},
	} {
		if p.SetHitch(c.timing, c.samples); p.hitchName != c.want {
			t.Errorf("got %q, want %q", p.hitchName, c.want)
		}
	}
}

func TestSpareTimeNeverExceedsTheFrame(t *testing.T) {
	if got := waited(gameloop.Stats{FPS: 100, WaitTime: 80 * ms}); got != 10 {
		t.Errorf("%v ms are spare in a frame of 10", got)
	}
}

func BenchmarkPaint(b *testing.B) {
	p := New()
	for range frames {
		p.Add(gameloop.Timing{RealDelta: 20 * ms, TickTime: 5 * ms, DrawTime: 10 * ms})
	}
	for b.Loop() {
		p.Paint(gameloop.Stats{P50: 20 * ms}, 2)
	}
}

func TestALongNameKeepsItsFunction(t *testing.T) {
	for name, want := range map[string]string{
		"ai.find": "ai.find", "pathfinding.(*NavigationMesh).find": "find",
		"main.recalculateAllVisibilityPolygons.func1": "recalculateAllVisibilityPolygons"[:longestName-2] + "..",
	} {
		if got := shorten(name); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
