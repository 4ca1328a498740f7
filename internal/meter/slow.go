package meter

const (
	// Three frames behind in a row raise the flag, and so does more than one in
	// three over time. The score is capped, so the flag clears after six good
	// frames however long the trouble lasted.
	slowPenalty = 2
	slowLimit   = 3 * slowPenalty
)

// A Load is what a frame had to cope with.
type Load struct {
	Behind   bool  // it dropped time, or took in more than was planned for it
	Planned  bool  // a cap or a display said how long it should be
	Variable bool  // it has a variable step, which cannot fall behind
	Ticks    int64 // that came due
}

// A SlowFlag tells lasting trouble from a single hiccup.
type SlowFlag struct {
	lastTicks int64
	score     int8
	raised    bool
}

// Update takes in a frame, and reports whether the loop keeps falling behind.
func (f *SlowFlag) Update(load Load) bool {
	// With no plan, the sign is a spiral: 4 ticks, then 7, then 11.
	spirals := !load.Planned && f.lastTicks > 0 && load.Ticks > f.lastTicks+1+f.lastTicks/4
	f.lastTicks = load.Ticks
	switch {
	case (load.Behind || spirals) && !load.Variable:
		f.score = min(f.score+slowPenalty, slowLimit)
		f.raised = f.raised || f.score == slowLimit
	case f.score > 0:
		f.score--
		f.raised = f.raised && f.score > 0
	}
	return f.raised && !load.Variable
}
