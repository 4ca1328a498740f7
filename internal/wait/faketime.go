//go:build faketime

package wait

// fakeTime is set on the Go Playground, whose clock moves only while every
// goroutine sleeps on one of Go's own timers.
const fakeTime = true
