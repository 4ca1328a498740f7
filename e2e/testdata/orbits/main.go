// Orbits is a game full of floats, written with no care for them. "orbits record FILE" plays it, and
// "orbits play FILE" checks that the replay comes out the same.
package main

import (
	"errors"
	"log"
	"math"
	"math/rand/v2"
	"os"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/replay"
	"github.com/gameloop-go/gameloop/snapshot"
)

type vec struct{ X, Y float64 }

func (v vec) Add(w vec) vec     { return vec{v.X + w.X, v.Y + w.Y} }
func (v vec) Mul(k float64) vec { return vec{v.X * k, v.Y * k} }

type ship struct {
	position, velocity vec
	heat               float32
}

type world struct {
	ships  [16]ship
	random *rand.Rand
}

func (w *world) Update(tick gameloop.Tick, thrust int8) {
	dt := tick.Delta.Seconds()
	for i := range w.ships {
		s := &w.ships[i]
		distance, angle := math.Hypot(s.position.X, s.position.Y), math.Atan2(s.position.Y, s.position.X)
		pull := vec{math.Cos(angle), math.Sin(angle)}.Mul(-math.Pow(distance+1, -1.5) * 90)
		gust := vec{w.random.NormFloat64(), float64(thrust) * math.Log(distance+2)}
		s.velocity = s.velocity.Mul(math.Exp(-dt * distance / 9)).Add(pull.Add(gust).Mul(dt))
		s.position = s.position.Add(s.velocity.Mul(dt))
		s.heat = s.heat*0.99 + float32(math.Tan(angle/3))
	}
}

func main() {
	w := &world{random: rand.New(rand.NewPCG(1, 2))}
	game, err := snapshot.Auto(w, w.Update)
	if err == nil {
		err = map[string]func(gameloop.Simulation[int8, snapshot.State], string) error{"record": record, "play": play}[os.Args[1]](game, os.Args[2])
	}
	if err != nil {
		log.Fatal(err)
	}
}

func record(game gameloop.Simulation[int8, snapshot.State], path string) error {
	recorder, err := replay.Create[int8](path, replay.Header{})
	for index := int64(0); index < 3600 && err == nil; index++ {
		tick, thrust := gameloop.Hz(60).Tick(index), int8(index/50%3-1)
		err = recorder.Record(tick, &thrust)
		game.Update(tick, thrust)
		recorder.RecordChecksum(game.Checksum())
	}
	return errors.Join(err, recorder.Close())
}

func play(game gameloop.Simulation[int8, snapshot.State], path string) error {
	player, err := replay.Open[int8](path)
	if err != nil {
		return err
	}
	for tick, thrust := range player.Ticks() {
		game.Update(tick, *thrust)
		if err := player.Check(tick, game.Checksum()); err != nil {
			return err
		}
	}
	return player.Err()
}
