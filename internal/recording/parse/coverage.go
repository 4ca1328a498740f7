package parse

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/gameloop-go/gameloop/internal/table"
)

// lateStart is more than a spreadsheet's rounding makes of the first frame's start, in milliseconds.
const lateStart = 5

// coverage tells whether the rows are all of the run's frames, each once and in order.
type coverage struct {
	runs     []run // of frames that follow on
	lost     int64 // by the recorder
	finished bool

	start, end, sum float64 // in milliseconds
}

type run struct{ first, last int64 }

// add takes a row. An index of -1 is taken to follow on.
func (c *coverage) add(f *Frame, index, lost int64, last bool) {
	if n := len(c.runs); n > 0 && (index == c.runs[n-1].last+1 || index < 0) {
		c.runs[n-1].last++
	} else if c.runs = append(c.runs, run{max(index, 0), max(index, 0)}); n == 0 {
		c.start = math.Inf(1)
	}
	c.start, c.end, c.sum = min(c.start, f.End*1000-f.Length), max(c.end, f.End*1000), c.sum+f.Length
	c.lost, c.finished = max(c.lost, lost), c.finished || last
}

func (c *coverage) conclude() (warnings []string, gaps table.Gaps) {
	warn := func(hidden float64, format string, args ...any) {
		warnings = append(warnings, fmt.Sprintf(format, args...))
		gaps.Hide(hidden, warnings[len(warnings)-1])
	}
	if !c.finished {
		warn(math.Inf(1), "the recording was cut short: the game crashed, is still running, or did not close it")
	}
	byFirst := func(a, b run) int { return cmp.Compare(a.first, b.first) }
	sorted := slices.IsSortedFunc(c.runs, byFirst)
	slices.SortFunc(c.runs, byFirst)
	var missing, repeated, present, next int64
	for i, r := range c.runs {
		if i > 0 {
			missing, repeated = missing+max(r.first-next, 0), repeated+max(min(next, r.last+1)-r.first, 0)
		}
		present, next = present+r.last+1-r.first, max(next, r.last+1)
	}
	hidden := c.end - c.sum + lateStart
	if repeated > 0 {
		warn(0, "%d rows are repeated", repeated)
		hidden = math.Inf(1) // They make up for the time of those that are missing.
	}
	if !sorted {
		warn(0, "the rows are out of order, so hitches and stutter are wrong; sort them by Frame")
	}
	if c.lost > 0 {
		warn(hidden, "the recorder left out %d frames because writing fell behind", c.lost)
	}
	if missing > c.lost {
		warn(hidden, "%d frames are missing between the rows", missing-c.lost)
	}
	if c.start > lateStart {
		warn(c.start, "the first %.3f s of the recording are missing", c.start/1000)
	}
	gaps.Mostly = missing > present-repeated || c.sum < c.end/2
	return warnings, gaps
}
