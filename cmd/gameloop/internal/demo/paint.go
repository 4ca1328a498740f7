//go:build !nowindow

package demo

import (
	"fmt"
	"image/color"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/gameloop-go/gameloop"
)

const (
	margin     = 20
	innerWidth = screenWidth - 2*margin

	// The overlay takes the top right corner.
	lanesTop, laneHeight, laneGap = 148, 88, 6
	trackLeft                     = margin + 200

	keysTop, keysPerRow = 534, 5
)

var (
	night = rgb(0x10141c)
	panel = rgb(0x1a2030)
	line  = rgb(0x323c54)
	ink   = rgb(0xe8ecf4)
	faint = rgb(0x93a0b8)
	red   = rgb(0xff6b6b)
	amber = rgb(0xffc24b)
	blue  = rgb(0x5aa9ff)
	green = rgb(0x4fd69c)
)

func rgb(hex uint32) color.Color {
	return color.RGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 0xff}
}

var lanes = [laneCount]struct {
	name, verdict string
	color         color.Color
}{
	perFrame:     {"Per frame", "Speed depends on the FPS", red},
	byDelta:      {"Delta time", "Smooth, but not repeatable", amber},
	byTicks:      {"Fixed ticks", "Repeatable, but moves in steps", blue},
	interpolated: {"Fixed ticks, interpolated", "Repeatable and smooth", green},
}

// paint keeps the last picture and repaints only what moves, and the words only
// when they may have changed, so that a software renderer can keep up.
func (w *window) paint(screen *ebiten.Image, frame gameloop.Frame) {
	if w.painter.screen != screen {
		w.painter.screen, w.reworded = screen, true
		screen.Fill(night)
		w.paintLabels()
	}
	if w.reworded {
		w.reworded = false
		w.paintState(frame)
		w.paintKeys()
	}
	for lane := range lanes {
		w.paintLane(lane)
	}
	w.paintFollower()
}

// paintFollower draws a line under the mouse. How far it trails the pointer is the input lag.
func (w *window) paintFollower() {
	x, y := ebiten.CursorPosition()
	if x < trackLeft || x > margin+innerWidth-2 || y < lanesTop || y >= keysTop {
		return
	}
	for lane := range lanes {
		w.painter.box(float64(x), laneTop(lane), 2, laneHeight, ink)
	}
}

func laneTop(lane int) float64 { return float64(lanesTop + lane*(laneHeight+laneGap)) }

func (w *window) paintLabels() {
	p := w.painter
	p.write("gameloop", p.figure, margin, 36, ink)
	p.write("One ball, moved four ways", p.small, margin, 66, faint)
	for lane, style := range lanes {
		p.box(margin, laneTop(lane), trackLeft-margin-2, laneHeight, panel)
		p.box(margin, laneTop(lane), 3, laneHeight, style.color)
		p.write(style.name, p.bold, margin+14, laneTop(lane)+28, style.color)
		p.write(style.verdict, p.small, margin+14, laneTop(lane)+50, faint)
	}
}

func (w *window) paintState(frame gameloop.Frame) {
	p, s := w.painter, &w.stats
	p.box(trackLeft, 0, screenWidth-trackLeft, lanesTop, night)
	state, tint := "keeping up", green
	if w.loop.Paused() {
		state, tint = "paused", amber
	} else if frame.Slow {
		state, tint = "running slow", red
	}
	p.write(state, p.figure, trackLeft, 36, tint)
	p.write(fmt.Sprintf("%.2f s dropped", s.Dropped.Seconds()), p.small, trackLeft, 66, faint)
}

func (w *window) paintLane(lane int) {
	const inset = ballRadius + 4
	p, style, top := w.painter, lanes[lane], laneTop(lane)
	p.box(trackLeft, top, margin+innerWidth-trackLeft, laneHeight, panel)
	at := func(flown float64) (x, y float64) {
		across, up := position(flown)
		return trackLeft + inset + across*(margin+innerWidth-trackLeft-2*inset), top + laneHeight - inset - up*(laneHeight-2*inset)
	}
	onTime, _ := at(w.world.byDelta)
	p.box(onTime, top, 1, laneHeight, line)
	for age, flown := range w.world.trails[lane] {
		x, y := at(flown)
		if age == 0 {
			p.dot(x, y, 1, style.color, 1)
		} else {
			p.dot(x, y, 0.26, style.color, 1-float32(age)/trailLength)
		}
	}
}

func (w *window) paintKeys() {
	p := w.painter
	p.box(0, keysTop, screenWidth, screenHeight-keysTop, night)
	show := func(place int, name, label, value string) {
		x, y := float64(margin+place%keysPerRow*innerWidth/keysPerRow), float64(keysTop+place/keysPerRow*30)
		width := either(len(name) == 1, 22.0, 48)
		p.box(x, y, width, 22, line)
		p.write(name, p.small, x+7, y+4, ink)
		p.write(value, p.bold, p.write(label, p.body, x+width+7, y+3, faint)+6, y+3, ink)
	}
	for i, c := range controls {
		value := ""
		if c.value != nil {
			value = c.value(w)
		}
		show(i, c.name, c.label, value)
	}
	show(len(controls), overlayKey.String(), "overlay", "")
	show(len(controls)+1, "Click", "60 or 30 FPS", "")
}
