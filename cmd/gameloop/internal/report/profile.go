package report

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"

	"github.com/google/pprof/profile"

	"github.com/gameloop-go/gameloop/internal/stack"
)

const profileComment = "gameloop hitches"

// IsProfile reports whether data is the start of what WriteProfile writes.
func IsProfile(data []byte) bool {
	packed, err := gzip.NewReader(bytes.NewReader(data))
	return err == nil && packed.Comment == profileComment
}

// WriteProfile writes the samples of every hitch, for "go tool pprof".
func WriteProfile(out io.Writer, reports []*Report) error {
	p := profiler{
		Profile:   &profile.Profile{SampleType: []*profile.ValueType{{Type: "hitches", Unit: "nanoseconds"}}},
		functions: map[stack.Call]*profile.Function{}, locations: map[stack.Call]*profile.Location{},
	}
	p.Mapping = []*profile.Mapping{{ID: 1, File: reports[0].Process, HasFunctions: true, HasFilenames: true, HasLineNumbers: true}}
	for _, r := range reports {
		for _, frame := range r.hitches {
			p.add(r, r.hitchAt(int(frame), 0))
		}
	}
	packed := gzip.NewWriter(out)
	packed.Comment = profileComment
	return errors.Join(p.WriteUncompressed(packed), packed.Close())
}

type profiler struct {
	*profile.Profile
	functions map[stack.Call]*profile.Function // with no line
	locations map[stack.Call]*profile.Location
}

func (p *profiler) add(r *Report, h Hitch) {
	for _, s := range r.samples(h) {
		sample := &profile.Sample{
			Value: []int64{int64(s.Length)}, Label: map[string][]string{"state": {s.State}}, NumLabel: map[string][]int64{"tick": {s.Tick}},
		}
		for _, call := range s.Calls {
			sample.Location = append(sample.Location, p.location(call))
		}
		p.Sample = append(p.Sample, sample)
	}
}

func (p *profiler) location(call stack.Call) *profile.Location {
	function := stack.Call{Function: call.Function, File: call.File}
	if p.functions[function] == nil {
		p.functions[function] = &profile.Function{ID: uint64(len(p.Function) + 1), Name: call.Function, SystemName: call.Function, Filename: call.File}
		p.Function = append(p.Function, p.functions[function])
	}
	if p.locations[call] == nil {
		line := profile.Line{Function: p.functions[function], Line: int64(call.Line)}
		p.locations[call] = &profile.Location{ID: uint64(len(p.Location) + 1), Mapping: p.Mapping[0], Line: []profile.Line{line}}
		p.Location = append(p.Location, p.locations[call])
	}
	return p.locations[call]
}
