package gameloop

const (
	// Three bad frames in a row raise the flag, and so does more than one in
	// three over time. The score is capped, so the flag clears after six good
	// frames however long the trouble lasted.
	slowPenalty = 2
	slowLimit   = 3 * slowPenalty
)

// A slowFlag tells lasting trouble from a single hiccup.
type slowFlag struct {
	score int8
	set   bool
}

func (f *slowFlag) update(behind bool) bool {
	if !behind && f.score == 0 {
		return false
	}
	if behind {
		f.score = min(f.score+slowPenalty, slowLimit)
	} else {
		f.score = max(f.score-1, 0)
	}
	f.set = f.score == slowLimit || f.set && f.score > 0
	return f.set
}
