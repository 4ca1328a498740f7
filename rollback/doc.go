// Package rollback plays a deterministic game between two to eight players, with no server.
// Each player's input takes effect at once, the others' is predicted, and when a prediction turns
// out wrong the game goes back and runs those ticks again.
//
// The game is a [gameloop.Simulation] of [Inputs]. Make a [Session] on each machine, give it every
// packet that arrives, and call it in each frame:
//
//	err := session.Update(frame)
//	for tick := range loop.Ticks() {
//		err = session.Tick(tick, readButtons())
//	}
//
// It opens no socket, and packets may be lost, doubled, reordered or damaged. They are neither
// encrypted nor authenticated: that is the transport's job, and a peer can lie.
//
// docs/rollback.md takes a game for one player online.
package rollback
