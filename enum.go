package gameloop

import (
	"fmt"
	"slices"
	"strings"
)

// Precision trades CPU for punctuality when the system clock waits. As text it
// is "balanced", "low-power", "precise" or "exclusive".
type Precision int

const (
	// Balanced sleeps, then spins for the short time by which the system
	// usually wakes late: at most 1/16 of the wait. It does not spin unless that
	// leaves other goroutines an idle P, one of the GOMAXPROCS slots in which they run.
	Balanced Precision = iota

	// LowPower never spins. It suits batteries and servers.
	LowPower

	// Precise spins long enough to cover rare late wake-ups as well: at most
	// 1/4 of the wait.
	Precise

	// Exclusive keeps a P through the whole wait, so that busy goroutines cannot
	// delay a frame. That uses no CPU, but leaves them one P fewer: raise GOMAXPROCS
	// by one to make up for it. Outside Linux it is about the same as Balanced.
	Exclusive
)

var precisions = enum[Precision]{"Precision", []string{
	Balanced: "balanced", LowPower: "low-power", Precise: "precise", Exclusive: "exclusive",
}}

func (p Precision) check() error {
	if !precisions.has(p) {
		return fmt.Errorf("gameloop: Precision must be Balanced, LowPower, Precise or Exclusive, not %d", int(p))
	}
	return nil
}

// String returns the precision's name.
func (p Precision) String() string { return precisions.name(p) }

// MarshalText implements [encoding.TextMarshaler].
func (p Precision) MarshalText() ([]byte, error) { return precisions.marshal(p) }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (p *Precision) UnmarshalText(text []byte) error { return precisions.unmarshal(p, text) }

// Background says what a host, such as package ebitenloop or browser, does
// while its window is unfocused or hidden. It is separate from [Loop.Pause], so
// getting focus back never unpauses a menu. As text it is "default", "run", "pause",
// "throttle" or "tick".
type Background int

const (
	// BackgroundDefault leaves the choice to the host, whose Config says what that is.
	BackgroundDefault Background = iota

	// BackgroundPause stops game time. A visible window is still drawn, ten
	// times a second.
	BackgroundPause

	// BackgroundThrottle runs every tick, but draws ten times a second.
	BackgroundThrottle

	// BackgroundTick runs every tick and draws nothing, for networked games. It
	// catches up however seldom the host is woken, to at most two minutes.
	BackgroundTick

	// BackgroundRun carries on as in the foreground.
	BackgroundRun
)

var backgrounds = enum[Background]{"Background", []string{
	BackgroundDefault: "default", BackgroundRun: "run", BackgroundPause: "pause", BackgroundThrottle: "throttle", BackgroundTick: "tick",
}}

// String returns the policy's name.
func (b Background) String() string { return backgrounds.name(b) }

// MarshalText implements [encoding.TextMarshaler].
func (b Background) MarshalText() ([]byte, error) { return backgrounds.marshal(b) }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (b *Background) UnmarshalText(text []byte) error { return backgrounds.unmarshal(b, text) }

// An enum is the text form of a type's constants, which count from zero.
type enum[T ~int] struct {
	typeName string
	names    []string
}

func (e enum[T]) has(value T) bool { return value >= 0 && int(value) < len(e.names) }

func (e enum[T]) name(value T) string {
	if !e.has(value) {
		return fmt.Sprintf("%s(%d)", e.typeName, int(value))
	}
	return e.names[value]
}

func (e enum[T]) marshal(value T) ([]byte, error) {
	if !e.has(value) {
		return nil, fmt.Errorf("gameloop: there is no %s", e.name(value))
	}
	return []byte(e.names[value]), nil
}

func (e enum[T]) unmarshal(value *T, text []byte) error {
	i, last := slices.Index(e.names, strings.ToLower(strings.TrimSpace(string(text)))), len(e.names)-1
	if i < 0 {
		return fmt.Errorf("gameloop: %s %.64q: write %s or %s", strings.ToLower(e.typeName), text, strings.Join(e.names[:last], ", "), e.names[last])
	}
	*value = T(i)
	return nil
}
