package table

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// A Row is one line, cut into cells. Unlike encoding/csv it copies nothing and
// stops at the last cell needed, which is most of the time in a long capture.
type Row struct {
	line      []byte
	delimiter byte
	cells     [][]byte
	width     int // of the whole line
	cutShort  bool

	decimal byte // the mark seen in earlier numbers, or zero
	scratch []byte
}

// split cuts out the first needed cells, without their padding and quotes.
func (r *Row) split(line []byte, needed int) {
	r.line, r.cells = line, r.cells[:0]
	for more := true; more; {
		if len(r.cells) >= needed && bytes.IndexByte(line, '"') < 0 {
			r.width = len(r.cells) + 1 + bytes.Count(line, []byte{r.delimiter})
			return
		}
		var cell []byte
		cell, line, more = cutCell(line, r.delimiter)
		r.cells = append(r.cells, bytes.TrimSpace(cell))
	}
	r.width = len(r.cells)
}

func cutCell(line []byte, delimiter byte) (cell, rest []byte, more bool) {
	for len(line) > 0 && line[0] == ' ' {
		line = line[1:]
	}
	closed := 0
	if len(line) > 0 && line[0] == '"' {
		closed = closingQuote(line)
	}
	end := bytes.IndexByte(line[closed:], delimiter)
	if cell = line; end >= 0 {
		cell, rest, more = line[:closed+end], line[closed+end+1:], true
	}
	if closed > 0 && len(bytes.TrimSpace(cell[closed+1:])) == 0 {
		cell = cell[1:closed]
	}
	return cell, rest, more
}

// closingQuote returns the index of the quote that ends the cell, or zero.
func closingQuote(line []byte) int {
	for i := 1; i < len(line); i++ {
		if line[i] == '"' {
			if i++; i == len(line) || line[i] != '"' {
				return i - 1
			}
		}
	}
	return 0
}

// Cell is empty for a column that the row or the file lacks.
func (r *Row) Cell(column int) []byte {
	if column < 0 || column >= len(r.cells) {
		return nil
	}
	return r.cells[column]
}

// IsBlank reports whether a line holds only separators and padding.
func IsBlank(line []byte) bool {
	for _, b := range line {
		if strings.IndexByte(" \t,;|\"\x00\x1a", b) < 0 {
			return false
		}
	}
	return true
}

// Number reads a cell with a decimal point or comma, and any grouping.
func (r *Row) Number(column int) (float64, error) {
	cell := r.Cell(column)
	plain, mark, doubtful := normalize(r.scratch[:0], cell)
	r.scratch = plain
	value, err := strconv.ParseFloat(string(plain), 64)
	switch {
	case len(cell) == 0:
		return 0, fmt.Errorf("column %d is empty", column+1)
	case err != nil || math.IsNaN(value) || math.IsInf(value, 0):
		return 0, fmt.Errorf("%.40q is not a number", cell)
	case doubtful && r.decimal != 0 && mark != r.decimal:
		return 0, Fatal(fmt.Errorf("%q may be decimals or thousands, as other numbers use %q for decimals; "+
			"save the file without thousands separators", cell, r.decimal))
	case r.decimal == 0:
		r.decimal = mark
	}
	return value, nil
}

// Whole reads a count that may be large, so that "1,234" is grouped.
func (r *Row) Whole(column int) (float64, error) {
	seen := r.decimal
	r.decimal = 0
	value, err := r.Number(column)
	if _, _, doubtful := normalize(r.scratch[:0], r.Cell(column)); doubtful {
		value = math.Round(value * 1000)
	}
	r.decimal = seen
	return value, err
}

// normalize appends cell in Go's spelling, or something that is no number. It
// returns the decimal mark, and whether that could be grouping, as in "1,234".
func normalize(plain, cell []byte) (_ []byte, mark byte, doubtful bool) {
	at := bytes.LastIndexAny(cell, ".,")
	if at >= 0 && bytes.IndexByte(cell, cell[at]) == at {
		mark = cell[at]
	}
	grouped := false
	for i := 0; i < len(cell); i++ {
		switch b := cell[i]; {
		case b == mark && i == at:
			plain = append(plain, '.')
		case b >= '0' && b <= '9', b == '-', b == '+', b == 'e', b == 'E':
			plain = append(plain, b)
		default:
			size := groupingSize(cell[i:])
			if size == 0 || i == 0 || mark != 0 && i > at {
				return append(plain, '?'), 0, false
			}
			i, grouped = i+size-1, true
		}
	}
	return plain, mark, mark != 0 && !grouped && len(cell)-at == 4 && at > 0 && at <= 3 && cell[0] != '0'
}

// groupingSize is the length of a separator that exactly three digits follow.
func groupingSize(rest []byte) int {
	for _, separator := range [...]string{",", ".", " ", "'", "\u00a0", "\u202f", "\u2019", "\xa0"} {
		if after, found := bytes.CutPrefix(rest, []byte(separator)); found {
			if len(after)-len(bytes.TrimLeft(after, "0123456789")) == 3 {
				return len(separator)
			}
		}
	}
	return 0
}

// Lone reads a line that should be one number and nothing else.
func (r *Row) Lone(line []byte) (float64, error) {
	r.split(line, math.MaxInt)
	if r.width != 1 {
		return 0, errors.New("it is not text")
	}
	return r.Number(0)
}
