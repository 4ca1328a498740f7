// Package table reads the rows of a frame-time log as people save it: with any
// separator, decimal mark and line ending, and under any title.
package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
)

const (
	// Delimiters are the separators that a table may use.
	Delimiters = ",;\t|"

	// MostPreamble is how many lines may come before the header.
	MostPreamble = 200
)

// A Format reads the rows under a header that it recognized.
type Format struct {
	Name    string
	Columns []int // those that Read uses
	Read    func(r *Row) error
	Finish  func() // may be nil
}

// A Header is a line's cells, as column names.
type Header struct {
	Names []string // as written
	Keys  []string // in lower case, without spaces or underscores
}

var keyOf = strings.NewReplacer(" ", "", "_", "", "\u00a0", "", "\uFEFF", "")

func newHeader(line []byte, delimiter byte) (h Header) {
	r := Row{delimiter: delimiter}
	r.split(line, math.MaxInt)
	for _, cell := range r.cells {
		key := keyOf.Replace(strings.ToLower(strings.ToValidUTF8(string(cell), "")))
		h.Names, h.Keys = append(h.Names, string(cell)), append(h.Keys, key)
	}
	return h
}

// Find returns the column of the first of keys that is there, or -1.
func (h Header) Find(keys ...string) int {
	for _, key := range keys {
		if i := slices.Index(h.Keys, key); i >= 0 {
			return i
		}
	}
	return -1
}

// A Reader reads one table.
type Reader struct {
	Lines    *Lines
	Preamble [][]byte // the lines in which no header was found
	Tally    *Tally
}

// NewReader returns a reader of UTF-8 text, which counts its rows in tally.
func NewReader(text io.Reader, tally *Tally) *Reader {
	return &Reader{Lines: newLines(text), Tally: tally}
}

// Read finds the first line for which recognize returns a format, and gives that
// format every row below it. It returns nil if there is no such line.
func (r *Reader) Read(recognize func(Header) (*Format, error)) (*Format, error) {
	for len(r.Preamble) < MostPreamble && r.Lines.Scan() {
		for _, delimiter := range []byte(Delimiters) {
			h := newHeader(r.Lines.Bytes(), delimiter)
			f, err := recognize(h)
			if err != nil {
				return nil, fmt.Errorf("line %d: %w", r.Lines.Number, err)
			}
			if f != nil {
				return f, r.readRows(f, &body{Row: Row{delimiter: delimiter}, header: h})
			}
		}
		r.Preamble = append(r.Preamble, slices.Clone(r.Lines.Bytes()))
	}
	return nil, r.Lines.Err()
}

// A body is the rows under a header. It checks each one's shape before the
// format reads it.
type body struct {
	Row
	header    Header
	usedWidth int // of the last row that was used
}

func (r *Reader) readRows(f *Format, b *body) error {
	needed := slices.Max(f.Columns) + 1
	for r.Lines.Scan() {
		if IsBlank(r.Lines.Bytes()) {
			continue
		}
		b.split(r.Lines.Bytes(), needed)
		b.cutShort = !r.Lines.terminated && b.width < b.usedWidth
		err := b.checkShape(needed)
		if err == nil {
			err = f.Read(&b.Row)
		}
		if err == nil {
			b.usedWidth = b.width
		} else if err := r.Tally.Refuse("line", r.Lines.Number, err); err != nil {
			return err
		}
	}
	if f.Finish != nil {
		f.Finish()
	}
	return r.Lines.Err()
}

// summaryLabels begin the rows that people add under a sheet.
var summaryLabels = [...]string{"total", "totals", "sum", "average", "mean"}

func (b *body) checkShape(needed int) error {
	for _, label := range summaryLabels {
		if first := b.Cell(0); len(first) == len(label) && strings.EqualFold(string(first), label) {
			return fmt.Errorf("it is a row of %q, not a frame", first)
		}
	}
	if b.cutShort && b.width <= needed {
		return errors.New("the file ends in the middle of this row")
	}
	// Some tools write more cells than names, and OCAT writes fewer. But
	// unquoted decimal commas add cells too, and shift every column.
	if b.delimiter != ',' || b.width <= len(b.header.Keys) || b.width == b.usedWidth {
		return nil
	}
	extra := b.width - len(b.header.Keys) - (len(b.line) - len(bytes.TrimRight(b.line, ", ")))
	if last := b.Cell(needed - 1); extra <= 0 || len(bytes.Trim(last, "0123456789")) > 0 || b.hasDecimals(needed) {
		return nil
	}
	err := fmt.Errorf("there are %d cells under %d names, as when commas are both separators and decimal marks; "+
		"save the file with semicolons or decimal points", b.width, len(b.header.Keys))
	if b.decimal == 0 {
		return Fatal(err)
	}
	return err
}

func (b *body) hasDecimals(needed int) bool {
	return slices.ContainsFunc(b.cells[:min(needed, len(b.cells))], func(cell []byte) bool {
		return bytes.IndexByte(cell, '.') >= 0 && len(bytes.Trim(cell, "0123456789.")) == 0
	})
}
