package browser

import (
	"math"
	"syscall/js"
	"time"
)

// A page is the browser's side: one pending callback, and the visibility event.
// WebAssembly has one thread, so its fields need no lock.
type page struct {
	window, document js.Value
	offset           time.Duration // from the page's clock to the loop's
	woken            chan struct{}

	onFrame, onOther js.Func
	onEvent          js.Func // of input
	frameID, timerID js.Value
	frameTime        js.Value // undefined unless the last callback was a frame
}

func openPage(now time.Duration) *page {
	p := &page{window: js.Global(), document: js.Global().Get("document"), woken: make(chan struct{}, 1)}
	if p.document.IsUndefined() {
		panic("browser: there is no document; Frames must run on a page's main thread")
	}
	p.offset = now - p.now()
	p.onFrame = js.FuncOf(func(_ js.Value, args []js.Value) any { return p.wake(args[0]) })
	p.onOther = js.FuncOf(func(js.Value, []js.Value) any { return p.wake(js.Undefined()) })
	p.document.Call("addEventListener", "visibilitychange", p.onOther)
	return p
}

// inputEvents are those after which a game that is on demand gets a frame.
var inputEvents = [...]string{
	"keydown", "keyup", "pointerdown", "pointerup", "pointermove", "wheel", "resize", "focus", "blur", "pageshow", "gamepadconnected",
}

func (p *page) onInput(f func()) {
	p.onEvent = js.FuncOf(func(js.Value, []js.Value) any {
		f()
		return nil
	})
	p.forInput("addEventListener")
}

// forInput does nothing in a window that has no events, as under Node.js.
func (p *page) forInput(method string) {
	for i := 0; i < len(inputEvents) && p.window.Get(method).Truthy(); i++ {
		p.window.Call(method, inputEvents[i], p.onEvent, true)
	}
}

// wake only signals. The goroutine that it wakes runs before control returns to
// JavaScript, and waiting for it here would deadlock a body that calls fetch.
func (p *page) wake(frameTime js.Value) js.Value {
	p.frameTime = frameTime
	select {
	case p.woken <- struct{}{}:
	default:
	}
	return js.Undefined()
}

// take returns the time of the last callback, and cancels any still to come.
func (p *page) take() (now time.Duration, isFrame bool) {
	p.cancel()
	if p.frameTime.IsUndefined() {
		return p.now(), false
	}
	return p.convert(p.frameTime), true
}

func (p *page) now() time.Duration { return p.convert(p.window.Get("performance").Call("now")) }

func (p *page) convert(milliseconds js.Value) time.Duration {
	return p.offset + time.Duration(math.Round(milliseconds.Float()*float64(time.Millisecond)))
}

func (p *page) hidden() bool { return p.document.Get("hidden").Truthy() }

func (p *page) focused() bool { return p.document.Call("hasFocus").Truthy() }

func (p *page) requestFrame() { p.frameID = p.window.Call("requestAnimationFrame", p.onFrame) }

func (p *page) requestTimer(after time.Duration) {
	p.timerID = p.window.Call("setTimeout", p.onOther, math.Ceil(float64(after)/float64(time.Millisecond)))
}

func (p *page) cancel() {
	if !p.frameID.IsUndefined() {
		p.window.Call("cancelAnimationFrame", p.frameID)
	}
	if !p.timerID.IsUndefined() {
		p.window.Call("clearTimeout", p.timerID)
	}
	p.frameID, p.timerID = js.Undefined(), js.Undefined()
}

func (p *page) close() {
	p.cancel()
	p.document.Call("removeEventListener", "visibilitychange", p.onOther)
	p.forInput("removeEventListener")
	p.onEvent.Release()
	p.onFrame.Release()
	p.onOther.Release()
}
