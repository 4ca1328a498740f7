// Package hitch learns where a loop's driver is whenever a frame overruns.
package hitch

import (
	"time"

	"github.com/gameloop-go/gameloop/internal/stack"
)

// A Sample is where the driver was at one moment of a frame.
type Sample struct {
	Length time.Duration `json:"ns"`   // that it stands for: since the sample before, or the frame's start
	Tick   int64         `json:"tick"` // the last to begin
	stack.Stack
}

// Findings are what was learned of one frame.
type Findings struct {
	Samples []Sample
	LeftOut int // for their cost, for being too late, or as the driver could not be told from another goroutine
}

// Culprit returns the longest sample in the function that the samples spent longest in.
func Culprit(samples []Sample) (culprit Sample) {
	var most time.Duration
	for _, s := range samples {
		var total time.Duration
		for _, other := range samples {
			if other.Function == s.Function {
				total += other.Length
			}
		}
		if total > most || s.Function == culprit.Function && s.Length > culprit.Length {
			most, culprit = total, s
		}
	}
	return culprit
}

// Is reports whether a frame is a hitch among frames of the usual length, both in milliseconds:
// half as long again, so that one missed refresh counts, and longer by enough to be seen.
func Is(length, usual float64) bool { return length > 1.5*usual && length > usual+2 }
