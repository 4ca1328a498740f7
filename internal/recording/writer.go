package recording

import (
	"encoding/csv"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/gameloop-go/gameloop"
)

const (
	longestName = 64
	chunkBytes  = 64 << 10
)

// A Row is one finished frame, to be written.
type Row struct {
	gameloop.Timing
	Start       time.Duration // since recording began
	Collections int64
	Collecting  time.Duration
	Lost        int64 // rows so far
	Phases      [mostPhases]time.Duration
}

func (r *Row) state() string {
	switch {
	case r.Background:
		return background
	case r.Paused:
		return paused
	case r.Held:
		return held
	}
	return playing
}

// CheckPhases refuses names that a header cannot hold.
func CheckPhases(phases []string) error {
	if len(phases) > mostPhases {
		return fmt.Errorf("%d phases is more than the limit of %d", len(phases), mostPhases)
	}
	for i, name := range phases {
		if strings.TrimSpace(name) == "" || utf8.RuneCountInString(name) > longestName || printable(name) != name {
			return fmt.Errorf("phase %.70q must be 1 to %d printable characters", name, longestName)
		}
		if slices.Contains(phases[:i], name) {
			return fmt.Errorf("phase %q is given twice", name)
		}
	}
	return nil
}

func printable(s string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) || r == utf8.RuneError {
			return '_'
		}
		return r
	}, s)
}

// csvLine returns cells as a line of CSV, without its ending.
func csvLine(cells ...string) string {
	var line strings.Builder
	_ = csv.NewWriter(&line).WriteAll([][]string{cells}) // Writing to memory cannot fail.
	return strings.TrimSuffix(line.String(), "\n")
}

// A Writer formats rows. It holds the newest back, to mark it if it is the
// last: a file without that mark was cut short.
type Writer struct {
	out     io.Writer
	buffer  []byte
	prefix  string
	phases  int
	newest  Row
	holding bool
}

// NewWriter returns a writer of rows that have the named phases.
func NewWriter(out io.Writer, phases []string) *Writer {
	header := slices.Clone(columns)
	for _, name := range phases {
		header = append(header, phasePrefix+name)
	}
	application := "game"
	if len(os.Args) > 0 {
		application = printable(filepath.Base(os.Args[0]))
	}
	if strings.IndexAny(strings.TrimSpace(application), "=+-@") == 0 {
		application = "'" + application // A spreadsheet would take it for a formula.
	}
	return &Writer{
		out:    out,
		buffer: append(make([]byte, 0, 2*chunkBytes), csvLine(append(header, lastColumn)...)+"\n"...),
		prefix: fmt.Sprintf("%s,%d,%d,", csvLine(application), os.Getpid(), version),
		phases: len(phases),
	}
}

// Write writes rows. With last it ends the file, of which lost rows were left out.
func (w *Writer) Write(rows []Row, last bool, lost int64) error {
	for i := range rows {
		if w.holding {
			w.appendRow(&w.newest, 0)
		}
		w.newest, w.holding = rows[i], true
		if len(w.buffer) >= chunkBytes {
			if err := w.flush(); err != nil {
				return err
			}
		}
	}
	if last && w.holding {
		w.newest.Lost = lost
		w.appendRow(&w.newest, 1)
	}
	return w.flush()
}

func (w *Writer) flush() error {
	if len(w.buffer) == 0 {
		return nil
	}
	n, err := w.out.Write(w.buffer)
	if err == nil && n < len(w.buffer) {
		err = io.ErrShortWrite
	}
	w.buffer = w.buffer[:0]
	return err
}

func (w *Writer) appendRow(r *Row, last int64) {
	w.buffer = append(w.buffer, w.prefix...)
	w.count(r.Index)
	w.decimal(r.Start+r.RealDelta, time.Second)
	w.milliseconds(r.RealDelta, r.Delta)
	w.count(r.Ticks)
	w.milliseconds(r.TickTime, r.DrawTime, r.WaitTime, r.Late, r.Dropped)
	w.count(r.Collections)
	w.milliseconds(r.Collecting)
	w.count(r.Lost)
	w.buffer = append(append(w.buffer, r.state()...), ',')
	w.milliseconds(r.Phases[:w.phases]...)
	w.count(last)
	w.buffer[len(w.buffer)-1] = '\n'
}

func (w *Writer) count(n int64) { w.buffer = append(strconv.AppendInt(w.buffer, n, 10), ',') }

func (w *Writer) milliseconds(times ...time.Duration) {
	for _, d := range times {
		w.decimal(d, time.Millisecond)
	}
}

// decimal writes d to the nanosecond, so that a replay is exact.
func (w *Writer) decimal(d, unit time.Duration) {
	d = max(d, 0)
	w.buffer = strconv.AppendInt(w.buffer, int64(d/unit), 10)
	if d%unit != 0 {
		// Adding a unit pads with zeros, and its leading 1 becomes the point.
		point := len(w.buffer)
		w.buffer = strconv.AppendInt(w.buffer, int64(unit+d%unit), 10)
		w.buffer[point] = '.'
	}
	w.buffer = append(w.buffer, ',')
}
