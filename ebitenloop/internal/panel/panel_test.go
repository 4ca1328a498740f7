package panel

import (
	"image"
	"testing"
	"time"

	"github.com/gameloop-go/gameloop"
)

const ms = time.Millisecond

func TestGraphStacksTheNewestFrameAtTheRight(t *testing.T) {
	p := New()
	for range frames + 3 {
		p.Add(gameloop.Timing{Dropped: ms})
	}
	p.Add(gameloop.Timing{RealDelta: 20 * ms, TickTime: 5 * ms, DrawTime: 10 * ms, WaitTime: 5 * ms})
	picture := p.Paint(gameloop.Stats{P50: 20 * ms})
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
	if allocs := testing.AllocsPerRun(10, func() { p.Paint(stats) }); allocs > 0 {
		t.Errorf("%v allocations", allocs)
	}
	for y := range Height {
		for x := Width - padding; x < Width; x++ {
			if p.picture.At(x, y) != backdrop.C {
				t.Fatalf("the text runs into the margin at %d, %d", x, y)
			}
		}
	}
}

func BenchmarkPaint(b *testing.B) {
	p := New()
	for range frames {
		p.Add(gameloop.Timing{RealDelta: 20 * ms, TickTime: 5 * ms, DrawTime: 10 * ms})
	}
	for b.Loop() {
		p.Paint(gameloop.Stats{P50: 20 * ms})
	}
}
