package looptest

import (
	"errors"
	"fmt"
	"io"
	"math"
	"time"

	"github.com/gameloop-go/gameloop/internal/table"
	"github.com/gameloop-go/gameloop/internal/text"
)

const mostProbes = 10_000_000

// A Probe is one measurement of a network.
type Probe struct {
	_ struct{}

	Sent, RTT time.Duration
	Lost      bool
}

// ReadTrace reads up to ten million probes from CSV with the columns sent_ms and
// rtt_ms, for [LinkConfig]. An empty rtt_ms is a probe that was lost. Sent counts from
// the first probe, and may reach a day. A row that is not a probe is an error.
func ReadTrace(r io.Reader) ([]Probe, error) {
	var reader traceReader
	var tally table.Tally
	format, err := table.NewReader(text.Decode(r), &tally).Read(reader.recognize)
	switch {
	case err != nil:
	case format == nil:
		err = errors.New("this is not a network trace: no header has the columns sent_ms and rtt_ms")
	case tally.Unused > 0:
		err = errors.New(tally.FirstUnused)
	case len(reader.probes) == 0:
		err = errors.New("the trace has no probes")
	default:
		return reader.probes, nil
	}
	return nil, fmt.Errorf("looptest: %w", err)
}

type traceReader struct {
	sent, rtt   int     // the columns
	first, last float64 // times of sending
	probes      []Probe
}

func (t *traceReader) recognize(h table.Header) (*table.Format, error) {
	if t.sent, t.rtt = h.Find("sentms"), h.Find("rttms"); t.sent < 0 || t.rtt < 0 {
		return nil, nil
	}
	return &table.Format{Numbers: []int{t.sent, t.rtt}, Read: func(r *table.Row) error {
		if err := t.read(r); err != nil {
			return table.Fatal(err)
		}
		return nil
	}}, nil
}

func (t *traceReader) read(r *table.Row) error {
	sent, err := r.Number(t.sent)
	rtt, lost := 0.0, r.Cell(t.rtt) == ""
	if err == nil && !lost {
		rtt, err = r.Number(t.rtt)
	}
	if len(t.probes) == 0 {
		t.first, t.last = sent, sent
	}
	switch {
	case err != nil:
		return err
	case sent < t.last:
		return errors.New("the probes are not in the order sent")
	case rtt < 0 || max(sent-t.first, rtt) > table.LongestFrame:
		return errors.New("a time is not between 0 and a day")
	case len(t.probes) == mostProbes:
		return fmt.Errorf("there are more than %d probes, which is the limit", mostProbes)
	}
	t.last, t.probes = sent, append(t.probes, Probe{Sent: fromMilliseconds(sent - t.first), RTT: fromMilliseconds(rtt), Lost: lost})
	return nil
}

func fromMilliseconds(ms float64) time.Duration {
	return time.Duration(math.Round(ms * float64(time.Millisecond)))
}
