package record

import (
	"errors"
	"fmt"

	"github.com/gameloop-go/gameloop/internal/hitch"
	"github.com/gameloop-go/gameloop/internal/recording"
	"github.com/gameloop-go/gameloop/internal/stack"
)

const (
	mostMarks   = 16
	longestMark = 200
)

// SampleHitches makes the recorder learn, from the next frame on, where the goroutine that
// drives the loop is whenever a frame overruns. "gameloop report" then names the function
// behind each hitch. The file gets function names, file names and lines, but no directories
// and no values.
//
// It costs next to nothing until a frame overruns, and at most about 1% of a core after
// that: further samples are left out, and counted. Under WebAssembly nothing is sampled, and
// the report says so. It is an error only if the recorder is closed.
func (r *Recorder) SampleHitches() error {
	if r == nil {
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case r.closed:
		return errors.New("record: the recorder is closed")
	case !stack.Supported:
		r.next.Sampling = recording.SamplingUnsupported
	case r.watch == nil:
		r.next.Sampling, r.watch = recording.SamplingOn, hitch.NewWatch(r.loop)
	}
	return nil
}

// Mark notes a moment, such as "boss spawned", that reports show beside the hitches. A frame
// takes 16 marks of up to 200 bytes. More is an error, reported by Err and Close.
func (r *Recorder) Mark(text string) {
	if r == nil {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.marks) < mostMarks && len(text) <= longestMark {
		r.marks = append(r.marks, text)
	} else if r.err == nil {
		r.err = fmt.Errorf("record: mark %.40q was left out: a frame takes %d, of up to %d bytes", text, mostMarks, longestMark)
	}
}
