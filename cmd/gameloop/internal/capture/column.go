package capture

import (
	"regexp"
	"slices"

	"github.com/gameloop-go/gameloop/internal/table"
)

// notAName is a number or a unit, which shows that a line is not a header.
var notAName = regexp.MustCompile(`^(\d.*|%|fps|m?s|[mg]?hz|[mg]b|°?c|[wv])$`)

// namedColumn reads the one column of a table that says it is milliseconds.
func (c *Capture) namedColumn(h table.Header) *table.Format {
	column := h.Find("frametime(ms)", "frametime[ms]", "frametimems")
	if column < 0 {
		column = h.Find("ms")
		if column >= 0 && slices.ContainsFunc(slices.Concat(h.Keys[:column], h.Keys[column+1:]), notAName.MatchString) {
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
