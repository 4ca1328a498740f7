package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"image/color"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
)

// A tab is a page in a real Chromium window, where a tab that is
// not in front is really hidden.
type tab struct {
	t   *testing.T
	ctx context.Context //nolint:containedctx // It is chromedp's handle.
}

type pageState struct {
	turns, ticks, draws, droppedMs int
	nowMs                          float64
}

// serve serves a program as main.wasm, beside a page, and returns their address.
func serve(t *testing.T, program, page string) string {
	t.Helper()
	site := t.TempDir()
	output(t, "", "cp", build(t, program, "GOOS=js", "GOARCH=wasm"), filepath.Join(site, "main.wasm"))
	output(t, "", "cp", output(t, "", "go", "env", "GOROOT")+"/lib/wasm/wasm_exec.js", site)
	must(t, os.WriteFile(filepath.Join(site, "index.html"), []byte(page), 0o600))
	return serveHTTP(t, http.FileServer(http.Dir(site)))
}

func serveHTTP(t *testing.T, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func serveCanvas(t *testing.T) string {
	t.Helper()
	page, err := os.ReadFile("../examples/canvas/index.html")
	must(t, err)
	return serve(t, "canvas", string(page))
}

// openEbitengineTab runs a program, and keeps what it last printed in lastLine.
func openEbitengineTab(t *testing.T, program string, flags ...string) tab {
	t.Helper()
	arguments, err := json.Marshal(append([]string{program}, flags...))
	must(t, err)
	return openTab(t, serve(t, program, `<!doctype html><script src="wasm_exec.js"></script><script>
		var lastLine = "";
		console.log = line => lastLine = line;
		const go = new Go();
		go.argv = `+string(arguments)+`;
		WebAssembly.instantiateStreaming(fetch("main.wasm"), go.importObject).then(wasm => go.run(wasm.instance));
	</script>`))
}

func openTab(t *testing.T, address string) tab {
	t.Helper()
	// chromedp's defaults turn off the throttling of hidden pages, which is under test.
	options := []chromedp.ExecAllocatorOption{
		chromedp.NoFirstRun, chromedp.NoDefaultBrowserCheck, chromedp.WindowSize(800, 720),
		chromedp.Env(newDesktop(t).display), chromedp.WSURLReadTimeout(patience), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("use-angle", "swiftshader"), chromedp.Flag("disable-gpu-compositing", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
	}
	for _, flag := range []string{"disable-quic", "disable-background-networking", "disable-component-update", "disable-sync", "disable-dev-shm-usage", "enable-unsafe-swiftshader"} {
		options = append(options, chromedp.Flag(flag, true))
	}
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	ctx, cancel := chromedp.NewContext(allocator)
	t.Cleanup(cancel)
	must(t, chromedp.Do(ctx, chromedp.Navigate(address)))
	return tab{t, ctx}
}

func evaluate[T string | bool](p tab, expression string) T {
	p.t.Helper()
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](expression))
	must(p.t, err)
	return value
}

func (p tab) shows(name string, want color.RGBA) {
	p.t.Helper()
	eventually(p.t, func() error {
		picture, err := chromedp.Run(p.ctx, chromedp.CaptureScreenshot())
		must(p.t, err)
		must(p.t, os.WriteFile(screenshotPath(p.t, name+".png"), picture, 0o600))
		return hasPatch(picture, want)
	})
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
	p := openTab(t, serveCanvas(t))
	p.awaitRealTime()
	must(t, chromedp.Do(p.ctx, chromedp.KeyEvent("   ")))
	p.await("three presses", func(s pageState) bool { return s.turns == 3 })
	p.shows("canvas", green)

	hidden := p.setHidden(true)
	later := p.await("waiting", func(s pageState) bool { return s.nowMs > hidden.nowMs+3000 })
	p.setHidden(false)
	back := p.await("drawing again", func(s pageState) bool { return s.draws > hidden.draws+5 })
	if later.ticks != hidden.ticks || back.lostSince(hidden) < 2900*time.Millisecond {
		t.Errorf("time passed while hidden: %+v, then %+v, then %+v", hidden, later, back)
	}
}

func TestCanvasKeepsTickingWhenHidden(t *testing.T) {
	p := openTab(t, serveCanvas(t)+"/?hidden=tick")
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

// relayed serves the canvas example so that it posts its state to the page that
// embeds it, and that page, from another origin, which shows the state as its own.
func relayed(t *testing.T, body string) string {
	t.Helper()
	page, err := os.ReadFile("../examples/canvas/index.html")
	must(t, err)
	inner := serve(t, "canvas", string(page)+`<script>
		new MutationObserver(() => parent.postMessage(document.querySelector("output").value, "*"))
			.observe(document.querySelector("output"), {childList: true});
	</script>`)
	return serveHTTP(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintf(w, `<!doctype html><output></output>
			<script>onmessage = event => document.querySelector("output").value = event.data</script>`+body, inner)
	}))
}

func TestCanvasKeepsTickingWhenScrolledOutOfView(t *testing.T) {
	p := openTab(t, relayed(t, `<iframe src="%s/?hidden=tick"></iframe><div style="height: 20000px"></div>`))
	p.await("drawing", func(s pageState) bool { return s.draws > 5 })
	evaluate[bool](p, "scrollTo(0, 15000), true")
	eventually(t, func() error {
		from := p.await("reading", func(pageState) bool { return true })
		to := p.await("40 ticks", func(s pageState) bool { return s.ticks >= from.ticks+40 })
		return unless(to.draws == from.draws, "it is still drawn")
	})
	away := p.await("reading", func(pageState) bool { return true })
	evaluate[bool](p, "scrollTo(0, 0), true")
	p.await("drawing again", func(s pageState) bool { return s.draws > away.draws+5 })
}

func TestCanvasThatOpensInTheBackgroundTicks(t *testing.T) {
	p := openTab(t, "about:blank")
	_, err := chromedp.CallBrowser(p.ctx, target.CreateTarget, target.CreateTargetParams{URL: "about:blank"})
	must(t, err)
	must(t, chromedp.Do(p.ctx, chromedp.Navigate(serveCanvas(t)+"/?hidden=tick")))
	if s := p.await("ticking", func(s pageState) bool { return s.ticks > 40 }); !evaluate[bool](p, "document.hidden") {
		t.Errorf("the page is not hidden: %+v", s)
	}
}
