package meter

import "github.com/gameloop-go/gameloop/internal/stage"

const (
	// Three frames behind in a row raise the flag, and so does more than one in
	// three over time. The score is capped, so the flag clears after six good
	// frames however long the trouble lasted.
	slowPenalty = 2
	slowLimit   = 3 * slowPenalty
)

// A SlowFlag tells lasting trouble from a single hiccup.
type SlowFlag struct {
	lastTicks int64
	score     int8
	raised    bool
}

// Update takes in a frame, and reports whether the loop keeps falling behind.
func (f *SlowFlag) Update(frame *stage.Frame) bool {
	// With no plan, the sign is a spiral: 4 ticks, then 7, then 11.
	spirals := !frame.Paced && f.lastTicks > 0 && frame.Admitted > f.lastTicks+1+f.lastTicks/4
	f.lastTicks = frame.Admitted
	switch {
	case (frame.Behind || spirals) && !frame.Set.Variable:
		f.score = min(f.score+slowPenalty, slowLimit)
		f.raised = f.raised || f.score == slowLimit
	case f.score > 0:
		f.score--
		f.raised = f.raised && f.score > 0
	}
	return f.raised && !frame.Set.Variable
}
