//go:build !nowindow

package demo

import (
	"fmt"
	"image/color"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/gameloop-go/gameloop"
)

const (
	margin     = 20
	innerWidth = screenWidth - 2*margin

	lanesTop, laneHeight, laneGap = 72, 76, 6
	trackLeft                     = margin + 200

	graphTop, graphHeight = 424, 92
	graphWidth            = innerWidth - 56
	graphCeiling          = 50 * time.Millisecond

	keysTop, keysPerRow = 532, 6
)

var (
	night = rgb(0x10141c)
	panel = rgb(0x1a2030)
	line  = rgb(0x323c54)
	slate = rgb(0x66759a)
	ink   = rgb(0xe8ecf4)
	faint = rgb(0x93a0b8)
	red   = rgb(0xff6b6b)
	amber = rgb(0xffc24b)
	blue  = rgb(0x5aa9ff)
	green = rgb(0x4fd69c)
)

var graphMarks = [...]time.Duration{time.Second / 60, time.Second / 30}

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
		w.paintFigures(frame)
		w.paintKeys()
	}
	for lane := range lanes {
		w.paintLane(lane)
	}
	w.paintGraph(frame)
}

func laneTop(lane int) float64 { return float64(lanesTop + lane*(laneHeight+laneGap)) }

func barHeight(d time.Duration) float64 {
	return graphHeight * min(float64(d)/float64(graphCeiling), 1)
}

func (w *window) paintLabels() {
	p := w.painter
	p.write("gameloop", p.figure, margin, 14, ink)
	p.write("One ball, moved four ways", p.small, margin, 42, faint)
	for lane, style := range lanes {
		p.box(margin, laneTop(lane), trackLeft-margin-2, laneHeight, panel)
		p.box(margin, laneTop(lane), 3, laneHeight, style.color)
		p.write(style.name, p.bold, margin+14, laneTop(lane)+19, style.color)
		p.write(style.verdict, p.small, margin+14, laneTop(lane)+41, faint)
	}
	end := p.write("Frame time", p.bold, margin, graphTop-21, ink)
	end = p.write("■ working", p.small, end+16, graphTop-19, blue)
	end = p.write("■ waiting", p.small, end+12, graphTop-19, slate)
	p.write("■ time dropped", p.small, end+12, graphTop-19, red)
	for _, d := range graphMarks {
		p.write(fmt.Sprintf("%.1f ms", d.Seconds()*1000), p.small, margin+graphWidth+9, graphTop+graphHeight-barHeight(d)-7, faint)
	}
}

func (w *window) paintFigures(frame gameloop.Frame) {
	p, s := w.painter, &w.stats
	p.box(trackLeft, 0, screenWidth-trackLeft, lanesTop, night)
	display := "not locked"
	if s.RefreshRate > 0 {
		display = fmt.Sprintf("%.2f Hz, %s", s.RefreshRate, either(s.Locked, "locked", "not locked"))
	}
	state, tint := "keeping up", green
	if w.loop.Paused() {
		state, tint = "paused", amber
	} else if frame.Slow {
		state, tint = "running slow", red
	}
	for _, figure := range [...]struct {
		x            float64
		value, label string
		tint         color.Color
	}{
		{trackLeft, fmt.Sprintf("%.1f", s.FPS), "frames a second", ink},
		{trackLeft + 115, fmt.Sprintf("%.1f", s.TPS), "ticks a second", ink},
		{trackLeft + 220, fmt.Sprintf("%.1f", s.LowFPS), "1% low FPS", ink},
		{trackLeft + 315, display, "display, vsync " + either(w.loop.VSync(), "on", "off"), ink},
		{trackLeft + 575, state, fmt.Sprintf("%.2f s dropped", s.Dropped.Seconds()), tint},
	} {
		p.write(figure.value, p.figure, figure.x, 14, figure.tint)
		p.write(figure.label, p.small, figure.x, 42, faint)
	}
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

func (w *window) paintGraph(frame gameloop.Frame) {
	const barWidth, floor = float64(graphWidth) / graphFrames, graphTop + graphHeight
	p := w.painter
	p.box(margin, graphTop, graphWidth, graphHeight, panel)
	for i := max(graphFrames-frame.Index, 0); i < graphFrames; i++ {
		t, x := &w.graph[(frame.Index+i)%graphFrames], margin+float64(i)*barWidth
		all, work := barHeight(t.RealDelta), barHeight(t.RealDelta-t.WaitTime)
		p.box(x, floor-all, barWidth, all-work, slate)
		p.box(x, floor-work, barWidth, work, either(t.Dropped > 0, red, blue))
	}
	for _, d := range graphMarks {
		p.box(margin, floor-barHeight(d), graphWidth, 1, faint)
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
	show(len(controls), "Click", "60 or 30 FPS", "")
}
