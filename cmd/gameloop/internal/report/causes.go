package report

import (
	"cmp"
	"slices"
)

const (
	causeTicks   = "ticks"
	causeDrawing = "drawing"
	causeWaiting = "waiting"
	causeLate    = "late wake-up"
	causeGC      = "garbage collection"
	causePhase   = "phase"

	causePresenting = "presenting"
)

// A Part is a share of the frame in one of our recordings. Ticks, drawing and
// waiting add up to the frame; the game's own phases lie inside the first two.
type Part struct {
	Name     string  `json:"name"`
	Phase    bool    `json:"phase"`
	MeanMs   float64 `json:"mean_ms"`
	MedianMs float64 `json:"median_ms"`
	MaxMs    float64 `json:"max_ms"`

	times []float32
}

// The places in Report.Parts. The phases follow.
const (
	ticksPart = iota
	drawingPart
	waitingPart
	firstPhase
)

func (r *Report) describeParts() {
	d := r.stream.Detail
	if d == nil {
		return
	}
	r.DroppedMs, r.IdleFrames, r.OnDemandIdleMs = sum(d.Dropped), d.IdleFrames, d.Resting
	for _, span := range d.IdleSpans {
		r.IdleMs += 1000 * (span.To - span.From)
	}
	r.Parts = []Part{{Name: causeTicks, times: d.Ticks}, {Name: causeDrawing, times: d.Draw}, {Name: causeWaiting, times: d.Wait}}
	for _, phase := range d.Phases {
		r.Parts = append(r.Parts, Part{Name: phase.Name, Phase: true, times: phase.Times})
	}
	r.HitchSampling, r.Marks = cmp.Or(d.Sampling, r.HitchSampling), append(r.Marks, d.Marks...)
	sorted := slices.Clone(d.Present)
	slices.Sort(sorted)
	r.usualPresent = float64(sorted[r.Frames/2])
	for i := range r.Parts {
		p := &r.Parts[i]
		copy(sorted, p.times)
		slices.Sort(sorted)
		p.MeanMs, p.MedianMs, p.MaxMs = sum(sorted)/float64(r.Frames), float64(sorted[r.Frames/2]), float64(sorted[r.Frames-1])
	}
}

// explain blames the part of the frame that grew most over its median, and then
// the collector or a phase if that accounts for half of the growth.
func (r *Report) explain(h *Hitch) {
	d := r.stream.Detail
	growth := func(p Part) float64 { return float64(p.times[h.Frame]) - p.MedianMs }
	ticks, drawing, present := growth(r.Parts[ticksPart]), growth(r.Parts[drawingPart]), float64(d.Present[h.Frame])
	// Lateness beyond the loop's own wait was the frame's overrun, or the host's.
	woke := min(float64(d.Late[h.Frame]), float64(d.Wait[h.Frame])-present)
	presenting := present - r.usualPresent
	if max(ticks, drawing, woke, presenting) < (h.Ms-r.MedianMs)/4 {
		h.Cause = causeWaiting // An old recording does not say that the cap was lowered.
		return
	}
	if max(ticks, drawing) > 1 {
		// Work that misses a refresh makes the swap wait for the next, which is no fault of the host's.
		presenting = present - max(r.usualPresent, r.MedianMs)
	}
	most := max(ticks, drawing, woke, presenting)
	switch most {
	case woke:
		h.Cause = causeLate
	case presenting:
		h.Cause = causePresenting
	case ticks:
		h.Cause = causeTicks
	default:
		h.Cause = causeDrawing
	}
	if h.Cause == causeTicks || h.Cause == causeDrawing {
		share := most / 2
		for _, phase := range r.Parts[firstPhase:] {
			if growth(phase) > share {
				h.Cause, h.Phase, share = causePhase, phase.Name, growth(phase)
			}
		}
	}
	if float64(d.GC[h.Frame]) >= most/2 {
		h.Cause = causeGC
	}
}

// Blame is the cause in words, or empty.
func (h Hitch) Blame() string {
	switch {
	case h.Cause == causePhase:
		return "phase " + h.Phase
	case h.Phase != "":
		return h.Cause + " during phase " + h.Phase
	}
	return h.Cause
}
