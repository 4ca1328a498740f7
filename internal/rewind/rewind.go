// Package rewind carries news of ticks that run again, from a rollback session or a predictor to whatever plays the
// game's sounds and draws it. Each loop has one list of watchers, so that the game need not connect the two.
package rewind

// A Watcher hears of the ticks of a game that can go back.
type Watcher interface {
	// Rewinding comes just before the game is put back to before a tick, and Rewound once it is in the present again.
	Rewinding(to int64)
	Rewound()

	// Running and Ran come on either side of each tick, also of one that runs again.
	Running(tick int64)
	Ran(tick int64)

	// Skipped says that the game has come to its state by a way that nobody watched, as in a new match.
	Skipped()
}

// Watchers tells each Watcher. It is for the goroutine that runs the ticks.
type Watchers []Watcher

// Rewinding tells each watcher.
func (all *Watchers) Rewinding(to int64) {
	for _, w := range *all {
		w.Rewinding(to)
	}
}

// Rewound tells each watcher.
func (all *Watchers) Rewound() {
	for _, w := range *all {
		w.Rewound()
	}
}

// Running tells each watcher.
func (all *Watchers) Running(tick int64) {
	for _, w := range *all {
		w.Running(tick)
	}
}

// Ran tells each watcher.
func (all *Watchers) Ran(tick int64) {
	for _, w := range *all {
		w.Ran(tick)
	}
}

// Skipped tells each watcher.
func (all *Watchers) Skipped() {
	for _, w := range *all {
		w.Skipped()
	}
}
