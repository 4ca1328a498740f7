package gameloop

// A Simulation is a game that can be saved, restored and run again, with the input I and the
// state S. Packages rollback, netcode, replay and looptest all take a game in this form.
type Simulation[I, S any] interface {
	// Update runs a tick. The result must depend only on the state, the input and the tick's
	// Index, Delta, Time and Carry. It must neither change nor keep what the input points to.
	Update(tick Tick, in I)

	// Save copies the state into a zero S or an older save, whose storage it may reuse.
	// Restore copies it back. Neither may leave the two sharing a slice, map or pointer.
	Save(into *S)
	Restore(from *S)

	// Checksum covers all of the state.
	Checksum() uint64
}
