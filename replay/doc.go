// Package replay records what each tick consumed, and plays it back to the same
// final state: at any frame rate or speed, or with no loop at all. That needs a fixed
// step, and a game whose state depends on nothing but its start and its input.
// A [Scrubber] goes to any tick, for a viewer or a debugger.
//
// The input is ebitenloop.Input, or any type of the game's own. It comes back deeply equal,
// unexported fields and NaN included, or is refused with the field named. Interfaces,
// functions and channels are refused, and fields tagged `json:"-"` are left out. A type with
// AppendBinary and UnmarshalBinary is saved by those wherever they lose nothing.
//
// docs/replay.md has examples and the format, and docs/determinism.md what to do if a replay diverges.
package replay
