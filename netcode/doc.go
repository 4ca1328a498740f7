// Package netcode keeps ticks in step over a network. It owns time only: its messages
// are small plain values that ride on the game's own packets, over UDP, WebSocket or
// anything else. They may be lost, doubled, reordered or nonsense.
//
//   - A [Client] runs just far enough ahead of a server that its input arrives in time.
//     The server keeps a [Remote] for it.
//   - A [Predictor] runs the client's own player at once, and corrects it from the server's states.
//   - [Snapshots] runs behind the server, on a [Playout], for drawing the other players.
//   - A [Buffer] keeps a client's inputs at the server, by tick.
//
// Nothing here allocates once it is made. docs/multiplayer.md goes from a local game to a server.
package netcode
