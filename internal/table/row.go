package table

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A splitter cuts single lines into cells. Given the whole file, encoding/csv would let
// one stray quote swallow the lines below it.
type splitter struct {
	line   bytes.Reader
	buffer *bufio.Reader
	csv    *csv.Reader
}

func newSplitter(separator rune) *splitter {
	s := &splitter{buffer: bufio.NewReader(nil)}
	s.csv = csv.NewReader(s.buffer)
	s.csv.Comma, s.csv.FieldsPerRecord, s.csv.ReuseRecord = separator, -1, true
	return s
}

// paddedQuote has space after a closing quote, which encoding/csv does not allow.
var paddedQuote = regexp.MustCompile(`" +([` + Separators + `]|$)`)

// split returns cells that are good until the next call.
func (s *splitter) split(line []byte) ([]string, error) {
	// Only before a quote does padding matter. Trimming is slow, and takes a tab for padding.
	s.csv.TrimLeadingSpace = s.csv.Comma != '\t' && bytes.IndexByte(line, '"') >= 0
	cells, err := s.read(line, false)
	if errors.Is(err, csv.ErrQuote) {
		line = paddedQuote.ReplaceAll(line, []byte(`"$1`))
		cells, err = s.read(line, false)
	}
	if errors.Is(err, csv.ErrBareQuote) {
		cells, err = s.read(line, true) // Such as the inches of a monitor.
	}
	if err != nil {
		return nil, errors.New("its quotes do not match")
	}
	return cells, nil
}

func (s *splitter) read(line []byte, lazyQuotes bool) ([]string, error) {
	s.line.Reset(line)
	s.buffer.Reset(&s.line)
	s.csv.LazyQuotes = lazyQuotes
	return s.csv.Read()
}

// A Row is the cells of one line.
type Row struct {
	Line  int
	cells []string
	mark  Mark
}

// Cell is without its padding, and empty for a column that the row or the file lacks.
func (r *Row) Cell(column int) string {
	if column < 0 || column >= len(r.cells) {
		return ""
	}
	return strings.TrimSpace(r.cells[column])
}

// Number reads a cell with the file's decimal mark.
func (r *Row) Number(column int) (float64, error) {
	if r.Cell(column) == "" {
		return 0, fmt.Errorf("column %d is empty", column+1)
	}
	return r.mark.Parse(r.Cell(column))
}

// Whole reads a count that may be large, so that both "1,234" and "1.234" are grouped.
func (r *Row) Whole(column int) (float64, error) {
	if cell := r.Cell(column); looksGrouped(cell) {
		return strconv.ParseFloat(cell[:len(cell)-4]+cell[len(cell)-3:], 64)
	}
	mark := r.mark
	defer func() { r.mark = mark }()
	r.mark, _ = markOf(r.Cell(column))
	return r.Number(column)
}

// IsBlank reports whether a line holds only separators and padding.
func IsBlank(line []byte) bool {
	return !slices.ContainsFunc(line, func(b byte) bool { return strings.IndexByte(Separators+" \"\x00\x1a", b) < 0 })
}
