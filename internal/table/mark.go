package table

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// A Mark is the decimal mark of a file: '.', ',' or zero while no number has shown one.
type Mark byte

// ChooseMark returns the mark that most of cells must have. If each could as well be
// grouping, as in "16,667", it is the first one's.
func ChooseMark(cells []string) (chosen Mark) {
	votes := map[Mark]int{}
	for _, cell := range cells {
		mark, certain := markOf(cell)
		if _, err := new(mark).Parse(cell); err != nil {
			continue
		}
		if certain {
			votes[mark]++
		}
		if chosen == 0 || votes[mark] > votes[chosen] {
			chosen = mark
		}
	}
	return chosen
}

// markOf returns what one number suggests.
func markOf(cell string) (mark Mark, certain bool) {
	last := strings.LastIndexAny(cell, ".,")
	switch {
	case last < 0:
		return 0, false
	case strings.IndexByte(cell, cell[last]) < last:
		return Mark(cell[last]).other(), true // A decimal mark cannot repeat.
	}
	return Mark(cell[last]), !looksGrouped(cell)
}

func (m Mark) other() Mark { return '.' + ',' - m }

// looksGrouped reports whether a cell is like "1,234" or "16.667".
func looksGrouped(cell string) bool {
	at := len(cell) - 4
	return at >= 1 && at <= 3 && cell[0] != '0' && (cell[at] == '.' || cell[at] == ',') && isDigits(cell[:at]) && isDigits(cell[at+1:])
}

func isDigits(s string) bool { return strings.TrimLeft(s, "0123456789") == "" }

// The spaces and apostrophes that spreadsheets put between thousands.
var (
	grouped   = regexp.MustCompile(`^[-+]?\d{1,3}(_\d{3})+$`)
	groupings = strings.NewReplacer(".", "_", ",", "_", " ", "_", "'", "_", "\u00a0", "_", "\u202f", "_", "\u2019", "_", "\xa0", "_")
)

// Parse reads a number. If the mark is still zero, the number may set it.
func (m *Mark) Parse(cell string) (float64, error) {
	mark := *m
	if mark == 0 {
		mark, _ = markOf(cell)
	}
	plain := cell
	if mark != '.' || !isPlain(cell) {
		if looksGrouped(cell) && Mark(cell[len(cell)-4]) != mark {
			return 0, Fatal(fmt.Errorf("%q may be decimals or thousands, as other numbers use %q for decimals; "+
				"save the file without thousands separators", cell, rune(mark)))
		}
		plain = mark.respell(cell)
	}
	value, err := strconv.ParseFloat(plain, 64)
	if err != nil || !isPlain(plain) {
		return 0, fmt.Errorf("%.40q is not a number", cell)
	}
	*m = mark
	return value, nil
}

// isPlain rules out what else Go reads as a float: "Inf", "0x10" and "1_000".
func isPlain(number string) bool {
	return !strings.ContainsFunc(number, func(r rune) bool { return (r < '0' || r > '9') && !strings.ContainsRune(".+-eE", r) })
}

// respell returns a number in Go's spelling, or something that is not plain.
func (m Mark) respell(cell string) string {
	whole, fraction, found := strings.Cut(cell, string(rune(m)))
	if !isDigits(whole) {
		if whole = groupings.Replace(whole); grouped.MatchString(whole) {
			whole = strings.ReplaceAll(whole, "_", "")
		}
	}
	if found {
		return whole + "." + fraction
	}
	return whole
}
