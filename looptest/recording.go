package looptest

import (
	"fmt"
	"io"
	"math"
	"time"

	"github.com/gameloop-go/gameloop/internal/capture"
)

// A Recording is a run written by package record.
type Recording struct {
	_ struct{}

	// FrameTimes are exact to the nanosecond, for [Clock.Replay].
	FrameTimes []time.Duration

	// Warnings say if the file was cut short or frames are missing from it.
	Warnings []string
}

// ReadRecording reads a file written by package record, in any released
// version of its format.
func ReadRecording(r io.Reader) (Recording, error) {
	c, err := capture.Read(r)
	if err != nil {
		return Recording{}, fmt.Errorf("looptest: %w", err)
	}
	if c.Format != capture.RecordingFormat {
		return Recording{}, fmt.Errorf("looptest: the format is %s, not a gameloop recording", c.Format)
	}
	recording := Recording{Warnings: c.Warnings}
	for _, milliseconds := range c.Streams[0].Lengths {
		recording.FrameTimes = append(recording.FrameTimes, time.Duration(math.Round(milliseconds*float64(time.Millisecond))))
	}
	return recording, nil
}
