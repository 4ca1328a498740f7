package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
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
func WriteTrace(out io.Writer, reports []*Report) error {
	t := tracer{out: out}
	t.printf(traceStart)
	for i, r := range reports {
		t.pid = i + 1
		t.report(r)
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

func (t *tracer) report(r *Report) {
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
			name, hitches = `"hitch"`, hitches[1:]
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
}
