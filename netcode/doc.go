// Package netcode keeps ticks in step over a network. It owns time only: its messages
// are small plain values that ride on the game's own packets, over UDP, WebSocket or
// anything else. They may be lost, doubled, reordered or nonsense.
//
//   - A [Client] runs just far enough ahead of a server that its input arrives in time.
//     The server keeps a [Remote] for it.
//   - A [Playout] runs behind the server, for drawing other players between snapshots.
//   - [Peers] level their ticks with no server, for rollback.
//   - A [Buffer] keeps inputs or snapshots by tick.
//
// Every loop involved needs the same fixed tick rate, and a speed of 1. Nothing here
// allocates once it is made. docs/multiplayer.md goes from a local game to each.
package netcode
