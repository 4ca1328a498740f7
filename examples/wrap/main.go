// An ordinary Ebitengine game, wrapped: its Update runs ten times a second, and it
// is drawn smoothly. Space turns the square round, O hides the overlay and Escape quits.
package main

import (
	"fmt"
	"image/color"
	"log"
	"math"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"
	"github.com/hajimehoshi/ebiten/v2/vector"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/ebitenloop"
)

type game struct {
	wrapper *ebitenloop.Wrapper
	angle   gameloop.Motion[float64]
	turns   int
}

func (g *game) Update() error {
	if inpututil.IsKeyJustPressed(ebiten.KeyEscape) {
		return ebiten.Termination
	}
	if inpututil.IsKeyJustPressed(ebiten.KeySpace) {
		g.turns++
	}
	g.angle.Set(g.wrapper.Tick(), g.angle.Current+float64(1-g.turns%2*2)*2/float64(ebiten.TPS()))
	ebiten.SetWindowTitle(fmt.Sprintf("wrap: %d turns, tick %d", g.turns, ebiten.Tick()))
	return nil
}

func (g *game) Draw(screen *ebiten.Image) {
	sin, cos := math.Sincos(g.angle.At(g.wrapper.Frame()))
	screen.Fill(color.RGBA{R: 16, G: 20, B: 28, A: 255})
	vector.FillRect(screen, float32(400+150*cos), float32(260+150*sin), 40, 40, color.RGBA{R: 79, G: 214, B: 156, A: 255}, false)
}

func (*game) Layout(int, int) (int, int) { return 640, 480 }

func main() {
	ebiten.SetTPS(10)
	g := new(game)
	g.wrapper = ebitenloop.Wrap(g).WithOverlay(ebitenloop.NewOverlay(ebiten.KeyO))
	if err := g.wrapper.Loop().SetFrameRate(gameloop.Hz(60)); err != nil {
		log.Fatal(err)
	}
	if err := ebiten.RunGame(g.wrapper); err != nil {
		log.Fatal(err)
	}
}
