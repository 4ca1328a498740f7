package looptest_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/looptest"
)

// A herd is a game with a choice of faults, which begin at tick 20.
type herd struct {
	places []uint64
	speeds map[int]uint64

	last uint64

	mapOrder, shallowSave, shallowRestore, unsaved bool
}

func (h *herd) Update(tick gameloop.Tick, push uint64) {
	if tick.Index < 20 {
		return
	}
	animals := slices.Collect(maps.Keys(h.speeds))
	if !h.mapOrder {
		slices.Sort(animals)
	}
	for i, animal := range animals {
		h.places[i] += push * h.speeds[animal]
	}
	if h.unsaved {
		h.places[0] += h.last
		h.last = push
	}
}

func cloneUnless(shallow bool, places []uint64) []uint64 {
	if shallow {
		return places
	}
	return slices.Clone(places)
}

func (h *herd) Save(into *[]uint64)    { *into = cloneUnless(h.shallowSave, h.places) }
func (h *herd) Restore(from *[]uint64) { h.places = cloneUnless(h.shallowRestore, *from) }

func (h *herd) Checksum() (sum uint64) {
	for _, place := range h.places {
		sum = sum*31 + place
	}
	return sum
}

func TestCheckDeterminism(t *testing.T) {
	push := func(gameloop.Tick) uint64 { return 1 }
	for want, game := range map[string]*herd{
		"":                             {},
		"came out differently":         {mapOrder: true},
		"tick 20 came out differently": {unsaved: true},
		"came back":                    {shallowSave: true},
		"came back changed":            {shallowRestore: true},
	} {
		game.places, game.speeds = make([]uint64, 100), map[int]uint64{}
		for animal := range game.places {
			game.speeds[animal] = uint64(animal)
		}
		err := looptest.CheckDeterminism(game, gameloop.Hz(60), 101, push)
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		if want == "" && game.places[1] != 81 {
			t.Errorf("the game moved in %d ticks, not 81", game.places[1])
		}
	}
	if looptest.CheckDeterminism(new(herd), gameloop.Hz(60), 0, push) == nil || looptest.CheckDeterminism(new(herd), gameloop.Unlimited, 1, push) == nil {
		t.Error("a check of nothing passed")
	}
}
