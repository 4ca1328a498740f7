// Package table reads the rows of a frame-time log as people save it: with any
// separator, decimal mark and line ending, and under any title.
package table

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

const (
	// Separators are those that a table may use.
	Separators = ",;\t|"

	// MostPreamble is how many lines may come before the header.
	MostPreamble = 200

	// markRows is how many rows the decimal mark is chosen from.
	markRows = 200
)

// A Format reads the rows under a header that it recognized.
type Format struct {
	Name    string
	Numbers []int // the columns that Read takes a Number from
	Others  []int // the rest that it uses
	Read    func(r *Row) error
	Finish  func() // may be nil

	Headless   bool // the line that it recognized is the first row
	NamesFirst bool // every row begins with the program's name, which may look like a summary's
}

// A Header is a line's cells, as column names.
type Header struct {
	Names []string // as written
	Keys  []string // in lower case, without spaces or underscores
}

var keyOf = strings.NewReplacer(" ", "", "_", "", "\u00a0", "", "\uFEFF", "")

func newHeader(cells []string) (h Header) {
	for _, cell := range cells {
		h.Names = append(h.Names, strings.TrimSpace(cell))
		h.Keys = append(h.Keys, keyOf.Replace(strings.ToLower(strings.TrimSpace(strings.ToValidUTF8(cell, "")))))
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
	return &Reader{Lines: newLines(text, tally), Tally: tally}
}

// Read finds the first line for which recognize returns a format, and gives that
// format every row below it. It returns nil if there is no such line. The separator
// is the one that made the header.
func (r *Reader) Read(recognize func(Header) (*Format, error)) (*Format, error) {
	var splitters []*splitter
	for _, separator := range Separators {
		splitters = append(splitters, newSplitter(separator))
	}
	for len(r.Preamble) < MostPreamble && r.Lines.Scan() {
		for _, s := range splitters {
			cells, _ := s.split(r.Lines.Bytes()) // With no cells it is no header.
			header := newHeader(cells)
			f, err := recognize(header)
			if err != nil {
				return nil, fmt.Errorf("line %d: %w", r.Lines.Number, err)
			}
			if f != nil {
				b := &body{splitter: s, format: f, header: header.Names, names: len(cells), needed: slices.Max(slices.Concat(f.Numbers, f.Others)) + 1}
				return f, r.readRows(b)
			}
		}
		r.Preamble = append(r.Preamble, slices.Clone(r.Lines.Bytes()))
	}
	if r.Lines.Number == 0 && r.Lines.Err() == nil {
		return nil, errors.New("the file is empty")
	}
	return nil, r.Lines.Err()
}

func (r *Reader) readRows(b *body) error {
	var first []line
	for again := b.format.Headless; again || len(first) < markRows && r.Lines.Scan(); again = false {
		l := r.Lines.current()
		l.text = slices.Clone(l.text)
		first = append(first, l)
	}
	b.chooseMark(first)
	for _, l := range first {
		if err := b.read(l, r.Tally); err != nil {
			return err
		}
	}
	for r.Lines.Scan() {
		if err := b.read(r.Lines.current(), r.Tally); err != nil {
			return err
		}
	}
	if b.format.Finish != nil {
		b.format.Finish()
	}
	return r.Lines.Err()
}
