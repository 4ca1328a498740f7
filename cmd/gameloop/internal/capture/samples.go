package capture

import (
	"cmp"
	"errors"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gameloop-go/gameloop/internal/table"
)

// sampledBeyond is how far a log's clock may differ from the sum of its frame times
// before its rows are taken for samples.
const sampledBeyond = 0.1

var errAfterburner = errors.New("this is an MSI Afterburner log, which has sensor samples and no frame times; capture frames with PresentMon or CapFrameX")

// isAfterburner knows the first line of such a log, and its row of names. Each begins
// with a type, whose leading zero a spreadsheet drops.
func isAfterburner(h table.Header) bool {
	if len(h.Keys) < 3 {
		return false
	}
	kind := strings.TrimPrefix(h.Keys[0], "0")
	return strings.HasPrefix(h.Keys[2], "hardwaremonitoringlog") ||
		kind == "2" && h.Find("framerate", "frametime", "gpuusage", "gputemperature", "cpuusage") >= 2
}

// A sampleCheck tells whether the rows of an unknown tool are consecutive frames, or
// samples. Frames add up to the time on its clock, and each matches its rate.
type sampleCheck struct {
	clock, rate int // columns, or -1

	rows, mismatches int
	sum              float64
	first, last      reading
}

// A reading is a cell of the clock, and the sum of the frames up to it.
type reading struct {
	cell string
	sum  float64
}

var (
	clockName = regexp.MustCompile(`^(time|timestamp|date/?time|elapsed|elapsedtime|timeelapsed|seconds)(\(.*\)|\[.*\]|(in)?(m?s|secs?|seconds))?$`)
	rateName  = regexp.MustCompile(`^(fps|framerate)(\(.*\)|\[.*\])?$`)
	timeOfDay = regexp.MustCompile(`\d+(:\d\d){1,2}([.,]\d+)?`)
)

func newSampleCheck(h table.Header) *sampleCheck {
	s := &sampleCheck{clock: slices.IndexFunc(h.Keys, clockName.MatchString), rate: slices.IndexFunc(h.Keys, rateName.MatchString)}
	if s.clock < 0 {
		s.clock = h.Find("date")
	}
	return s
}

func (s *sampleCheck) add(r *table.Row, length float64) {
	s.rows, s.sum = s.rows+1, s.sum+length
	if cell := r.Cell(s.clock); strings.ContainsAny(cell, "0123456789") {
		s.last = reading{cell, s.sum}
		s.first = cmp.Or(s.first, s.last)
	}
	if s.rate < 0 {
		return
	}
	if fps, err := r.Number(s.rate); err == nil && math.Abs(fps*length/1000-1) > sampledBeyond {
		s.mismatches++
	}
}

func (s *sampleCheck) sampled() bool {
	spans, sum := possibleSpans(s.first.cell, s.last.cell), s.last.sum-s.first.sum
	if len(spans) == 0 {
		return s.mismatches > s.rows/4
	}
	return !slices.ContainsFunc(spans, func(s span) bool { return math.Abs(s.length-sum) <= sampledBeyond*sum+s.rounding })
}

// A span is the time between two readings, in milliseconds.
type span struct{ length, rounding float64 }

// possibleSpans has one for each unit that the clock may count. It is empty for a
// clock that stands still, such as a date, or that cannot be read.
func possibleSpans(first, last string) []span {
	const second, minute = 1000, 60 * 1000
	if from, fields := readTimeOfDay(first); fields > 0 {
		to, _ := readTimeOfDay(last)
		passed := func(turn float64) float64 { return math.Mod(to-from+turn, turn) }
		switch {
		case to == from:
			return nil
		case fields == 3:
			return []span{{passed(24*60*60) * second, second}}
		}
		return []span{{passed(60*60) * second, second}, {passed(24*60) * minute, minute}}
	}
	mark := table.ChooseMark([]string{last, first})
	from, err1 := mark.Parse(first)
	to, err2 := mark.Parse(last)
	if err1 != nil || err2 != nil || to == from {
		return nil
	}
	return []span{{length: (to - from) * second}, {length: to - from}, {length: (to - from) / 1e3}, {length: (to - from) / 1e6}}
}

// readTimeOfDay counts in the unit of the last field: "2026-01-01 00:02:05" is 125, with 3 fields.
func readTimeOfDay(cell string) (count float64, fields int) {
	for field := range strings.FieldsFuncSeq(timeOfDay.FindString(cell), func(r rune) bool { return r == ':' }) {
		value, _ := strconv.ParseFloat(strings.Replace(field, ",", ".", 1), 64)
		count, fields = 60*count+value, fields+1
	}
	return count, fields
}
