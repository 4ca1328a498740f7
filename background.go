package gameloop

// Background says what a host, such as package ebitenloop or browser, does
// while its window is unfocused or hidden. It is separate from [Loop.Pause], so
// getting focus back never unpauses a menu. As text it is "run", "pause",
// "throttle" or "tick".
type Background int

const (
	// BackgroundRun carries on as in the foreground.
	BackgroundRun Background = iota

	// BackgroundPause stops game time. A visible window is still drawn, ten
	// times a second.
	BackgroundPause

	// BackgroundThrottle runs every tick, but draws ten times a second.
	BackgroundThrottle

	// BackgroundTick runs every tick and draws nothing, for networked games. It
	// catches up however seldom the host is woken, to at most two minutes.
	BackgroundTick
)

var backgrounds = enum[Background]{"Background", []string{
	BackgroundRun: "run", BackgroundPause: "pause", BackgroundThrottle: "throttle", BackgroundTick: "tick",
}}

// String returns the policy's name.
func (b Background) String() string { return backgrounds.name(b) }

// MarshalText implements [encoding.TextMarshaler].
func (b Background) MarshalText() ([]byte, error) { return backgrounds.marshal(b) }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (b *Background) UnmarshalText(text []byte) error { return backgrounds.unmarshal(b, text) }
