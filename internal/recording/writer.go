package recording

import (
	"cmp"
	"encoding/csv"
	"encoding/json"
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
	"github.com/gameloop-go/gameloop/internal/hitch"
)

const (
	longestName = 64
	chunkBytes  = 64 << 10

	// A spreadsheet keeps 32,767 characters of a cell.
	longestSamples = 30_000
	deepestStack   = 64
)

// A Row is one frame, to be written.
type Row struct {
	gameloop.Timing
	Start       time.Duration // since recording began
	Collections int64
	Collecting  time.Duration
	Lost        int64 // rows so far
	Phases      [MostPhases]time.Duration
	Marks       []string
	Sampling    string
	hitch.Findings

	// Last says that the recorder was closed in this frame. A file without such a row was cut short.
	Last bool
}

func (r *Row) state() string {
	switch {
	case r.Background:
		return Background
	case r.Paused:
		return Paused
	case r.Held:
		return Held
	}
	return Playing
}

// CheckPhases refuses names that a header cannot hold.
func CheckPhases(phases []string) error {
	if len(phases) > MostPhases {
		return fmt.Errorf("%d phases is more than the limit of %d", len(phases), MostPhases)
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

// A Writer formats rows.
type Writer struct {
	out    io.Writer
	buffer []byte
	prefix string
	phases int
}

// NewWriter returns a writer of rows that have the named phases.
func NewWriter(out io.Writer, phases []string) *Writer {
	header := slices.Clone(columns)
	for _, name := range phases {
		header = append(header, PhasePrefix+name)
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
		buffer: append(make([]byte, 0, 2*chunkBytes), csvLine(append(header, LastColumn)...)+"\n"...),
		prefix: fmt.Sprintf("%s,%d,%d,", csvLine(application), os.Getpid(), Version),
		phases: len(phases),
	}
}

// Write writes rows.
func (w *Writer) Write(rows []Row) error {
	for i := range rows {
		if w.appendRow(&rows[i]); len(w.buffer) >= chunkBytes {
			if err := w.flush(); err != nil {
				return err
			}
		}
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

func (w *Writer) appendRow(r *Row) {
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
	w.count(r.FirstTick)
	w.milliseconds(r.PresentTime, r.Planned)
	samples, leftOut := samplesCell(r.Samples)
	for _, cell := range [...]string{jsonCell(r.Marks), r.Sampling, samples} {
		w.buffer = append(append(w.buffer, cell...), ',')
	}
	w.count(int64(r.LeftOut + leftOut))
	w.milliseconds(r.Idle)
	w.milliseconds(r.Phases[:w.phases]...)
	if r.Last {
		w.buffer = append(w.buffer, "1\n"...)
	} else {
		w.buffer = append(w.buffer, "0\n"...)
	}
}

func jsonCell[T string | hitch.Sample](values []T) string {
	if len(values) == 0 {
		return ""
	}
	text, _ := json.Marshal(values) // Strings and integers always encode.
	return csvLine(string(text))
}

// samplesCell joins the samples that are alike, and leaves out the shortest until the rest fit.
func samplesCell(samples []hitch.Sample) (cell string, leftOut int) {
	var joined []hitch.Sample
	for _, s := range samples {
		s.Calls = s.Calls[:min(len(s.Calls), deepestStack)]
		alike := func(t hitch.Sample) bool {
			return t.Tick == s.Tick && t.State == s.State && slices.Equal(t.Calls, s.Calls)
		}
		if i := slices.IndexFunc(joined, alike); i >= 0 {
			joined[i].Length += s.Length
		} else {
			joined = append(joined, s)
		}
	}
	slices.SortStableFunc(joined, func(a, b hitch.Sample) int { return cmp.Compare(b.Length, a.Length) })
	for cell = jsonCell(joined); len(cell) > longestSamples; cell = jsonCell(joined) {
		joined, leftOut = joined[:len(joined)-1], leftOut+1
	}
	return cell, leftOut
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
