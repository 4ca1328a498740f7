package e2e

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"github.com/gameloop-go/gameloop/e2e/probe/seen"
)

// awaitSeen waits until the probe's last line satisfies ok.
func awaitSeen(tb testing.TB, output func() string, what string, ok func(seen.Seen) bool) (s seen.Seen) {
	tb.Helper()
	eventually(tb, func() error {
		lines := strings.Split("\n"+output(), "\n")
		err := json.Unmarshal([]byte(lines[len(lines)-2]), &s)
		return unless(err == nil && ok(s), "%s: the probe says %+v", what, s)
	})
	return s
}

func (p *process) sees(what string, ok func(seen.Seen) bool) seen.Seen {
	p.tb.Helper()
	return awaitSeen(p.tb, p.out.String, what, ok)
}

func anything(seen.Seen) bool { return true }

func (p *process) ticksOn(ticks int) seen.Seen {
	p.tb.Helper()
	from := p.sees("starting", anything)
	return p.sees("ticking", func(s seen.Seen) bool { return s.Ticks >= from.Ticks+ticks })
}

func openProbe(tb testing.TB, flags ...string) *window {
	tb.Helper()
	w := newDesktop(tb).open("^probe$", append([]string{build(tb, "probe")}, flags...)...)
	if slices.Contains(flags, "-on-demand") {
		w.sees("a picture", func(s seen.Seen) bool { return s.Draws > 0 })
	} else {
		w.ticksOn(5)
	}
	return w
}

func TestInputIsTheSamePlainWrappedAndOnOurTicks(t *testing.T) {
	build(t, "probe")
	for _, mode := range []string{"plain", "wrap", "run"} {
		for _, fps := range []string{"30", "144"} {
			t.Run(mode+"/"+fps, func(t *testing.T) {
				t.Parallel()
				w := openProbe(t, "-mode", mode, "-fps", fps)
				for taps := 1; taps <= 20; taps++ {
					w.press("space")
					w.sees("a tap", func(s seen.Seen) bool { return s.Taps >= taps })
				}
				w.desktop.run("xdotool", "type", "Hello, world")
				w.desktop.run("xdotool", "keydown", "Up")
				w.sees("a held key", func(s seen.Seen) bool { return s.Held > 0 })
				s := w.ticksOn(5)
				if want := strings.Repeat(" ", 20) + "Hello, world"; s.Taps != 21 || s.Held != seen.HoldTicks || s.Text != want {
					t.Errorf("the probe saw %+v", s)
				}
				if mode != "run" && s.TPS != 60 || float64(s.Ticks) > 60*s.Seconds+20 {
					t.Errorf("the ticks are too fast: %+v", s)
				}
			})
		}
	}
}

func TestOverlayToggles(t *testing.T) {
	for _, mode := range []string{"wrap", "run"} {
		w := openProbe(t, "-mode", mode, "-overlay", "-fps", "30")
		w.shows("overlay-"+mode, overlayWait)
		w.press("F3")
		eventually(t, func() error {
			return unless(hasPatch(w.picture("overlay-hidden"), overlayWait) != nil, "it still shows")
		})
	}
}

func TestLowCapKeepsThePictureAndTheTicks(t *testing.T) {
	w := openProbe(t, "-mode", "wrap", "-fps", "2")
	for range 5 {
		must(t, hasPatch(w.picture("low-cap"), green))
	}
	// Ebitengine alone would run five ticks in each frame.
	w.sees("more than ten ticks a picture", func(s seen.Seen) bool { return s.Draws > 3 && s.Ticks > 10*s.Draws })
}

func TestGameThatOpensUnfocusedTicks(t *testing.T) {
	for _, policy := range []string{"tick", "throttle"} {
		d := newDesktop(t)
		d.open("glfw: ", build(t, "glfw"))
		p := d.start(build(t, "probe"), "-mode", "run", "-init-unfocused", "-unfocused", policy, "-fps", "30")
		if s := p.ticksOn(60); policy == "tick" && (s.Draws > 0 || s.Frames < 2) {
			t.Errorf("the probe saw %+v", s)
		}
	}
}

func TestTicksSeeEveryCloseRequest(t *testing.T) {
	w := openProbe(t, "-mode", "run", "-tps", "20")
	for requests := 1; requests <= 20; requests++ {
		w.desktop.run("wmctrl", "-i", "-c", w.id)
		w.sees("a request", func(s seen.Seen) bool { return s.FrameClosings == requests })
	}
	w.sees("all requests", func(s seen.Seen) bool { return s.Closings == 20 })
}

func TestClickWaitsForItsTickAndStaysWhereItWas(t *testing.T) {
	w := openProbe(t, "-mode", "run")
	moveTo := func(x int) {
		w.desktop.run("xdotool", "mousemove", "--window", w.id, strconv.Itoa(x), "100")
		w.sees("the cursor", func(s seen.Seen) bool { return s.CursorX == x })
	}
	w.press("z")
	w.sees("speed 0", func(s seen.Seen) bool { return s.Speed == 0 })
	moveTo(50)
	w.desktop.run("xdotool", "click", "1")
	w.sees("the click", func(s seen.Seen) bool { return s.FrameClicks == 1 })
	moveTo(300)
	w.press("space", "z")
	w.sees("the click and the tap", func(s seen.Seen) bool { return s.ClickX == 50 && s.Taps == 1 })
}

func TestEbitenginesSettingsAreHonouredOrHarmless(t *testing.T) {
	w := openProbe(t, "-mode", "run", "-fps", "30", "-runnable=false")
	w.press("t")
	if s := w.ticksOn(120); float64(s.Draws) > 30*s.Seconds+5 {
		t.Errorf("SetTPS defeated the cap: %+v", s)
	}
	w.desktop.open("glfw: ", build(t, "glfw"))
	eventually(t, func() error {
		before := w.sees("reading", anything)
		time.Sleep(time.Second)
		return unless(w.sees("reading", anything) == before, "it runs on while unfocused")
	})
}

func TestEbitengineInTheBrowser(t *testing.T) {
	for _, mode := range []string{"wrap", "run"} {
		p := openEbitengineTab(t, "probe", "-mode", mode, "-overlay", "-vsync", "-fps", "30")
		output := func() string { return evaluate[string](p, "lastLine") + "\n" }
		awaitSeen(t, output, "ticking", func(s seen.Seen) bool { return s.Ticks > 30 })
		must(t, chromedp.Do(p.ctx, chromedp.MouseClickXY(100, 300)))
		for taps := 1; taps <= 5; taps++ {
			must(t, chromedp.Do(p.ctx, chromedp.KeyEvent(" ")))
			awaitSeen(t, output, "a tap", func(s seen.Seen) bool { return s.Taps == taps })
		}
		p.shows("browser-"+mode, green)
		p.shows("browser-"+mode, overlayWait)
	}
}

// BenchmarkInputToScreen times real key presses until the X server has the picture
// that answers them, at 30 FPS without vsync. With a single thread the wait cannot
// come before Ebitengine reads its input.
func BenchmarkInputToScreen(b *testing.B) {
	for _, flags := range []string{
		"-mode plain", "-mode wrap", "-mode run", "-mode run -single-thread", "-mode wrap -on-demand", "-mode run -on-demand",
	} {
		b.Run(flags, func(b *testing.B) {
			w := openProbe(b, append(strings.Fields(flags), "-fps", "30")...)
			server, err := xgb.NewConnDisplay(strings.TrimPrefix(w.desktop.display, "DISPLAY="))
			must(b, err)
			defer server.Close()
			tap := spaceKey(b, w)
			id, err := strconv.Atoi(w.id)
			must(b, err)
			pixel := func() string {
				reply, err := xproto.GetImage(server, xproto.ImageFormatZPixmap, xproto.Drawable(id), 200, 200, 1, 1, 0xffffff).Reply()
				must(b, err)
				return string(reply.Data)
			}
			var delays []time.Duration
			for b.Loop() {
				time.Sleep(300*time.Millisecond + rand.N(34*time.Millisecond))
				before, pressed := pixel(), time.Now()
				tap()
				for pixel() == before {
					time.Sleep(200 * time.Microsecond)
				}
				delays = append(delays, time.Since(pressed))
			}
			slices.Sort(delays)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(delays[len(delays)/2].Seconds()*1000, "median-ms")
		})
	}
}
