package looptest

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/gameloop-go/gameloop/internal/recording/parse"
	"github.com/gameloop-go/gameloop/internal/table"
	"github.com/gameloop-go/gameloop/internal/text"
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
	read, err := readRecording(r)
	if err != nil {
		return Recording{}, fmt.Errorf("looptest: %w", err)
	}
	return read, nil
}

func readRecording(r io.Reader) (read Recording, err error) {
	var tally table.Tally
	var parser *parse.Parser
	format, err := table.NewReader(text.Decode(r), &tally).Read(func(h table.Header) (_ *table.Format, err error) {
		if !parse.Heads(h) {
			return nil, nil
		}
		if parser, err = parse.New(h, &tally); err != nil {
			return nil, err
		}
		return parser.Format(func(f *parse.Frame) {
			if !f.Unfinished {
				read.FrameTimes = append(read.FrameTimes, fromMilliseconds(f.Length))
			}
		}), nil
	})
	if err != nil {
		return read, err
	}
	if format == nil {
		return read, errors.New("this is not a gameloop recording: no header has the column GameloopFormat")
	}
	unused, err := tally.Conclude(format.Name)
	missing, _ := parser.Conclude()
	read.Warnings = slices.Concat(missing, unused)
	return read, err
}
