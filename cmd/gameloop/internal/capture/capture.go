// Package capture reads frame-time logs: our recordings, and those of
// PresentMon and the tools built on it, MangoHud and Fraps. It detects the
// format, and takes files as people save them.
package capture

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gameloop-go/gameloop/internal/recording/parse"
	"github.com/gameloop-go/gameloop/internal/table"
	"github.com/gameloop-go/gameloop/internal/text"
)

const (
	mostJSONBytes = 256 << 20
	mostStreams   = 1000

	// jsonPadding is how much blank space may come before a JSON file's brace.
	jsonPadding = 512
)

// A Capture is the content of one file.
type Capture struct {
	Format  string
	Streams []*Stream // with at least one frame, busiest first

	// Sampled is set when rows are samples taken at intervals, not frames.
	Sampled bool

	Warnings []string
	table.Tally
}

// A Stream is the frames of one swap chain.
type Stream struct {
	Process, ProcessID, SwapChain string

	// Lengths are the frame times in milliseconds.
	Lengths []float64

	// Ends, if not nil, is when each frame ended, in seconds. Otherwise the
	// frames follow on from each other.
	Ends []float64

	// Generated counts the rows of frames that a driver made up. They are not in Lengths.
	Generated int

	// Detail is set for our own recordings.
	Detail *Detail

	Warnings []string // beside the file's
	Gaps     table.Gaps
}

// Name identifies the stream within its file. It may be empty.
func (s *Stream) Name() string {
	return strings.TrimRight(s.Process+":"+s.ProcessID+":"+s.SwapChain, ":")
}

// Read detects the format of r and reads all of it.
func Read(r io.Reader) (*Capture, error) {
	raw := bufio.NewReader(r)
	if start, _ := raw.Peek(len(replayMagic)); string(start) == replayMagic {
		return nil, describeReplay(raw)
	}
	c, decoded := new(Capture), bufio.NewReader(text.Decode(raw))
	var err error
	if start, _ := decoded.Peek(jsonPadding); bytes.HasPrefix(bytes.TrimSpace(start), []byte("{")) {
		err = c.readCapFrameXJSON(text.Limit(decoded, mostJSONBytes))
	} else {
		err = c.readTable(table.NewReader(decoded, &c.Tally))
	}
	if err != nil {
		return nil, err
	}
	warnings, err := c.Conclude(c.Format)
	if err != nil {
		return nil, err
	}
	c.Warnings = append(c.Warnings, warnings...)
	c.Streams = slices.DeleteFunc(c.Streams, func(s *Stream) bool { return len(s.Lengths) == 0 })
	if len(c.Streams) == 0 {
		return nil, errors.New(strings.Join(append([]string{"the loop was paused or in the background in every frame"}, warnings...), "; "))
	}
	for _, s := range c.Streams {
		unread := c.Unread()
		if s.Gaps.Mostly = s.Gaps.Mostly || unread.Mostly; s.Detail == nil { // A recording's own clock bounds what is missing.
			s.Gaps.Hide(unread.Longest, unread.Reason)
		}
	}
	slices.SortStableFunc(c.Streams, func(a, b *Stream) int { return cmp.Compare(len(b.Lengths), len(a.Lengths)) })
	return c, nil
}

func (c *Capture) readTable(r *table.Reader) error {
	format, err := r.Read(func(h table.Header) (*table.Format, error) { return c.recognize(h, r.Preamble) })
	if err != nil {
		return err
	}
	if format == nil {
		return c.readBareColumn(r.Preamble, r.Lines)
	}
	c.Format = format.Name
	return nil
}

// recognize returns nil if h heads no known format. The order matters, as a
// recording is also PresentMon's, and MangoHud shares a column name with it.
func (c *Capture) recognize(h table.Header, preamble [][]byte) (*table.Format, error) {
	if parse.Heads(h) {
		return c.recording(h)
	}
	if isAfterburner(h) {
		return nil, errAfterburner
	}
	if f := c.mangoHud(h, preamble); f != nil {
		return f, nil
	}
	if f := c.fraps(h); f != nil {
		return f, nil
	}
	if f := c.presentMon(h, preamble); f != nil {
		return f, nil
	}
	return c.namedColumn(h), nil
}

func (c *Capture) warn(format string, args ...any) {
	c.Warnings = append(c.Warnings, fmt.Sprintf(format, args...))
}

func (c *Capture) newStream() *Stream {
	s := new(Stream)
	c.Streams = append(c.Streams, s)
	return s
}

func (c *Capture) add(s *Stream, milliseconds float64) error {
	if err := c.Admit(milliseconds); err != nil {
		return err
	}
	s.Lengths = append(s.Lengths, milliseconds)
	return nil
}
