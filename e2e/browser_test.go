package e2e

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
)

// A tab is the canvas example in a real Chromium window, where a tab that is
// not in front is really hidden.
type tab struct {
	t   *testing.T
	ctx context.Context //nolint:containedctx // It is chromedp's handle.
}

type pageState struct {
	turns, ticks, draws, droppedMs int
	nowMs                          float64
}

func openTab(t *testing.T, query string) tab {
	t.Helper()
	site := t.TempDir()
	output(t, "../examples/canvas", "GOOS=js", "GOARCH=wasm", "go", "build", "-o", filepath.Join(site, "main.wasm"))
	output(t, "", "cp", "../examples/canvas/index.html", output(t, "", "go", "env", "GOROOT")+"/lib/wasm/wasm_exec.js", site)
	server := httptest.NewServer(http.FileServer(http.Dir(site)))
	t.Cleanup(server.Close)

	// chromedp's defaults turn off the throttling of hidden pages, which is under test.
	options := []chromedp.ExecAllocatorOption{
		chromedp.NoFirstRun, chromedp.NoDefaultBrowserCheck, chromedp.DisableGPU, chromedp.WindowSize(800, 720),
		chromedp.Env(newDesktop(t).display), chromedp.WSURLReadTimeout(patience), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
	}
	for _, flag := range []string{"disable-quic", "disable-background-networking", "disable-component-update", "disable-sync", "disable-dev-shm-usage"} {
		options = append(options, chromedp.Flag(flag, true))
	}
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	ctx, cancel := chromedp.NewContext(allocator)
	t.Cleanup(cancel)
	must(t, chromedp.Do(ctx, chromedp.Navigate(server.URL+query)))
	return tab{t, ctx}
}

func evaluate[T string | bool](p tab, expression string) T {
	p.t.Helper()
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](expression))
	must(p.t, err)
	return value
}

func (p tab) await(what string, ok func(pageState) bool) (s pageState) {
	p.t.Helper()
	eventually(p.t, func() error {
		text := evaluate[string](p, `performance.now() + " " + document.querySelector("output").value`)
		_, err := fmt.Sscanf(text, "%f %d turns, %d ticks, %d draws, %d ms", &s.nowMs, &s.turns, &s.ticks, &s.draws, &s.droppedMs)
		return unless(err == nil && ok(s), "%s: the page says %q", what, text)
	})
	return s
}

func (p tab) setHidden(hidden bool) pageState {
	p.t.Helper()
	var err error
	if hidden {
		_, err = chromedp.CallBrowser(p.ctx, target.CreateTarget, target.CreateTargetParams{URL: "about:blank"})
	} else {
		_, err = chromedp.CallBrowser(p.ctx, target.ActivateTarget, target.ActivateTargetParams{TargetID: chromedp.FromContext(p.ctx).Target.TargetID})
	}
	must(p.t, err)
	eventually(p.t, func() error {
		got := evaluate[bool](p, "document.hidden")
		return unless(got == hidden, "document.hidden is %v", got)
	})
	return p.await("reading", func(pageState) bool { return true })
}

// lostSince is the real time that is neither game time nor dropped.
func (s pageState) lostSince(before pageState) time.Duration {
	return time.Duration(s.nowMs-before.nowMs-float64((s.ticks-before.ticks)*50+s.droppedMs-before.droppedMs)) * time.Millisecond
}

// awaitRealTime waits for a stretch of two seconds in which ticks matched the page's clock.
func (p tab) awaitRealTime() {
	p.t.Helper()
	eventually(p.t, func() error {
		from := p.await("ticking", func(s pageState) bool { return s.ticks > 0 })
		to := p.await("ticking", func(s pageState) bool { return s.ticks >= from.ticks+40 })
		return unless(to.lostSince(from).Abs() < 150*time.Millisecond, "game time is %v from real time", to.lostSince(from))
	})
}

func TestCanvasFollowsRealTimeAndPausesWhenHidden(t *testing.T) {
	p := openTab(t, "/")
	p.awaitRealTime()
	must(t, chromedp.Do(p.ctx, chromedp.KeyEvent("   ")))
	p.await("three presses", func(s pageState) bool { return s.turns == 3 })
	picture, err := chromedp.Run(p.ctx, chromedp.CaptureScreenshot())
	must(t, err)
	must(t, hasPatch(picture, green))
	must(t, os.WriteFile(screenshotPath(t, "canvas.png"), picture, 0o600))

	hidden := p.setHidden(true)
	later := p.await("waiting", func(s pageState) bool { return s.nowMs > hidden.nowMs+3000 })
	p.setHidden(false)
	back := p.await("drawing again", func(s pageState) bool { return s.draws > hidden.draws+5 })
	if later.ticks != hidden.ticks || back.lostSince(hidden) < 2900*time.Millisecond {
		t.Errorf("time passed while hidden: %+v, then %+v, then %+v", hidden, later, back)
	}
}

func TestCanvasKeepsTickingWhenHidden(t *testing.T) {
	p := openTab(t, "/?hidden=tick")
	p.await("starting", func(s pageState) bool { return s.ticks > 0 })
	hidden := p.setHidden(true)
	p.awaitRealTime()
	later := p.await("100 ticks", func(s pageState) bool { return s.ticks >= hidden.ticks+100 })
	if later.draws != hidden.draws || later.droppedMs != hidden.droppedMs {
		t.Errorf("it drew or dropped time while hidden: %+v, then %+v", hidden, later)
	}
	p.setHidden(false)
	p.await("drawing again", func(s pageState) bool { return s.draws > hidden.draws+5 })
}
