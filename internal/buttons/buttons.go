// Package buttons is what input.Buttons knows of the present tick. Package
// ebitenloop reaches it here, to save and restore it for a replay.
package buttons

// A Tick is the buttons in one tick.
type Tick[B comparable] struct {
	Held    []Held[B] // in the order pressed
	Changes []Change[B]
}

// Held is a button that has been down for so many ticks.
type Held[B comparable] struct {
	Button B
	Ticks  int
}

// A Change is a press or a release.
type Change[B comparable] struct {
	Button B
	Down   bool
}

// An Owner gives a Tick to the type that embeds it, and adds nothing to its API.
type Owner[B comparable] struct{ tick Tick[B] } //nolint:unused // The linter does not follow a generic interface.

func (o *Owner[B]) owned() *Tick[B] { return &o.tick } //nolint:unused // Likewise.

// Of returns the Tick of a type that embeds an Owner.
func Of[B comparable](owner interface{ owned() *Tick[B] }) *Tick[B] { return owner.owned() }
