package looptest_test

import (
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/looptest"
	"github.com/gameloop-go/gameloop/snapshot"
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

// A boss grows angry, and acts on that only late. Each flag is a fault of its hand-written save.
type boss struct {
	HP, Rage, Noise int
	Scratch         []int
	Drawn           int `gameloop:"-"`

	forgetsRage, missesRage, noisy bool
}

var noise int

func (b *boss) Update(_ gameloop.Tick, angerFrom int) {
	b.Scratch, b.Drawn = append(b.Scratch[:0], b.HP), b.Drawn+1
	if b.Rage++; b.Rage > angerFrom {
		b.HP++
	}
	if noise++; b.noisy {
		b.Noise = noise
	}
}

func (b *boss) Save(into *[2]int) { *into = [2]int{b.HP, b.Rage} }

func (b *boss) Restore(from *[2]int) {
	if b.HP, b.Rage = from[0], from[1]; b.forgetsRage {
		b.Rage = 0
	}
}

func (b *boss) Checksum() uint64 {
	if b.missesRage {
		return uint64(b.HP)
	}
	return uint64(b.HP<<16 + b.Rage)
}

func wantNamed(t *testing.T, err error, want string) {
	t.Helper()
	if (err == nil) != (want == "") || err != nil && !regexp.MustCompile(want).MatchString(err.Error()) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func TestCheckDeterminismNamesTheField(t *testing.T) {
	for _, c := range []struct {
		game      boss
		angerFrom int
		want      string
	}{
		{boss{}, 20, ""},
		{boss{forgetsRage: true}, 20, `came back changed \(.*Rage: 1 and 0`},
		{boss{forgetsRage: true, missesRage: true}, 20, `tick 20 came out differently .*HP: 1 and 0; Rage: 21 and 9`},
		{boss{forgetsRage: true, missesRage: true}, 1000, `Checksum does not see it \(Rage: 2 and 1\)`},
		{boss{missesRage: true}, 20, `Checksum misses .*Rage: 0 and 100`},
		{boss{noisy: true}, 20, `tick 0 left fields differently .*Noise: \d+ and \d+`},
	} {
		wantNamed(t, looptest.CheckDeterminism(&c.game, gameloop.Hz(60), 100, func(gameloop.Tick) int { return c.angerFrom }), c.want)
	}
}

type sprite struct {
	X, Blinks int
	ID        uint64
}

func autoSprite(t *testing.T, update func(*sprite)) (*sprite, gameloop.Simulation[int, snapshot.State]) {
	t.Helper()
	s := new(sprite)
	game, err := snapshot.Auto(s, func(gameloop.Tick, int) { update(s) })
	if err != nil {
		t.Fatal(err)
	}
	return s, game
}

func TestChecksOfAnAutomaticSaveNameTheField(t *testing.T) {
	rate, none := gameloop.Hz(60), func(gameloop.Tick) int { return 0 }
	move := func(s *sprite) { s.X++ }
	byAddress := func(s *sprite) { s.ID = uint64(reflect.ValueOf(s).Pointer()) }

	s, sound := autoSprite(t, move)
	_, twin := autoSprite(t, move)
	wantNamed(t, looptest.CheckTwins(sound, twin, rate, 20, none), "")
	wantNamed(t, looptest.CheckDeterminism(sound, rate, 20, none), "")
	wantNamed(t, looptest.CheckDraw(sound, func() {}, rate, 20, none), "")
	wantNamed(t, looptest.CheckDraw(sound, func() { s.Blinks++ }, rate, 20, none), `before tick 0 .*Blinks: 0 and 1`)

	_, global := autoSprite(t, func(s *sprite) { noise++; s.X = noise })
	wantNamed(t, looptest.CheckDeterminism(global, rate, 20, none), `tick 0 came out .*X: \d+ and \d+`)

	_, one := autoSprite(t, byAddress)
	_, other := autoSprite(t, byAddress)
	wantNamed(t, looptest.CheckTwins(one, other, rate, 20, none), `before tick 1 \(ID: \d+ and \d+`)
	wantNamed(t, looptest.CheckTwins(one, other, rate, 0, none), "cannot check")
	wantNamed(t, looptest.CheckDraw(one, func() {}, rate, 0, none), "cannot check")
}
