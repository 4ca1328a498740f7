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
	p := &presentLog{
		capture: c, parts: parts, known: map[string]*swapChain{},
		identity:  [...]int{process, h.Find("processid"), h.Find("swapchainaddress")},
		frameType: h.Find("frametype"), multiplier: h.Find("framegenmultiplier"),
		clock: h.Find("timeinseconds", "timeinms", "timeinqpc"),
	}
	if p.clockAtStart = p.clock < 0; p.clockAtStart {
		p.clock = h.Find("cpustarttime", "cpustarttimeinms", "cpustarttimeinseconds", "cpustartqpctime", "cpustartqpctimeinms", "cpustartqpc")
	}
	// A log of samples may also have an Application and a FrameTime.
	if h.Find("msbetweenpresents", "swapchainaddress", "cpubusy", "mscpubusy") < 0 {
		p.lookAlike = newSampleCheck(h)
	}
	return &table.Format{Name: name, Numbers: parts, Others: append(p.identity[:], p.frameType), NamesFirst: process == 0, Read: p.read, Finish: p.finish}
}

// A presentLog sorts interleaved rows by process, id and swap chain.
type presentLog struct {
	capture   *Capture
	lookAlike *sampleCheck // or nil

	// Columns.
	parts                        []int
	identity                     [3]int
	frameType, multiplier, clock int
	clockAtStart                 bool

	known map[string]*swapChain
	key   []byte
}

type swapChain struct {
	*Stream
	clock     clockLog
	generated generatedRows
}

func (p *presentLog) read(r *table.Row) error {
	length, lengthErr := p.length(r)
	generated := isGenerated(r.Cell(p.frameType))
	if lengthErr != nil && !generated {
		if strings.EqualFold(r.Cell(p.parts[0]), "NA") && p.known[string(p.keyOf(r))] == nil {
			return table.NoFrame(lengthErr) // A swap chain's first present has none before it.
		}
		return lengthErr
	}
	chain, err := p.chainOf(r)
	if err != nil {
		return err
	}
	if p.multiplier >= 0 && !generated {
		multiplier, _ := r.Number(p.multiplier) // It is NA while there is none.
		generated = chain.generated.multiplied(multiplier)
	}
	if generated {
		chain.generated.add(chain.Stream, length)
		return nil
	}
	if err := p.capture.add(chain.Stream, length); err != nil {
		return err
	}
	if p.lookAlike != nil {
		p.lookAlike.add(r, length)
	}
	if p.clock < 0 {
		return nil
	}
	if reading, err := r.Number(p.clock); err == nil {
		chain.clock.add(reading, r.Line)
	}
	return nil
}

func (p *presentLog) length(r *table.Row) (length float64, err error) {
	for _, column := range p.parts {
		part, err := r.Number(column)
		if err != nil {
			return 0, err
		}
		length += part
	}
	return length, nil
}

func (p *presentLog) finish() {
	p.capture.Sampled = p.lookAlike != nil && len(p.known) == 1 && p.lookAlike.sampled()
	for _, chain := range p.known {
		if chain.generated.merge(chain.Stream, &chain.clock); !p.capture.Sampled {
			chain.clock.check(chain.Stream)
		}
	}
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

// keyOf is good until the next call.
func (p *presentLog) keyOf(r *table.Row) []byte {
	p.key = p.key[:0]
	for _, column := range p.identity {
		// Letter case is folded, so that an edit to some rows splits no stream.
		for _, b := range []byte(r.Cell(column)) {
			if 'A' <= b && b <= 'Z' {
				b += 'a' - 'A'
			}
			p.key = append(p.key, b)
		}
		p.key = append(p.key, 0)
	}
	return p.key
}

func (p *presentLog) chainOf(r *table.Row) (*swapChain, error) {
	key := p.keyOf(r)
	if chain := p.known[string(key)]; chain != nil {
		return chain, nil
	}
	if len(p.known) == mostStreams {
		return nil, table.Fatal(fmt.Errorf("there are more than %d streams, which is the limit", mostStreams))
	}
	name := func(part int) string { return text.Name(r.Cell(p.identity[part])) }
	chain := &swapChain{Stream: p.capture.newStream(), clock: clockLog{atStart: p.clockAtStart}}
	chain.Process, chain.ProcessID, chain.SwapChain = name(0), name(1), name(2)
	p.known[string(key)] = chain
	return chain, nil
}
