package snapshot_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/huandu/go-clone"

	"github.com/gameloop-go/gameloop/snapshot"
)

// A crowd has entities with pointers, an interface and a slice, and a map of them.
type crowd struct {
	entities []*entity
	byID     map[int]*entity
}

type entity struct {
	id           int
	x, y, dx, dy float64
	name         string
	target       *entity
	brain        brain
	items        []int32
}

type brain interface{ think(*entity) }

type chaser struct{ patience int }

func (c *chaser) think(e *entity) {
	c.patience++
	e.dx, e.dy = e.target.x-e.x, e.target.y-e.y
}

func newCrowd(size int) *crowd {
	c := &crowd{byID: map[int]*entity{}}
	for id := range size {
		e := &entity{id: id, x: float64(id), name: "walker", brain: new(chaser), items: []int32{1, 2, 3}}
		c.entities, c.byID[id] = append(c.entities, e), e
	}
	for id, e := range c.entities {
		e.target = c.entities[(id*7+1)%size]
	}
	return c
}

func (c *crowd) step() {
	for _, e := range c.entities {
		e.brain.think(e)
		e.x, e.y = e.x+e.dx/60, e.y+e.dy/60
		e.items[0]++
	}
	c.byID[0], c.byID[1] = c.byID[1], c.byID[0]
}

func (c *crowd) cloneByHand() *crowd {
	copies := make(map[*entity]*entity, len(c.entities))
	cloned := &crowd{entities: make([]*entity, len(c.entities)), byID: maps.Clone(c.byID)}
	for i, e := range c.entities {
		twin := *e
		twin.brain, twin.items = new(*e.brain.(*chaser)), slices.Clone(e.items)
		cloned.entities[i], copies[e] = &twin, &twin
	}
	for _, e := range cloned.entities {
		e.target = copies[e.target]
	}
	for id, e := range cloned.byID {
		cloned.byID[id] = copies[e]
	}
	return cloned
}

// Restores go back and forth between two saves, between which every object and the map have changed.
func BenchmarkCrowd(b *testing.B) {
	for _, size := range []int{200, 2000, 20_000} {
		c := newCrowd(size)
		g := auto(c)
		first := saved(g)
		c.step()
		states, turn := [2]*snapshot.State{first, saved(g)}, 0
		var spare snapshot.State
		for _, way := range []struct {
			name string
			run  func()
		}{
			{"go-clone", func() { clone.Slowly(c) }},
			{"by-hand", func() { c.cloneByHand() }},
			{"save", func() { g.Save(&spare) }},
			{"restore", func() { turn++; g.Restore(states[turn%2]) }},
			{"checksum", func() { g.Checksum() }},
		} {
			b.Run(fmt.Sprint(size, "/", way.name), func(b *testing.B) {
				way.run()
				b.ReportAllocs()
				for b.Loop() {
					way.run()
				}
			})
		}
	}
}

func benchmarkFlat[W any](b *testing.B, name string) {
	b.Helper()
	world, copied := new(W), new(W)
	g := auto(world)
	state := saved(g)
	b.Run(name+"/assignment", func(b *testing.B) {
		for b.Loop() {
			*copied = *world
		}
	})
	b.Run(name+"/save", func(b *testing.B) {
		for b.Loop() {
			g.Save(state)
		}
	})
}

func BenchmarkFlat(b *testing.B) {
	type body struct {
		X, Y  float32
		Alive bool
		HP    int32
	}
	benchmarkFlat[[64]body](b, "1KB")
	benchmarkFlat[[1024]body](b, "16KB")
	benchmarkFlat[[65536]body](b, "1MB")
}
