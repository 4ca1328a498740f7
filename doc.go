// Package gameloop makes a game, emulator or server run at the same speed on
// every machine and move smoothly on every display. It decides when a frame
// starts, how many simulation steps it runs, and how far between two steps to
// draw. It owns time and nothing else, so it works with any engine.
//
//	loop, err := gameloop.New(gameloop.Config{TickRate: gameloop.Hz(60), FrameRate: gameloop.Hz(144)})
//	if err != nil {
//		return err
//	}
//	for frame := range loop.Frames(ctx) {
//		pollInput()
//		for tick := range loop.Ticks() {
//			world.Update(tick.Delta)
//		}
//		world.Draw(frame.Alpha)
//	}
//
// A [Frame] is one turn of the loop, usually one picture. A [Tick] is one step
// of the simulation. Real time is the clock's; game time is what remains after
// stalls, smoothing, speed and pause. A frame may run no tick or several, and
// its Alpha says how far to draw between the last two: see [Interpolated].
//
// # Driving a loop
//
//   - [Loop.Frames] or [Loop.Next], when the program owns the outer loop.
//   - [Loop.AdvanceTo], when a toolkit or a browser calls the program.
//   - [Loop.Due] and AdvanceTo, in a select with other channels.
//
// Set [Config].VSync when the host waits for the display.
//
// [Loop.SeekTick], [Loop.HoldBefore], [Loop.SetCatchUp] and [Loop.Follow] steer the
// ticks, for saved games, sound and networks.
//
// # What it promises
//
// Rates are exact fractions, so nothing drifts. Time lost to a stall is caught
// up to MaxLag, and the rest is reported as Dropped. A frame allocates nothing.
// The package keeps no goroutine, locks no thread and changes no process-wide
// setting; the game's code runs on the caller's goroutine, and its panics pass
// through. docs/time.md has the rules in full.
package gameloop
