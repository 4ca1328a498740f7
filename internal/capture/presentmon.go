package capture

import (
	"bytes"
	"fmt"
	"slices"
)

// presentMon reads PresentMon 1 and 2, and OCAT, FrameView and CapFrameX, which
// add to its columns.
func (c *Capture) presentMon(h header, preamble [][]byte) *format {
	process := h.find("application")
	name, parts := presentMonDialect(h, preamble), []int{h.find("msbetweenpresents")}
	if parts[0] < 0 && (process >= 0 || h.find("swapchainaddress", "cpubusy") >= 0) {
		if parts[0] = h.find("frametime"); parts[0] < 0 {
			parts = []int{h.find("cpubusy", "mscpubusy"), h.find("cpuwait", "mscpuwait")}
		}
	}
	if slices.Min(parts) < 0 || len(h.keys) == 1 {
		return nil
	}
	streams := c.streamsBy(process, h.find("processid"), h.find("swapchainaddress"))
	return &format{name: name, columns: slices.Concat(parts, streams.columns[:]), read: func(r *row) error {
		var length float64
		for _, column := range parts {
			part, err := r.number(column)
			if err != nil {
				return err
			}
			length += part
		}
		stream, err := streams.of(r)
		if err != nil {
			return err
		}
		return c.add(stream, length)
	}}
}

func presentMonDialect(h header, preamble [][]byte) string {
	switch {
	case slices.ContainsFunc(preamble, func(line []byte) bool { return bytes.HasPrefix(bytes.TrimLeft(line, `" `), []byte("//")) }):
		return "CapFrameX CSV"
	case h.find("motherboard") >= 0:
		return "OCAT"
	case h.find("gpu0clk(mhz)") >= 0:
		return "FrameView"
	}
	return "PresentMon"
}

// streams sorts interleaved rows by process, id and swap chain.
type streams struct {
	capture *Capture
	columns [3]int
	known   map[string]*Stream
	key     []byte
}

func (c *Capture) streamsBy(process, id, swapChain int) *streams {
	return &streams{capture: c, columns: [...]int{process, id, swapChain}, known: map[string]*Stream{}}
}

func (s *streams) of(r *row) (*Stream, error) {
	s.key = s.key[:0]
	for _, column := range s.columns {
		// Letter case is folded, so that an edit to some rows splits no stream.
		for _, b := range r.cell(column) {
			if 'A' <= b && b <= 'Z' {
				b += 'a' - 'A'
			}
			s.key = append(s.key, b)
		}
		s.key = append(s.key, 0)
	}
	if stream := s.known[string(s.key)]; stream != nil {
		return stream, nil
	}
	if len(s.known) == mostStreams {
		return nil, fatalError{fmt.Errorf("there are more than %d streams, which is the limit", mostStreams)}
	}
	stream := s.capture.newStream()
	stream.Process, stream.ProcessID, stream.SwapChain = nameOf(r.cell(s.columns[0])), nameOf(r.cell(s.columns[1])), nameOf(r.cell(s.columns[2]))
	s.known[string(s.key)] = stream
	return stream, nil
}
