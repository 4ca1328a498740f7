// Scripted plays package game in a window.
package main

import (
	"context"
	"log"
	"os"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/e2e/scripted/game"
	"github.com/gameloop-go/gameloop/ebitenloop"
)

func main() {
	loop, _ := gameloop.New(gameloop.Config{TickRate: gameloop.Hz(20), FrameRate: gameloop.Hz(60)})
	ebiten.SetWindowTitle("scripted")
	if err := ebitenloop.Run(context.Background(), loop, &game.Game{Loop: loop, Log: os.Stdout}, ebitenloop.Config{}); err != nil {
		log.Fatal(err)
	}
}
