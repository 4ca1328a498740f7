package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/gameloop-go/gameloop/cmd/gameloop/internal/capture"
)

// The tracks of a file, as thread ids.
const (
	framesTrack = iota + 1
	loopTrack
	firstPhaseTrack
)

const traceStart = `{"displayTimeUnit":"ms","traceEvents":[`

// IsTrace reports whether data is the start of what WriteTrace writes.
func IsTrace(data []byte) bool {
	return bytes.HasPrefix(data, []byte(traceStart+"\n"+`{"ph":"M","pid":1,"tid":0,"name":"process_name",`))
}

// WriteTrace writes Chrome's trace format, which Perfetto opens. Each file is a
// process. A recording keeps how long each part of a frame took but not when it
// ran, so parts are drawn from the frame's start.
//
// Each report has the frames that reach into its span.
func WriteTrace(out io.Writer, reports []*Report, spanOf func(*Report) capture.Span) error {
	t := tracer{out: out}
	t.printf(traceStart)
	for i, r := range reports {
		t.pid = i + 1
		t.report(r, spanOf(r))
	}
	t.printf("\n]}\n")
	return t.err
}

type tracer struct {
	out   io.Writer
	pid   int
	comma string
	err   error
}

func (t *tracer) printf(format string, args ...any) {
	if t.err == nil {
		_, t.err = fmt.Fprintf(t.out, format, args...)
	}
}

func quoted(s string) string {
	text, _ := json.Marshal(s) // A string always encodes.
	return string(text)
}

func (t *tracer) name(kind string, track int, name string) {
	t.printf("%s\n"+`{"ph":"M","pid":%d,"tid":%d,"name":"%s_name","args":{"name":%s}}`, t.comma, t.pid, track, kind, quoted(name))
	t.comma = ","
}

// slice takes whole nanoseconds, so that neighbours never overlap by rounding.
func (t *tracer) slice(track int, quotedName string, from, to int64) {
	if to > from {
		t.printf(",\n"+`{"ph":"X","pid":%d,"tid":%d,"name":%s,"ts":%.3f,"dur":%.3f}`, t.pid, track, quotedName, float64(from)/1e3, float64(to-from)/1e3)
	}
}

func (t *tracer) report(r *Report, span capture.Span) {
	t.name("process", 0, r.File+" "+r.Process)
	t.name("thread", framesTrack, r.rows())
	var names []string
	for i, part := range r.Parts {
		if names = append(names, quoted(part.Name)); part.Phase {
			t.name("thread", firstPhaseTrack+i-firstPhase, "phase "+part.Name)
		} else if i == 0 {
			t.name("thread", loopTrack, "loop")
		}
	}
	hitches, end := r.hitches, int64(0)
	r.eachFrame(func(i int, seconds float64) {
		length, name := r.stream.Lengths[i], `"frame"`
		if r.Sampled {
			name = `"sample"`
		}
		if len(hitches) > 0 && int(hitches[0]) == i {
			name, hitches = hitchEvent(r.hitchAt(i, seconds)), hitches[1:]
		}
		if seconds+length/1000 < span.From || seconds > span.To {
			return
		}
		start := max(int64(seconds*1e9+0.5), end)
		end = max(int64(seconds*1e9+length*1e6+0.5), start)
		t.slice(framesTrack, name, start, end)
		t.printf(",\n"+`{"ph":"C","pid":%d,"name":"frame time","ts":%.3f,"args":{"ms":%g}}`, t.pid, float64(start)/1e3, length)
		at := start
		for p, part := range r.Parts {
			if took := int64(float64(part.times[i]) * 1e6); part.Phase {
				t.slice(firstPhaseTrack+p-firstPhase, names[p], start, min(start+took, end))
			} else {
				t.slice(loopTrack, names[p], at, min(at+took, end))
				at += took
			}
		}
	})
	for _, m := range r.Marks {
		if m.Seconds >= span.From && m.Seconds <= span.To {
			t.printf(",\n"+`{"ph":"i","s":"p","pid":%d,"tid":%d,"name":%s,"ts":%.3f}`, t.pid, framesTrack, quoted(m.Text), m.Seconds*1e6)
		}
	}
}

// hitchEvent is a slice's name, and its arguments after that.
func hitchEvent(h Hitch) string {
	name := "hitch"
	if h.Function != "" {
		name += " in " + h.Function
	}
	details, _ := json.Marshal(h) // Its numbers are finite.
	return quoted(name) + `,"args":` + string(details)
}

// AroundWorst returns a span of at most so many frames that has the longest, and
// whether that is all of them.
func (r *Report) AroundWorst(frames int) (span capture.Span, whole bool) {
	if r.Frames <= frames {
		return capture.Span{To: math.Inf(1)}, true
	}
	first := min(max(slices.Index(r.stream.Lengths, r.MaxMs)-frames/2, 0), r.Frames-frames)
	r.eachFrame(func(i int, start float64) {
		if i == first {
			span.From = start
		}
		if i == first+frames-1 {
			span.To = start
		}
	})
	return span, false
}
