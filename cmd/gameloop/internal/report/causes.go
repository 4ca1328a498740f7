package report

import "slices"

const (
	causeTicks   = "ticks"
	causeDrawing = "drawing"
	causeWaiting = "waiting"
	causeLate    = "late wake-up"
	causeGC      = "garbage collection"
	causePhase   = "phase"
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
	r.DroppedMs, r.IdleFrames = sum(d.Dropped), d.IdleFrames
	for _, span := range d.IdleSpans {
		r.IdleMs += 1000 * (span.To - span.From)
	}
	r.Parts = []Part{{Name: causeTicks, times: d.Ticks}, {Name: causeDrawing, times: d.Draw}, {Name: causeWaiting, times: d.Wait}}
	for _, phase := range d.Phases {
		r.Parts = append(r.Parts, Part{Name: phase.Name, Phase: true, times: phase.Times})
	}
	sorted := make([]float32, r.Frames)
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
	if d == nil {
		return
	}
	growth := func(p Part) float64 { return float64(p.times[h.Frame]) - p.MedianMs }
	ticks, drawing, late := growth(r.Parts[ticksPart]), growth(r.Parts[drawingPart]), float64(d.Late[h.Frame])
	// Lateness beyond the wait was the frame's own overrun, or the host's.
	woke := min(late, float64(d.Wait[h.Frame]))
	most := max(ticks, drawing, woke)
	switch {
	case most < (h.Ms-r.MedianMs)/4:
		h.Cause = causeWaiting // The cap was lowered, or the game paused.
		return
	case most == woke:
		h.Cause = causeLate
	case most == ticks:
		h.Cause = causeTicks
	default:
		h.Cause = causeDrawing
	}
	if h.Cause != causeLate {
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
