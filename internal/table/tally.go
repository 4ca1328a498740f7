package table

import (
	"errors"
	"fmt"
	"math"
)

// Limits on a log.
const (
	MostFrames = 50_000_000

	// LongestFrame, a day in milliseconds, keeps out the garbage that capture
	// tools sometimes write.
	LongestFrame = 24 * 60 * 60 * 1000
)

// A Tally counts the rows of a log that were used, and those that were not.
type Tally struct {
	Unused      int
	FirstUnused string // where it is, and why

	frames     int
	unreadable int // of the unused rows, those that may have been frames
	zerosAt    int // the line at which the file has zero bytes for text
}

// Admit counts a frame, or says why it cannot be one.
func (t *Tally) Admit(milliseconds float64) error {
	switch {
	case !(milliseconds >= 0 && milliseconds <= LongestFrame):
		return fmt.Errorf("a frame time of %g ms is not between 0 and a day", milliseconds)
	case t.frames == MostFrames:
		return Fatal(fmt.Errorf("there are more than %d frames, which is the limit", MostFrames))
	}
	t.frames++
	return nil
}

// Refuse counts a row that failed, such as "line" 7. It returns an error only
// if the reason is fatal.
func (t *Tally) Refuse(kind string, number int, reason error) error {
	if IsFatal(reason) {
		return fmt.Errorf("%s %d: %w", kind, number, reason)
	}
	if _, harmless := errors.AsType[noFrameError](reason); !harmless {
		t.unreadable++
	}
	if t.Unused++; t.Unused == 1 {
		t.FirstUnused = fmt.Sprintf("%s %d: %v", kind, number, reason)
	}
	return nil
}

// Conclude returns a warning if some rows were refused, and an error if the
// file, of the named format, had no frame.
func (t *Tally) Conclude(format string) (warnings []string, err error) {
	switch {
	case t.frames == 0 && t.Unused > 0:
		return nil, fmt.Errorf("none of the %d rows can be used; the first is %s", t.Unused, t.FirstUnused)
	case t.frames == 0:
		return nil, fmt.Errorf("this %s file has no frames", format)
	case t.Unused > 0:
		warnings = append(warnings, fmt.Sprintf("rows that could not be used: %d; the first is %s", t.Unused, t.FirstUnused))
	}
	if t.zerosAt > 0 {
		warnings = append(warnings, fmt.Sprintf("at line %d the file has zero bytes in place of text, as after a crash", t.zerosAt))
	}
	return warnings, nil
}

// Gaps says what a log may be hiding.
type Gaps struct {
	Longest float64 // that a frame could be and not be in the log, in milliseconds
	Reason  string  // for that
	Mostly  bool    // more of the log is missing than is there
}

// Hide says that a frame so long could be missing.
func (g *Gaps) Hide(milliseconds float64, reason string) {
	if milliseconds > g.Longest {
		g.Longest, g.Reason = milliseconds, reason
	}
}

// Unread returns the gaps that are left by what could not be read.
func (t *Tally) Unread() (g Gaps) {
	if t.unreadable > 0 || t.zerosAt > 0 {
		g.Hide(math.Inf(1), "part of the file could not be read")
	}
	g.Mostly = t.unreadable > t.frames
	return g
}

type noFrameError struct{ error }

// NoFrame marks the error of a row that never was a frame, so that nothing is lost with it.
func NoFrame(err error) error { return noFrameError{err} }

type fatalError struct{ error }

// Fatal marks an error that ends the reading, where any other only skips its row.
func Fatal(err error) error { return fatalError{err} }

// IsFatal reports whether err was marked by Fatal.
func IsFatal(err error) bool {
	_, fatal := errors.AsType[fatalError](err)
	return fatal
}
