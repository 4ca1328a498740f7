package capture

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
)

const (
	delimiters = ",;\t|"

	// mostPreamble is how many lines may come before the header.
	mostPreamble = 200
)

// A format reads the rows under a header that it recognized.
type format struct {
	name    string
	columns []int // those that read uses
	read    func(r *row) error
	finish  func() // may be nil
}

// A header is a line's cells, as column names.
type header struct {
	names []string // as written
	keys  []string // in lower case, without spaces or underscores
}

var keyOf = strings.NewReplacer(" ", "", "_", "", "\u00a0", "", "\uFEFF", "")

func newHeader(line []byte, delimiter byte) (h header) {
	r := row{delimiter: delimiter}
	r.split(line, math.MaxInt)
	for _, cell := range r.cells {
		name := nameOf(cell)
		h.names, h.keys = append(h.names, name), append(h.keys, keyOf.Replace(strings.ToLower(name)))
	}
	return h
}

// find returns the column of the first of keys that is there, or -1.
func (h header) find(keys ...string) int {
	for _, key := range keys {
		if i := slices.Index(h.keys, key); i >= 0 {
			return i
		}
	}
	return -1
}

// recognize returns nil if h heads no known format. The order matters, as a
// recording is also PresentMon's, and MangoHud shares a column name with it.
func (c *Capture) recognize(h header, preamble [][]byte) (*format, error) {
	if h.find(versionColumn) >= 0 {
		return c.recording(h)
	}
	for _, try := range []func(header) *format{c.mangoHud, c.fraps} {
		if f := try(h); f != nil {
			return f, nil
		}
	}
	if f := c.presentMon(h, preamble); f != nil {
		return f, nil
	}
	return c.namedColumn(h), nil
}

func (c *Capture) readTable(text io.Reader) error {
	lines := newLines(text)
	var preamble [][]byte
	for len(preamble) < mostPreamble && lines.Scan() {
		for _, delimiter := range []byte(delimiters) {
			h := newHeader(lines.Bytes(), delimiter)
			f, err := c.recognize(h, preamble)
			if err != nil {
				return fmt.Errorf("line %d: %w", lines.number, err)
			}
			if f != nil {
				return c.readRows(f, &table{row: row{delimiter: delimiter}, header: h}, lines)
			}
		}
		preamble = append(preamble, slices.Clone(lines.Bytes()))
	}
	if err := lines.err(); err != nil {
		return err
	}
	return c.readBareColumn(preamble, lines)
}

// A table checks each row's shape before its format reads it.
type table struct {
	row
	header    header
	usedWidth int // of the last row that was used
}

func (c *Capture) readRows(f *format, t *table, lines *lines) error {
	c.Format = f.name
	needed := slices.Max(f.columns) + 1
	for lines.Scan() {
		if isBlank(lines.Bytes()) {
			continue
		}
		t.split(lines.Bytes(), needed)
		t.cutShort = !lines.terminated && t.width < t.usedWidth
		err := t.checkShape(needed)
		if err == nil {
			err = f.read(&t.row)
		}
		if err == nil {
			t.usedWidth = t.width
		} else if err := c.account(lines.number, err); err != nil {
			return err
		}
	}
	if f.finish != nil {
		f.finish()
	}
	return lines.err()
}

// account counts a row that failed, and returns the error if it is fatal.
func (c *Capture) account(line int, err error) error {
	switch {
	case err == nil:
	case isFatal(err):
		return fmt.Errorf("line %d: %w", line, err)
	default:
		c.skip("line", line, err)
	}
	return nil
}

// summaryLabels begin the rows that people add under a sheet.
var summaryLabels = [...]string{"total", "totals", "sum", "average", "mean"}

func (t *table) checkShape(needed int) error {
	for _, label := range summaryLabels {
		if first := t.cell(0); len(first) == len(label) && strings.EqualFold(string(first), label) {
			return fmt.Errorf("it is a row of %q, not a frame", first)
		}
	}
	if t.cutShort && t.width <= needed {
		return errors.New("the file ends in the middle of this row")
	}
	// Some tools write more cells than names, and OCAT writes fewer. But
	// unquoted decimal commas add cells too, and shift every column.
	if t.delimiter != ',' || t.width <= len(t.header.keys) || t.width == t.usedWidth {
		return nil
	}
	extra := t.width - len(t.header.keys) - (len(t.line) - len(bytes.TrimRight(t.line, ", ")))
	if last := t.cell(needed - 1); extra <= 0 || len(bytes.Trim(last, "0123456789")) > 0 || t.hasDecimals(needed) {
		return nil
	}
	err := fmt.Errorf("there are %d cells under %d names, as when commas are both separators and decimal marks; "+
		"save the file with semicolons or decimal points", t.width, len(t.header.keys))
	if t.decimal == 0 {
		return fatalError{err}
	}
	return err
}

func (t *table) hasDecimals(needed int) bool {
	return slices.ContainsFunc(t.cells[:min(needed, len(t.cells))], func(cell []byte) bool {
		return bytes.IndexByte(cell, '.') >= 0 && len(bytes.Trim(cell, "0123456789.")) == 0
	})
}

func (l *lines) err() error {
	if errors.Is(l.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("line %d is longer than the limit of %d KiB", l.number+1, longestLine>>10)
	}
	return l.Err()
}
