package main

import (
	"container/heap"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"example.com/physics"
	"github.com/gameloop-go/gameloop"
)

type world struct {
	body
	units       map[int]*unit
	seen        map[int]bool
	log         []int
	count, best int
	random      *rand.Rand
	brains      []brain
	onHit       []func()
	onDraw      func()
	queue       queue
	events      chan int
}

type brain interface{ think(*world) }

type gambler struct{}

func (gambler) think(w *world) { w.count = rand.IntN(6) } // want random

type painter struct{}

func (painter) think() int { return rand.IntN(6) }

type queue struct{ heap.Interface }

func (queue) Less(int, int) bool { return time.Now().IsZero() } // want clock

var (
	score  int
	spare  unit
	table  = []int{1, 2}
	dice   = rand.New(rand.NewPCG(1, 2))
	phases = map[string]func(){"end": func() { score = 0 }} // want global
)

func each(n int, do func()) {
	for range n {
		do()
	}
}

func (w *world) setDraw(draw func()) { w.onDraw = draw }

func hitSound() func() { return func() { _ = rand.Float64() } } // want random

func (w *world) Update(tick gameloop.Tick) {
	w.move(tick.Delta.Seconds())
	w.fine(0.1, w.count)
	w.unfixable(0.1, new(physics.Body))
	w.ordered()
	w.orderless()
	for _, b := range w.brains {
		b.think(w)
	}
	for _, hit := range w.onHit {
		hit()
	}
	phases["end"]()
	heap.Init(&w.queue)
	w.setDraw(func() { _ = time.Now() })
	each(2, func() { w.count += table[0] })
	each(2, func() { table[0]++ })            // want global
	w.log = slices.Collect(maps.Keys(w.seen)) // want map-order
	w.count = int(tick.To)                    // want clock
	w.count = dice.IntN(6)                    // want global
	w.X = w.random.NormFloat64()              // want math
	_ = spare.alive()
	_ = now()
	theSpare().hp++ // want global
	alias := &spare
	alias.heal() // want global
	go w.note(1) // want concurrency
	select {     // want concurrency
	case <-w.events:
	default:
	}
	_ = time.Now() //gameloop:ignore It is only logged.
	//gameloop:ignore The picture is no part of the state.
	w.draw()
	// want clock on the next line, which gives no reason
	_ = time.Now() //gameloop:ignore
}

func (w *world) draw() {
	w.onDraw()
	each(3, func() { score += rand.IntN(3) })
	w.Vec = w.Add(w.Zoomed(1.5))
}

//gameloop:tick
func marked() { score++ } // want global

func wrapped() { score-- }

func main() {
	w := &world{onHit: []func(){hitSound()}}
	loop, _ := gameloop.New(gameloop.Config{})
	var frame gameloop.Frame
	for range loop.Ticks() {
		w.count += int(frame.Delta) // want clock
	}
	w.count += int(frame.Delta)
}

var now = time.Now // want clock

func theSpare() *unit { return &spare }
