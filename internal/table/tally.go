package table

import (
	"errors"
	"fmt"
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

	frames int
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
		return []string{fmt.Sprintf("rows that could not be used: %d; the first is %s", t.Unused, t.FirstUnused)}, nil
	}
	return nil, nil
}

type fatalError struct{ error }

// Fatal marks an error that ends the reading, where any other only skips its row.
func Fatal(err error) error { return fatalError{err} }

// IsFatal reports whether err was marked by Fatal.
func IsFatal(err error) bool {
	_, fatal := errors.AsType[fatalError](err)
	return fatal
}
