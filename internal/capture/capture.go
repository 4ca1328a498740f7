// Package capture reads frame-time logs: our recordings, and those of
// PresentMon and the tools built on it, MangoHud and Fraps. It detects the
// format, and takes files as people save them.
package capture

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// Limits on input.
const (
	MostBytes     = 16 << 30
	mostJSONBytes = 256 << 20
	mostFrames    = 50_000_000
	mostStreams   = 1000
	longestLine   = 64 << 10
	longestName   = 200

	// longestFrame, a day in milliseconds, keeps out the garbage that capture
	// tools sometimes write.
	longestFrame = 24 * 60 * 60 * 1000
)

var errTooManyFrames = fmt.Errorf("there are more than %d frames, which is the limit", mostFrames)

// A Capture is the content of one file.
type Capture struct {
	Format  string
	Streams []*Stream // with at least one frame, busiest first

	// Sampled is set when rows are samples taken at intervals, not frames.
	Sampled bool

	Unused   int // rows that could not be used
	Warnings []string

	firstUnused string
	frames      int
}

// A Stream is the frames of one swap chain.
type Stream struct {
	Process, ProcessID, SwapChain string

	// Lengths are the frame times in milliseconds.
	Lengths []float64

	// Ends, if not nil, is when each frame ended, in seconds. Otherwise the
	// frames follow on from each other.
	Ends []float64

	// Detail is set for our own recordings.
	Detail *Detail
}

// Name identifies the stream within its file. It may be empty.
func (s *Stream) Name() string {
	return strings.TrimRight(s.Process+":"+s.ProcessID+":"+s.SwapChain, ":")
}

// Read detects the format of r and reads all of it.
func Read(r io.Reader) (*Capture, error) {
	text, err := decode(&limitedReader{r, MostBytes, MostBytes})
	if err != nil {
		return nil, err
	}
	c := new(Capture)
	if start, _ := text.Peek(sniffBytes); bytes.HasPrefix(bytes.TrimSpace(start), []byte("{")) {
		err = c.readCapFrameXJSON(&limitedReader{text, mostJSONBytes, mostJSONBytes})
	} else {
		err = c.readTable(text)
	}
	if err != nil {
		return nil, err
	}

	c.Streams = slices.DeleteFunc(c.Streams, func(s *Stream) bool { return len(s.Lengths) == 0 })
	slices.SortStableFunc(c.Streams, func(a, b *Stream) int { return cmp.Compare(len(b.Lengths), len(a.Lengths)) })
	switch {
	case len(c.Streams) == 0 && c.Unused > 0:
		return nil, fmt.Errorf("none of the %d rows can be used; the first is %s", c.Unused, c.firstUnused)
	case len(c.Streams) == 0:
		return nil, fmt.Errorf("this %s file has no frames", c.Format)
	case c.Unused > 0:
		c.warn("rows that could not be used: %d; the first is %s", c.Unused, c.firstUnused)
	}
	return c, nil
}

func (c *Capture) warn(format string, args ...any) {
	c.Warnings = append(c.Warnings, fmt.Sprintf(format, args...))
}

// skip counts a row that cannot be used, such as "line" 7.
func (c *Capture) skip(kind string, number int, reason error) {
	if c.Unused++; c.Unused == 1 {
		c.firstUnused = fmt.Sprintf("%s %d: %v", kind, number, reason)
	}
}

func (c *Capture) newStream() *Stream {
	s := new(Stream)
	c.Streams = append(c.Streams, s)
	return s
}

// add appends a frame. Only errTooManyFrames is fatal.
func (c *Capture) add(s *Stream, milliseconds float64) error {
	switch {
	case !(milliseconds >= 0 && milliseconds <= longestFrame):
		return fmt.Errorf("a frame time of %g ms is not between 0 and a day", milliseconds)
	case c.frames == mostFrames:
		return fatalError{errTooManyFrames}
	}
	c.frames++
	s.Lengths = append(s.Lengths, milliseconds)
	return nil
}

// A fatalError ends the reading, where any other only skips its row.
type fatalError struct{ error }

func isFatal(err error) bool {
	_, fatal := errors.AsType[fatalError](err)
	return fatal
}

// A limitedReader fails at its limit, where io.LimitReader would seem to end.
type limitedReader struct {
	source     io.Reader
	left, most int64
}

func (l *limitedReader) Read(p []byte) (int, error) {
	n, err := l.source.Read(p)
	if l.left -= int64(n); l.left < 0 {
		return 0, fmt.Errorf("the file is larger than the limit of %d MiB", l.most>>20)
	}
	return n, err
}
