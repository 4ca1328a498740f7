package capture

import (
	"github.com/gameloop-go/gameloop/internal/recording"
	"github.com/gameloop-go/gameloop/internal/table"
	"github.com/gameloop-go/gameloop/internal/text"
)

// Detail says where each frame's time went, in milliseconds.
type Detail struct {
	Ticks, Draw, Wait, Late, GC, Dropped []float32
	Phases                               []Phase

	// Frames that were paused, held or in the background are only counted here.
	IdleFrames int
	IdleSpans  []Span
}

// A Span is a stretch of a recording, in seconds.
type Span struct{ From, To float64 }

// A Phase is a part of the frame that the game named.
type Phase struct {
	Name  string
	Times []float32
}

func (c *Capture) recording(h table.Header) (*table.Format, error) {
	parser, err := recording.NewParser(h, &c.Tally)
	if err != nil {
		return nil, err
	}
	s, d := c.newStream(), new(Detail)
	s.Detail = d
	for _, name := range parser.Phases {
		d.Phases = append(d.Phases, Phase{Name: text.Name(name)})
	}
	wasIdle := false
	format := parser.Format(func(f *recording.Frame) {
		if len(s.Lengths) == 0 {
			s.Process, s.ProcessID = text.Name(f.Application), text.Name(f.ProcessID)
		}
		if f.Idle {
			if d.IdleFrames++; !wasIdle {
				d.IdleSpans = append(d.IdleSpans, Span{From: max(f.End-f.Length/1000, 0)})
			}
			span := &d.IdleSpans[len(d.IdleSpans)-1]
			span.To = max(f.End, span.From)
		}
		if wasIdle = f.Idle; f.Idle {
			return
		}
		s.Lengths, s.Ends = append(s.Lengths, f.Length), append(s.Ends, f.End)
		d.Ticks, d.Draw, d.Wait = append(d.Ticks, f.Ticks), append(d.Draw, f.Draw), append(d.Wait, f.Wait)
		d.Late, d.GC, d.Dropped = append(d.Late, f.Late), append(d.GC, f.GC), append(d.Dropped, f.Dropped)
		for i, length := range f.Phases {
			d.Phases[i].Times = append(d.Phases[i].Times, length)
		}
	})
	format.Finish = func() { c.Warnings = append(c.Warnings, parser.Warnings()...) }
	return format, nil
}
