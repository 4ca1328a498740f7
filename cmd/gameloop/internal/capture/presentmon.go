package capture

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/gameloop-go/gameloop/internal/table"
	"github.com/gameloop-go/gameloop/internal/text"
)

// presentMon reads PresentMon 1 and 2, and OCAT, FrameView and CapFrameX, which
// add to its columns.
func (c *Capture) presentMon(h table.Header, preamble [][]byte) *table.Format {
	process := h.Find("application")
	name, parts := presentMonDialect(h, preamble), []int{h.Find("msbetweenpresents")}
	if parts[0] < 0 && (process >= 0 || h.Find("swapchainaddress", "cpubusy") >= 0) {
		if parts[0] = h.Find("frametime"); parts[0] < 0 {
			parts = []int{h.Find("cpubusy", "mscpubusy"), h.Find("cpuwait", "mscpuwait")}
		}
	}
	if slices.Min(parts) < 0 || len(h.Keys) == 1 {
		return nil
	}
	streams := c.streamsBy(process, h.Find("processid"), h.Find("swapchainaddress"))
	frameType, check := h.Find("frametype"), newSampleCheck(h)
	// A log of samples may also have an Application and a FrameTime.
	lookAlike := h.Find("msbetweenpresents", "swapchainaddress", "cpubusy", "mscpubusy") < 0
	finish := func() { c.Sampled = lookAlike && len(c.Streams) == 1 && check.sampled() }
	return &table.Format{Name: name, Numbers: parts, Others: append(streams.columns[:], frameType), Finish: finish, Read: func(r *table.Row) error {
		if isGenerated(r.Cell(frameType)) {
			stream, err := streams.of(r)
			if err == nil {
				stream.Generated++
			}
			return err
		}
		var length float64
		for _, column := range parts {
			part, err := r.Number(column)
			if err != nil {
				return err
			}
			length += part
		}
		stream, err := streams.of(r)
		if err == nil {
			err = c.add(stream, length)
		}
		if err == nil && lookAlike {
			check.add(r, length)
		}
		return err
	}}
}

// isGenerated reports whether a FrameType names a generator, such as "AMD AFMF" or
// "Intel XeSS-FG". Such a row repeats the game's frame time, or has none.
func isGenerated(frameType string) bool {
	return slices.ContainsFunc([]string{"amd", "intel", "nvidia"}, func(maker string) bool {
		return len(frameType) > len(maker) && strings.EqualFold(frameType[:len(maker)], maker)
	})
}

func presentMonDialect(h table.Header, preamble [][]byte) string {
	switch {
	case slices.ContainsFunc(preamble, func(line []byte) bool { return bytes.HasPrefix(bytes.TrimLeft(line, `" `), []byte("//")) }):
		return "CapFrameX CSV"
	case h.Find("motherboard") >= 0:
		return "OCAT"
	case h.Find("gpu0clk(mhz)") >= 0:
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

func (s *streams) of(r *table.Row) (*Stream, error) {
	s.key = s.key[:0]
	for _, column := range s.columns {
		// Letter case is folded, so that an edit to some rows splits no stream.
		for _, b := range []byte(r.Cell(column)) {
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
		return nil, table.Fatal(fmt.Errorf("there are more than %d streams, which is the limit", mostStreams))
	}
	stream := s.capture.newStream()
	stream.Process, stream.ProcessID, stream.SwapChain = text.Name(r.Cell(s.columns[0])), text.Name(r.Cell(s.columns[1])), text.Name(r.Cell(s.columns[2]))
	s.known[string(s.key)] = stream
	return stream, nil
}
