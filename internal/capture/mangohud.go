package capture

import (
	"errors"
	"math"
)

// sampledBeyond is how far the log's clock may differ from the sum of its
// frame times before its rows are taken for samples.
const sampledBeyond = 0.1

// mangoHud reads MangoHud, whose frametime is in microseconds in 0.6.1 to 0.6.8,
// in milliseconds since, and absent before.
func (c *Capture) mangoHud(h header) *format {
	m := &mangoLog{capture: c, fps: h.find("fps"), frameTime: h.find("frametime"), elapsed: h.find("elapsed")}
	if m.fps < 0 || m.frameTime < 0 && h.find("cpuload") < 0 {
		return nil
	}
	m.stream = c.newStream()
	return &format{name: "MangoHud", columns: []int{m.fps, m.frameTime, m.elapsed}, read: m.read, finish: m.finish}
}

type mangoLog struct {
	capture                 *Capture
	stream                  *Stream
	fps, frameTime, elapsed int
	perMillisecond          float64 // 1 or 1000, once known
}

func (m *mangoLog) read(r *row) error {
	length, err := m.length(r)
	if err == nil {
		err = m.capture.add(m.stream, length)
	}
	if err != nil {
		return err
	}
	if at, err := r.whole(m.elapsed); err == nil {
		m.stream.Ends = append(m.stream.Ends, at/1e9)
	}
	return nil
}

func (m *mangoLog) length(r *row) (float64, error) {
	if m.frameTime < 0 {
		fps, err := r.number(m.fps)
		return 1000 / fps, err
	}
	if m.perMillisecond == 0 {
		if err := m.findUnit(r); err != nil {
			return 0, err
		}
	}
	if m.perMillisecond == 1 {
		return r.number(m.frameTime)
	}
	microseconds, err := r.whole(m.frameTime)
	return microseconds / 1000, err
}

// findUnit uses that fps x frametime is a thousand, or a million.
func (m *mangoLog) findUnit(r *row) error {
	fps, err1 := r.number(m.fps)
	length, err2 := r.number(m.frameTime)
	if isFatal(err2) {
		length, err2 = r.whole(m.frameTime) // Its mark is not the decimal mark of fps.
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
	m.capture.Sampled = m.frameTime < 0
	if len(s.Ends) != len(s.Lengths) || len(s.Ends) < 2 {
		s.Ends = nil
		return
	}
	var sum float64
	for _, length := range s.Lengths[1:] {
		sum += length / 1000
	}
	first, scale := s.Ends[0], 1.0
	span := s.Ends[len(s.Ends)-1] - first
	if span < sum/50 {
		scale = 1000 // The oldest versions count in microseconds.
	}
	if !(span > 0 && span < mostFrames) {
		s.Ends = nil
		return
	}
	m.capture.Sampled = m.capture.Sampled || math.Abs(span*scale-sum) > sampledBeyond*sum
	for i := range s.Ends {
		s.Ends[i] = min(max(s.Ends[i]-first, 0), span)*scale + s.Lengths[0]/1000
	}
}
