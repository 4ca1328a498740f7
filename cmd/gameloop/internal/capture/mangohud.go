package capture

import (
	"errors"
	"math"
	"regexp"
	"slices"

	"github.com/gameloop-go/gameloop/internal/table"
)

// mangoHud reads MangoHud, whose frametime is in microseconds in 0.6.1 to 0.6.8,
// in milliseconds since, and absent before.
func (c *Capture) mangoHud(h table.Header, preamble [][]byte) *table.Format {
	headless := isFirstMangoRow(h, preamble)
	if headless {
		h.Keys = []string{"fps", "cpuload", "gpuload", "elapsed"}
	}
	m := &mangoLog{capture: c, fps: h.Find("fps"), frameTime: h.Find("frametime"), elapsed: h.Find("elapsed")}
	if m.fps < 0 || m.frameTime < 0 && h.Find("cpuload") < 0 {
		return nil
	}
	m.stream, m.check = c.newStream(), newSampleCheck(h)
	return &table.Format{Name: "MangoHud", Numbers: []int{m.fps, m.frameTime}, Others: []int{m.elapsed}, Read: m.read, Finish: m.finish, Headless: headless}
}

var mangoSystem = regexp.MustCompile(`(?i)^\W*os\W+cpu\W+gpu\W+ram\b`)

// isFirstMangoRow knows the logs of 2020, which head the system's description but not the rows.
func isFirstMangoRow(h table.Header, preamble [][]byte) bool {
	notNumber := func(key string) bool { return !numberOrDate.MatchString(key) }
	return len(h.Keys) >= 3 && !slices.ContainsFunc(h.Keys[:3], notNumber) && slices.ContainsFunc(preamble, mangoSystem.Match)
}

type mangoLog struct {
	capture                 *Capture
	stream                  *Stream
	check                   *sampleCheck
	clock                   clockLog
	fps, frameTime, elapsed int
	perMillisecond          float64 // 1 or 1000, once known
}

func (m *mangoLog) read(r *table.Row) error {
	length, err := m.length(r)
	if err == nil {
		err = m.capture.add(m.stream, length)
	}
	if err != nil {
		return err
	}
	m.check.add(r, length)
	if m.elapsed < 0 {
		return nil
	}
	if at, err := r.Whole(m.elapsed); err == nil {
		m.stream.Ends = append(m.stream.Ends, at/1e9)
		m.clock.add(at/1e9, r.Line)
	}
	return nil
}

func (m *mangoLog) length(r *table.Row) (float64, error) {
	if m.frameTime < 0 {
		fps, err := r.Number(m.fps)
		return 1000 / fps, err
	}
	if m.perMillisecond == 0 {
		if err := m.findUnit(r); err != nil {
			return 0, err
		}
	}
	if m.perMillisecond == 1 {
		return r.Number(m.frameTime)
	}
	microseconds, err := r.Whole(m.frameTime)
	return microseconds / 1000, err
}

// findUnit uses that fps x frametime is a thousand, or a million.
func (m *mangoLog) findUnit(r *table.Row) error {
	fps, err1 := r.Number(m.fps)
	length, err2 := r.Number(m.frameTime)
	if table.IsFatal(err2) {
		length, err2 = r.Whole(m.frameTime) // Its mark is not the decimal mark of fps.
	}
	if err1 != nil || err2 != nil || fps <= 0 || length <= 0 {
		return errors.New("fps and frametime must both be positive numbers to tell the unit")
	}
	if m.perMillisecond = 1; fps*length > math.Sqrt(1e3*1e6) {
		m.perMillisecond = 1000
	}
	return nil
}

func (m *mangoLog) finish() {
	s := m.stream
	m.capture.Sampled = m.frameTime < 0 || m.check.sampled()
	if len(s.Ends) != len(s.Lengths) || len(s.Ends) < 2 {
		s.Ends = nil
		return
	}
	frames := sum(s.Lengths[1:]) / 1000
	first, scale := s.Ends[0], 1.0
	span := s.Ends[len(s.Ends)-1] - first
	if span < frames/50 {
		scale = 1000 // The oldest versions count in microseconds.
	}
	if !(span > 0 && span < table.MostFrames) {
		s.Ends = nil
		return
	}
	m.capture.Sampled = m.capture.Sampled || math.Abs(span*scale-frames) > sampledBeyond*frames
	if !m.capture.Sampled {
		m.clock.check(s)
	}
	for i := range s.Ends {
		s.Ends[i] = min(max(s.Ends[i]-first, 0), span)*scale + s.Lengths[0]/1000
	}
}
