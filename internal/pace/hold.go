package pace

import (
	"time"

	"github.com/gameloop-go/gameloop/internal/exact"
)

const (
	// A held frame starts this share of a period after a refresh, or at most
	// onTimeWindow, so that jitter cannot put it on the wrong side.
	holdMargin = 16

	// To follow a display, deadlines move by a sixteenth of the error in a
	// frame, and by no more than 0.5% of a period: enough for 59.94 against 60.
	holdGain     = 16
	holdMostBend = 200

	// Frames over which slack is averaged, and after which an error that
	// bending has not cured is put down to a change in the game's own work.
	holdSettle  = 8
	holdGiveUp  = 32
	slackMemory = 4
)

// A hold is how Next keeps a cap on a host that also blocks on vsync. While the
// display is as slow as the cap, Next does not wait at all. Otherwise it starts
// frames just after a refresh, and bends the schedule to keep the slack between
// the host's return and the deadline constant, so the two cannot beat.
type hold struct {
	aligned bool // the deadlines have been placed after a refresh
	holding bool // the cap, not the display, sets the pace
	slept   bool // before the frame now beginning
	seen    bool // this frame's slack is measured

	slack, average, target time.Duration
	frames, strained       int
}

// PlanWait is when a host that came back at ready should begin its next frame.
func (p *Pacer) PlanWait(ready time.Duration) time.Duration {
	s, paused := &p.schedule, p.settings.Paused
	if !p.settings.VSync {
		return p.Due()
	}
	h, due := &p.hold, s.due(paused)
	slack := exact.SubClamped(due, ready)
	switch {
	case p.fallback.on:
		due = exact.AddClamped(due, p.fallback.probe(s))
	case paused && slack > onTimeWindow:
	case !h.holding && slack <= exact.SubClamped(due, s.last)/3, slack <= 0, ready < s.last:
		h.holding, due = false, ready
	case paused:
	case !h.aligned:
		h.aligned = true
		s.deadline = exact.Of(ready - s.last + min(s.period.Whole/holdMargin, onTimeWindow)).Add(s.period)
		s.planned = max(s.planned, s.deadline.Whole)
		h.seen, due = true, s.due(false)
	case !h.seen:
		h.holding, h.seen, h.slack = true, true, slack
	}
	h.slept = due > ready
	return due
}

// follow bends the next deadline, once a frame has begun.
func (h *hold) follow(s *schedule) {
	h.seen = false
	if !h.holding {
		h.frames = 0
		return
	}
	h.frames = min(h.frames+1, holdSettle+1)
	if h.frames <= holdSettle {
		h.average += (h.slack - h.average) / time.Duration(h.frames)
		h.target = h.average
		return
	}
	h.average += (h.slack - h.average) / slackMemory
	bend, most := (h.average-h.target)/holdGain, s.period.Whole/holdMostBend
	if h.strained++; bend.Abs() < most {
		h.strained = 0
	} else if h.strained == holdGiveUp {
		h.frames = 0
	}
	s.deadline = s.deadline.Sub(exact.Of(min(max(bend, -most), most)))
}
