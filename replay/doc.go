// Package replay records what each tick consumed, and plays it back to the same
// final state: at any frame rate or speed, or with no loop at all. That needs a fixed
// step, and a game whose state depends on nothing but its start and its input.
//
// The input is a type of the game's own, or ebitenloop.Input. A type that implements
// [encoding.BinaryAppender] and [encoding.BinaryUnmarshaler] is saved by them. Any
// other goes through encoding/json, so its fields must be exported; input.State is
// such a type.
//
// docs/replay.md has the traps of determinism in Go, and the format.
package replay
