package record

import (
	"errors"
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
	formatVersion = 1
	columns       = "Application,ProcessID,GameloopFormat,Frame,TimeInSeconds,MsBetweenPresents,MsGameDelta," +
		"Ticks,MsInTicks,MsInDraw,MsInWait,MsLate,MsDropped,GCs,MsGCCPU,RowsLost"
	phasePrefix = "Phase:"
	lastColumn  = "Last"

	mostPhases  = 16
	longestName = 64
	chunkBytes  = 64 << 10
)

// A row is one finished frame.
type row struct {
	gameloop.Timing
	start       time.Duration // since recording began
	collections int64
	collecting  time.Duration
	lost        int64 // rows so far
	phases      [mostPhases]time.Duration
}

func check(loop *gameloop.Loop, phases []string) error {
	if loop == nil {
		return errors.New("record: the loop is nil")
	}
	if len(phases) > mostPhases {
		return fmt.Errorf("record: %d phases is more than the limit of %d", len(phases), mostPhases)
	}
	for i, name := range phases {
		if strings.TrimSpace(name) == "" || utf8.RuneCountInString(name) > longestName || printable(name) != name {
			return fmt.Errorf("record: phase %.70q must be 1 to %d printable characters", name, longestName)
		}
		if slices.Contains(phases[:i], name) {
			return fmt.Errorf("record: phase %q is given twice", name)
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

// cell quotes text, and keeps a spreadsheet from taking it for a formula.
func cell(text string) string {
	if strings.IndexAny(strings.TrimSpace(text), "=+-@") == 0 {
		text = "'" + text
	}
	if strings.ContainsAny(text, `,;|"`) {
		return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return text
}

// A writer formats rows. It holds the newest back, to mark it if it is the
// last: a file without that mark was cut short.
type writer struct {
	out     io.Writer
	buffer  []byte
	prefix  string
	phases  int
	newest  row
	holding bool
}

func newWriter(out io.Writer, phases []string) *writer {
	header := []string{columns}
	for _, name := range phases {
		header = append(header, cell(phasePrefix+name))
	}
	application := "game"
	if len(os.Args) > 0 {
		application = printable(filepath.Base(os.Args[0]))
	}
	return &writer{
		out:    out,
		buffer: append(make([]byte, 0, 2*chunkBytes), strings.Join(append(header, lastColumn), ",")+"\n"...),
		prefix: fmt.Sprintf("%s,%d,%d,", cell(application), os.Getpid(), formatVersion),
		phases: len(phases),
	}
}

func (w *writer) write(rows []row, last bool, lost int64) error {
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
		w.newest.lost = lost
		w.appendRow(&w.newest, 1)
	}
	return w.flush()
}

func (w *writer) flush() error {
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

func (w *writer) appendRow(r *row, last int64) {
	w.buffer = append(w.buffer, w.prefix...)
	w.count(r.Index)
	w.decimal(r.start+r.RealDelta, time.Second)
	w.milliseconds(r.RealDelta, r.Delta)
	w.count(r.Ticks)
	w.milliseconds(r.TickTime, r.DrawTime, r.WaitTime, r.Late, r.Dropped)
	w.count(r.collections)
	w.milliseconds(r.collecting)
	w.count(r.lost)
	w.milliseconds(r.phases[:w.phases]...)
	w.count(last)
	w.buffer[len(w.buffer)-1] = '\n'
}

func (w *writer) count(n int64) { w.buffer = append(strconv.AppendInt(w.buffer, n, 10), ',') }

func (w *writer) milliseconds(times ...time.Duration) {
	for _, d := range times {
		w.decimal(d, time.Millisecond)
	}
}

// decimal writes d to the nanosecond, so that a replay is exact.
func (w *writer) decimal(d, unit time.Duration) {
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
