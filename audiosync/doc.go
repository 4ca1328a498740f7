// Package audiosync keeps a loop and a sound card together. Their clocks differ by
// some hundred parts in a million, which is a tenth of a second in five minutes.
//
// Where the sound leads, as in a rhythm game, a [Song] makes game time follow it.
// Where the ticks make the sound, as in an emulator, a [RateControl] gives the ratio
// by which to resample it. Neither touches an audio device, and neither allocates
// once it is made. A [Calibration] measures the output's delay. Each is for one goroutine.
package audiosync
