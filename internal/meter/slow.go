package meter

const (
	// Three frames behind in a row raise the flag, and so does more than one in
	// three over time. The score is capped, so the flag clears after six good
	// frames however long the trouble lasted.
	slowPenalty = 2
	slowLimit   = 3 * slowPenalty
)

// A SlowFlag tells lasting trouble from a single hiccup.
type SlowFlag struct {
	lastTicks int32
	score     int8
	raised    bool
}

// Raised reports whether the loop keeps falling behind.
func (f *SlowFlag) Raised() bool { return f.raised }

// Add takes a frame of so many ticks. It is behind if it ran longer than planned, and paced if there was a plan.
func (f *SlowFlag) Add(ticks int64, behind, paced bool) {
	// With no plan, the sign is a spiral: 4 ticks, then 7, then 11.
	spirals := !paced && f.lastTicks > 0 && ticks > int64(f.lastTicks+1+f.lastTicks/4)
	f.lastTicks = int32(min(ticks, 1<<30))
	switch {
	case behind || spirals:
		f.score = min(f.score+slowPenalty, slowLimit)
		f.raised = f.raised || f.score == slowLimit
	case f.score > 0:
		f.score--
		f.raised = f.raised && f.score > 0
	}
}
