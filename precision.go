package gameloop

import "fmt"

// Precision trades CPU for punctuality when the system clock waits. As text it
// is "balanced", "low-power" or "precise".
type Precision int

const (
	// Balanced sleeps, then spins for the short time by which the system
	// usually wakes late: at most 1/16 of the wait. On Linux, while busy
	// goroutines fill every P, it keeps one P through its waits, and while
	// other processes fill every CPU, it does not spin.
	Balanced Precision = iota

	// LowPower never spins. It suits batteries and servers.
	LowPower

	// Precise spins long enough to cover rare late wake-ups as well: at most
	// 1/4 of the wait.
	Precise
)

var precisions = enum[Precision]{"Precision", []string{Balanced: "balanced", LowPower: "low-power", Precise: "precise"}}

func (p Precision) check() error {
	if !precisions.has(p) {
		return fmt.Errorf("gameloop: Precision must be Balanced, LowPower or Precise, not %d", int(p))
	}
	return nil
}

// String returns the precision's name.
func (p Precision) String() string { return precisions.name(p) }

// MarshalText implements [encoding.TextMarshaler].
func (p Precision) MarshalText() ([]byte, error) { return precisions.marshal(p) }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (p *Precision) UnmarshalText(text []byte) error { return precisions.unmarshal(p, text) }
