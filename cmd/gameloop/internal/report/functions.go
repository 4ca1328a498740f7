package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gameloop-go/gameloop/cmd/gameloop/internal/capture"
	"github.com/gameloop-go/gameloop/internal/hitch"
	"github.com/gameloop-go/gameloop/internal/recording"
	"github.com/gameloop-go/gameloop/internal/stack"
)

// A Function is one of the game's, and the hitches that it caused.
type Function struct {
	Function string  `json:"function"`
	Hitches  int     `json:"hitches"`
	Ms       float64 `json:"ms"`

	Worst Hitch `json:"-"`
}

func (f Function) String() string {
	noun := "hitches"
	if f.Hitches == 1 {
		noun = "hitch"
	}
	return fmt.Sprintf("%s: %d %s, %.0f ms", stack.Short(f.Function), f.Hitches, noun, f.Ms)
}

// samples returns those of a hitch, unless the game's work was not its cause.
func (r *Report) samples(h Hitch) []hitch.Sample {
	d := r.stream.Detail
	if d == nil || d.Findings[h.Frame] == nil || slices.Contains([]string{causePresenting, causeLate, causeWaiting}, h.Cause) {
		return nil
	}
	return d.Findings[h.Frame].Samples
}

// locate says where in the game, and in its code, a hitch was.
func (r *Report) locate(h *Hitch) {
	d := r.stream.Detail
	tick := d.FirstTicks[h.Frame]
	if samples := r.samples(*h); len(samples) > 0 {
		culprit := hitch.Culprit(samples)
		h.Function, h.State, h.Stack, tick = culprit.Function, culprit.State, culprit.Calls, culprit.Tick
	}
	if tick >= 0 {
		h.Tick = &tick
	}
	middle := h.Seconds + h.Ms/2000
	if before, _ := slices.BinarySearchFunc(d.Marks, middle, func(m capture.Mark, at float64) int { return cmp.Compare(m.Seconds, at) }); before > 0 {
		h.Mark = d.Marks[before-1].Text
	}
}

// charge counts a hitch against its function.
func (r *Report) charge(h Hitch) {
	if d := r.stream.Detail; d != nil && d.Findings[h.Frame] != nil {
		r.SamplesLeftOut += d.Findings[h.Frame].LeftOut
	}
	if h.Function == "" {
		return
	}
	f := r.functions[h.Function]
	if f.Function, f.Hitches, f.Ms = h.Function, f.Hitches+1, f.Ms+h.Ms; h.Ms > f.Worst.Ms {
		f.Worst = h
	}
	r.functions[h.Function] = f
}

func (r *Report) rankFunctions() {
	r.Functions = slices.AppendSeq(r.Functions, maps.Values(r.functions))
	slices.SortFunc(r.Functions, func(a, b Function) int {
		return cmp.Or(cmp.Compare(b.Ms, a.Ms), strings.Compare(a.Function, b.Function))
	})
}

// Costliest returns the functions that text and page show.
func (r *Report) Costliest() []Function { return r.Functions[:min(len(r.Functions), mostListed)] }

// SamplingNote says why hitches may have no function, or is empty.
func (r *Report) SamplingNote() string {
	switch {
	case r.stream.Detail == nil || r.HitchCount == 0:
		return ""
	case r.HitchSampling == recording.SamplingUnsupported:
		return "hitches cannot be sampled on this game's system: WebAssembly has one thread"
	case r.HitchSampling != recording.SamplingOn:
		return "to name the function behind each hitch, call the recorder's SampleHitches"
	case r.SamplesLeftOut > 0:
		const why = "to bound the cost, or for coming too late, as samples do in assembly such as a large copy"
		return fmt.Sprintf("%d left out, %s", r.SamplesLeftOut, why)
	}
	return ""
}

// Unnamed says why a hitch that was sampled has no stack, or is empty.
func (h Hitch) Unnamed() string {
	if len(h.Stack) > 0 {
		return ""
	}
	return h.State
}

// Where is the hitch's function and its line, or empty.
func (h Hitch) Where() string {
	for _, call := range h.Stack {
		if call.Function == h.Function || h.Function == "" {
			call.Function = stack.Short(call.Function)
			return fmt.Sprintf("%s, %s", call, h.State)
		}
	}
	return h.Function
}

// When is the hitch's tick and mark, or empty.
func (h Hitch) When() string {
	var parts []string
	if h.Tick != nil {
		parts = append(parts, fmt.Sprint("tick ", *h.Tick))
	}
	if h.Mark != "" {
		parts = append(parts, "after “"+h.Mark+"”")
	}
	return strings.Join(parts, ", ")
}
