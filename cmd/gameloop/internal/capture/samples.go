package capture

import (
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
	sum              float64 // of the frames after the first
	first, last      string  // readings of the clock
}

var (
	clockName = regexp.MustCompile(`^(time|timestamp|datetime|date/time|date|elapsed|elapsedtime|seconds)(\(.*\)|\[.*\]|m?s)?$`)
	rateName  = regexp.MustCompile(`^(fps|framerate)(\(.*\)|\[.*\])?$`)
	timeOfDay = regexp.MustCompile(`(\d+):(\d\d)(?::(\d\d(?:[.,]\d+)?))?`)
)

func newSampleCheck(h table.Header) *sampleCheck {
	s := &sampleCheck{clock: slices.IndexFunc(h.Keys, clockName.MatchString), rate: slices.IndexFunc(h.Keys, rateName.MatchString)}
	if i := h.Find("time"); i >= 0 {
		s.clock = i // It may follow a column of dates.
	}
	return s
}

func (s *sampleCheck) add(r *table.Row, length float64) {
	if s.rows++; s.rows == 1 {
		s.first = r.Cell(s.clock)
	} else {
		s.sum += length
	}
	s.last = r.Cell(s.clock)
	if s.rate < 0 {
		return
	}
	if fps, err := r.Number(s.rate); err == nil && math.Abs(fps*length/1000-1) > sampledBeyond {
		s.mismatches++
	}
}

func (s *sampleCheck) sampled() bool {
	if s.clock < 0 {
		return s.mismatches > s.rows/4
	}
	if from, ok := readTimeOfDay(s.first); ok {
		to, _ := readTimeOfDay(s.last)
		const second, day = 1000, 24 * 60 * 60 * 1000
		return math.Abs(math.Mod(to-from+day, day)-s.sum) > sampledBeyond*s.sum+second || to == from && s.mismatches > s.rows/4
	}
	// The clock may count seconds, milliseconds, microseconds or nanoseconds.
	mark := table.ChooseMark([]string{s.last, s.first})
	from, _ := mark.Parse(s.first)
	to, _ := mark.Parse(s.last)
	return !slices.ContainsFunc([]float64{1e3, 1, 1e-3, 1e-6}, func(unit float64) bool {
		return math.Abs((to-from)*unit-s.sum) <= sampledBeyond*s.sum
	})
}

// readTimeOfDay returns the milliseconds of a cell such as "2026-01-01 12:00:05".
func readTimeOfDay(cell string) (ms float64, ok bool) {
	parts := timeOfDay.FindStringSubmatch(cell)
	if parts == nil {
		return 0, false
	}
	for _, part := range parts[1:] {
		value, _ := strconv.ParseFloat(strings.Replace(part, ",", ".", 1), 64)
		ms = 60*ms + 1000*value
	}
	return ms, true
}
