package capture

import (
	"regexp"
	"slices"

	"github.com/gameloop-go/gameloop/internal/table"
)

var (
	numberOrDate = regexp.MustCompile(`^\d[\d.,:/-]*$`)
	unit         = regexp.MustCompile(`^(%|fps|m?s|[mg]?hz|[mg]b|°?c|[wv])$`)
)

// isRowOfUnits tells a row such as "%,ms", whose ms may be any time, from a header such
// as "frame,ms" or "ms,fps". It is given the other cells.
func isRowOfUnits(others []string) bool {
	others = slices.DeleteFunc(others, func(key string) bool { return key == "" })
	named := slices.ContainsFunc(others, func(key string) bool { return !unit.MatchString(key) }) || slices.Equal(others, []string{"fps"})
	return len(others) > 0 && !named || slices.ContainsFunc(others, numberOrDate.MatchString)
}

// namedColumn reads the one column of a table that says it is milliseconds.
func (c *Capture) namedColumn(h table.Header) *table.Format {
	column := h.Find("frametime(ms)", "frametime[ms]", "frametimems")
	if column < 0 {
		column = h.Find("ms")
		if column >= 0 && isRowOfUnits(slices.Concat(h.Keys[:column], h.Keys[column+1:])) {
			return nil
		}
	}
	if column < 0 || len(h.Keys) == 1 {
		return nil
	}
	stream, check := c.newStream(), newSampleCheck(h)
	read := func(r *table.Row) error {
		length, err := r.Number(column)
		if err == nil {
			err = c.add(stream, length)
		}
		if err == nil {
			check.add(r, length)
		}
		return err
	}
	return &table.Format{Name: bareFormat, Numbers: []int{column}, Read: read, Finish: func() { c.Sampled = check.sampled() }}
}
