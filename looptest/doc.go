// Package looptest runs a game on virtual time, so that an hour of play takes
// milliseconds and every run is the same.
//
// Give the loop a [Clock], and drive it with [Clock.Run]. A [Display] stands in
// for a screen that you do not own, and scores how smoothly the game moves on
// it. [Clock.Replay] repeats the frame times of a real run, such as a player's
// recording read by [ReadRecording].
//
// A [Network] runs the loops of several machines, joined by lossy links.
// [CheckDeterminism] tests that a game can be saved, restored and replayed.
package looptest
