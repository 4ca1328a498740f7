package capture

import (
	"slices"

	"github.com/gameloop-go/gameloop/internal/hitch"
	"github.com/gameloop-go/gameloop/internal/recording"
	"github.com/gameloop-go/gameloop/internal/recording/parse"
	"github.com/gameloop-go/gameloop/internal/table"
	"github.com/gameloop-go/gameloop/internal/text"
)

// Detail says where each frame's time went, in milliseconds.
type Detail struct {
	Ticks, Draw, Wait, Present, Planned, Late, GC, Dropped []float32
	Phases                                                 []Phase

	FirstTicks []int64           // -1 where the file has none
	Findings   []*hitch.Findings // nil where nothing was sampled
	Sampling   string
	Marks      []Mark

	// Frames in the background, and paused ones that were no hitch, are only counted here.
	IdleFrames int
	IdleSpans  []Span

	// Resting is the time between frames in a loop that is on demand. The recording's clock leaves it out.
	Resting float64
}

// A Span is a stretch of a recording, in seconds.
type Span struct{ From, To float64 }

// A Phase is a part of the frame that the game named.
type Phase struct {
	Name  string
	Times []float32
}

// A Mark is a moment that the game named.
type Mark struct {
	Text    string  `json:"text"`
	Seconds float64 `json:"time_s"` // when its frame began
	Tick    int64   `json:"tick"`
}

// A recordingLog is a recording as it is read.
type recordingLog struct {
	*Stream
	rows  int
	aside []asideRow
}

// An asideRow is one whose length says nothing of the game's speed.
type asideRow struct {
	Span
	row   int
	frame int // in the stream, where only its work stands; or -1
	idle  bool
}

func (c *Capture) recording(h table.Header) (*table.Format, error) {
	parser, err := parse.New(h, &c.Tally)
	if err != nil {
		return nil, err
	}
	log := &recordingLog{Stream: c.newStream()}
	log.Detail = new(Detail)
	for _, name := range parser.Phases {
		log.Detail.Phases = append(log.Detail.Phases, Phase{Name: text.Name(name)})
	}
	format := parser.Format(log.add)
	format.Finish = func() {
		c.Warnings, log.Gaps = parser.Conclude()
		log.setAside()
	}
	return format, nil
}

func (l *recordingLog) add(f *parse.Frame) {
	d, span := l.Detail, Span{max(f.End-f.Length/1000, 0), f.End}
	if l.rows++; l.rows == 1 {
		l.Process, l.ProcessID = text.Name(f.Application), text.Name(f.ProcessID)
	}
	d.Resting += float64(f.Idle)
	if f.Sampling != "" {
		d.Sampling = f.Sampling
	}
	for _, mark := range f.Marks {
		d.Marks = append(d.Marks, Mark{mark, span.From, f.FirstTick})
	}
	switch paused := f.State == recording.Paused; {
	case f.State == recording.Background:
		l.aside = append(l.aside, asideRow{span, l.rows, -1, true})
		return
	case paused || f.Unfinished:
		l.aside = append(l.aside, asideRow{span, l.rows, len(l.Lengths), paused})
		f.Length, f.Wait, f.Present, f.Planned, f.Late = min(float64(f.Ticks+f.Draw), f.Length), 0, 0, 0, 0
		f.End = span.From + f.Length/1000
	}
	l.Lengths, l.Ends, d.FirstTicks = append(l.Lengths, f.Length), append(l.Ends, f.End), append(d.FirstTicks, f.FirstTick)
	parts := d.parts()
	for i, length := range [...]float32{f.Ticks, f.Draw, f.Wait, f.Present, f.Planned, f.Late, f.GC, f.Dropped} {
		*parts[i] = append(*parts[i], length)
	}
	for i, length := range f.Phases {
		d.Phases[i].Times = append(d.Phases[i].Times, length)
	}
	if d.Findings = append(d.Findings, nil); f.Samples != nil || f.LeftOut > 0 {
		d.Findings[len(d.Findings)-1] = new(f.Findings)
	}
}

func (d *Detail) parts() [8]*[]float32 {
	return [...]*[]float32{&d.Ticks, &d.Draw, &d.Wait, &d.Present, &d.Planned, &d.Late, &d.GC, &d.Dropped}
}

// setAside keeps a paused or unfinished frame only if its work alone was a hitch.
func (l *recordingLog) setAside() {
	d, usual, lastIdle := l.Detail, l.usualLength(), -1
	var dropped []int
	for _, a := range l.aside {
		if a.frame >= 0 {
			if hitch.Is(l.Lengths[a.frame], usual) {
				continue
			}
			l.Gaps.Hide(l.Lengths[a.frame], "the work of a paused or last frame took that long")
			dropped = append(dropped, a.frame)
		}
		if !a.idle {
			continue
		}
		if a.row != lastIdle+1 {
			d.IdleSpans = append(d.IdleSpans, a.Span)
		}
		span := &d.IdleSpans[len(d.IdleSpans)-1]
		span.To, lastIdle, d.IdleFrames = max(a.To, span.From), a.row, d.IdleFrames+1
	}
	l.Lengths, l.Ends = without(l.Lengths, dropped), without(l.Ends, dropped)
	d.FirstTicks, d.Findings = without(d.FirstTicks, dropped), without(d.Findings, dropped)
	for _, part := range d.parts() {
		*part = without(*part, dropped)
	}
	for i := range d.Phases {
		d.Phases[i].Times = without(d.Phases[i].Times, dropped)
	}
}

func (l *recordingLog) usualLength() float64 {
	var partial []int
	for _, a := range l.aside {
		if a.frame >= 0 {
			partial = append(partial, a.frame)
		}
	}
	if len(partial) == len(l.Lengths) {
		return 1000.0 / 60
	}
	return median(without(slices.Clone(l.Lengths), partial))
}

// without deletes the values at some places, which are in order.
func without[T any](values []T, places []int) []T {
	kept := values[:0]
	for i, value := range values {
		if len(places) > 0 && places[0] == i {
			places = places[1:]
		} else {
			kept = append(kept, value)
		}
	}
	return kept
}

// median reorders values.
func median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}
