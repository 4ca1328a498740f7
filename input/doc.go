// Package input hands events to ticks, each exactly once.
//
// A frame may run no tick or several, so input read directly from a tick is
// missed or doubled. Push events into a [Queue] as they arrive, from any
// goroutine, and take them in each tick. [Buttons] does the same for keys, and
// keeps their state.
//
// Use Push, with a time on the loop's clock, for events that arrive on their
// own, as from a network or a terminal. Use PushNext for events polled at the
// start of a frame: they happened at some time before it, and stamping them
// with the time of the poll would hold them back for a frame.
package input
