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
// its Alpha says how far to draw between the last two.
//
// A host is what gives the game its window and input, such as Ebitengine or SDL. A hold makes
// ticks wait, as for a network packet, while frames go on. A loop's driver is the one goroutine
// that asks it for frames and ticks.
//
// # The five calls that matter
//
//   - [New] makes a loop from a [Config], whose zero value suits most games.
//   - [Loop.Frames] yields each frame when it is due.
//   - [Loop.Ticks] yields that frame's ticks.
//   - [Motion.Set], in a tick, and [Motion.At], in a frame, move things smoothly.
//
// # The rest, by job
//
// Scenes: [Loop.Pause], [Loop.Resume], [Loop.Step], [Loop.Restart], [Loop.HitStop],
// [Loop.SlowMotion], [Loop.SetSpeed], and [Loop.Resync] after loading. A [Timer] counts game time.
//
// Displays: [Loop.SetVSync], [Loop.BeginWait], [Loop.SetLowLatency], [Loop.SetFrameRate],
// [Loop.SetRefreshHint] and [Loop.SetDisplayLock].
//
// Saving power: [Loop.SetOnDemand] and [Loop.RequestFrame].
//
// A host that owns the outer loop: [Loop.AdvanceTo], [Loop.Due], [Loop.Next], [Loop.Now],
// [Loop.MarkBackground] and [Engine].
//
// Load: [Loop.TimeLeft], [Loop.SetTickBudget], [Loop.SetMaxLag], [Loop.SetCatchUp],
// [Loop.SetTickRate] and [Loop.SetVariable].
//
// The timeline, for saves, sound and networks: [Loop.NextTick], [Loop.Position], [Loop.SeekTick],
// [Loop.HoldBefore], [Loop.ReleaseHold], [Loop.Follow], [Loop.Unfollow], [Party] and [Simulation].
//
// Measuring: [Loop.Stats], [Loop.Observe] and [Loop.Err].
//
// # What it promises
//
// Rates are exact fractions, so nothing drifts. Time lost to a stall is caught
// up to MaxLag, and the rest is reported as Dropped. A frame allocates nothing.
// The package keeps no goroutine, locks no thread and changes no process-wide
// setting; the game's code runs on the caller's goroutine, and its panics pass
// through. docs/time.md has the rules in full.
package gameloop
