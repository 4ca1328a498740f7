// Package browser drives a [gameloop.Loop] from requestAnimationFrame, in a
// program built with GOOS=js GOARCH=wasm. On other systems it is empty, so set
// those for go doc as well.
//
//	for frame, draw := range browser.Frames(ctx, loop, browser.Config{}) {
//		for tick := range loop.Ticks() {
//			world.Update(tick.Delta)
//		}
//		if draw {
//			world.Draw(frame.Alpha)
//		}
//	}
//
// The body runs inside the browser's callback, so what it draws is in that
// refresh. Nothing sleeps or spins: a callback too early for the cap is skipped.
// Unlike the other packages this one allocates a little in each frame, as every
// call through syscall/js does.
package browser
