package capture

import (
	"fmt"
	"math"
	"slices"
)

// clockSlack is how far a clock may be off by a spreadsheet's rounding, in milliseconds.
const clockSlack = 10

// clockUnits are seconds, milliseconds and Windows' counter, in milliseconds. A column's
// name does not settle it, as versions of PresentMon differ.
var clockUnits = [...]float64{1000, 1, 1e-4}

// A clockLog is the log's own clock, with a reading for each frame of a stream.
type clockLog struct {
	readings []float64
	lines    []int32
	atStart  bool // it is read as a frame starts, and not as it ends
}

func (c *clockLog) add(reading float64, line int) {
	c.readings, c.lines = append(c.readings, reading), append(c.lines, int32(line))
}

// steps returns the milliseconds from each frame's reading to the next, or nil if the clock is of no use.
func (c *clockLog) steps(lengths []float64) (steps []float64) {
	if len(c.readings) != len(lengths) || len(lengths) < 3 {
		return nil
	}
	var sizes []float64
	for i, reading := range c.readings[1:] {
		steps, sizes = append(steps, reading-c.readings[i]), append(sizes, math.Abs(reading-c.readings[i]))
	}
	ratio := median(slices.Clone(lengths)) / median(sizes)
	for _, unit := range clockUnits {
		// Missing rows lengthen the steps, and generated ones shorten the frames.
		if ratio < 1.5*unit && ratio > unit/500 {
			for i := range steps {
				steps[i] *= unit
			}
			return steps
		}
	}
	return nil
}

// check compares the stream's frames with the clock.
func (c *clockLog) check(s *Stream) {
	steps := c.steps(s.Lengths)
	if steps == nil {
		return
	}
	if back := slices.IndexFunc(steps, func(step float64) bool { return step < -clockSlack }); back >= 0 {
		s.warn(math.Inf(1), "the log's clock goes back at line %d: its rows are out of order, repeated or from several runs", c.lines[back+1])
		return
	}
	var hidden float64
	repeated := 0
	for i, step := range steps {
		if before, after := s.Lengths[i], s.Lengths[i+1]; step > before+after {
			hidden = max(hidden, step-min(before, after))
		} else if step == 0 && before == after && before > 0 {
			repeated++
		}
	}
	span, first, last := sum(steps), s.Lengths[0], s.Lengths[len(steps)]
	switch frames := sum(s.Lengths) - min(first, last); {
	case span-frames > clockSlack+frames/10_000:
		s.warn(hidden, "rows are missing, as with --exclude_dropped: the log's clock spans %.2f s, and its frames %.2f s", span/1000, frames/1000)
		s.Gaps.Mostly = span > 2*frames
	case repeated > 0 && frames-span > clockSlack:
		s.warn(hidden, "%d rows are repeated", repeated)
	}
	c.checkLongFrames(s, steps)
}

// checkLongFrames allows a frame either step beside it, as columns differ in where a frame begins.
func (c *clockLog) checkLongFrames(s *Stream, steps []float64) {
	for i, length := range s.Lengths {
		if i == 0 && !c.atStart || i == len(steps) && c.atStart {
			continue
		}
		if room := sum(steps[max(i-1, 0):min(i+1, len(steps))]); length > 1.5*room+clockSlack {
			s.warn(0, "line %d has a frame of %g ms, which outlasts the log's own clock; the figures count it all the same", c.lines[i], length)
			return
		}
	}
}

// warn says what is wrong with a stream, which could hide a frame of so many milliseconds.
func (s *Stream) warn(hidden float64, format string, args ...any) {
	warning := fmt.Sprintf(format, args...)
	s.Warnings = append(s.Warnings, warning)
	s.Gaps.Hide(hidden, warning)
}

func sum(values []float64) (total float64) {
	for _, value := range values {
		total += value
	}
	return total
}
