// Package snapshot saves, restores and compares any Go game, with no code of the game's own. That is what
// rollback, prediction and scrubbing through a replay need:
//
//	game, err := snapshot.Auto(world, world.Update)
//
// A save has everything that can be reached from the world: private fields, cycles, interfaces, maps, and slices up
// to their capacity. A restore writes it back to the same addresses, so every pointer keeps its identity, also
// those that the renderer holds.
//
// Things that are not state are left alone: Ebitengine's images, fonts and sound players, files, connections,
// loggers, locks, channels, contexts, functions and the gameloop.Loop. A save notes which one a field
// refers to, and never looks inside. Two struct tags say more:
//
//	gameloop:"-"          the field is not state, and a restore leaves it as it is
//	gameloop:"unchecked"  the field is saved, but left out of the checksum and of Diff
//
// What a closure has captured, and what only a package's variable leads to, cannot be seen: see [Include].
// docs/saving.md has the rules in full, and what well-known libraries need.
package snapshot
