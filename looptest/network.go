package looptest

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/internal/hook"
)

// A Network runs several machines, and the links between them, on one virtual time
// and one goroutine. The zero value is ready.
type Network struct {
	now       time.Duration
	machines  []*Machine
	packets   []packet // the earliest first
	running   bool
	links     uint64
	firstRead *Machine // whose clock
}

type packet struct {
	arrival time.Duration
	deliver func()
}

// Now returns the true time, from zero.
func (n *Network) Now() time.Duration { return n.now }

// Run lets d pass, with every frame and every delivery in its turn. It panics if it is
// called from one of those, or if a loop has neither a cap nor a display.
func (n *Network) Run(d time.Duration) {
	if n.running {
		panic("looptest: a frame or a delivery cannot wait; use Machine.Stall")
	}
	n.running = true
	defer func() { n.running = false }()
	for end, stuck := n.now+max(d, 0), 0; ; stuck++ {
		at, machine := n.next()
		if at > end {
			n.now = end
			return
		}
		if at > n.now {
			n.now, stuck = at, 0
		} else if stuck == mostFramesAtOnce {
			panic("looptest: time is not passing; cap the loop, or give its machine a Refresh")
		}
		if machine != nil {
			machine.runFrame()
			continue
		}
		deliver := n.packets[0].deliver
		n.packets = n.packets[1:]
		deliver()
	}
}

// next returns when the next frame or delivery is due, and for a frame, its machine.
func (n *Network) next() (at time.Duration, machine *Machine) {
	at = math.MaxInt64
	if len(n.packets) > 0 {
		at = n.packets[0].arrival
	}
	for _, m := range n.machines {
		if due := m.due(); due < at {
			at, machine = due, m
		}
	}
	return at, machine
}

func (n *Network) post(p packet) {
	i := len(n.packets)
	for i > 0 && n.packets[i-1].arrival > p.arrival {
		i--
	}
	n.packets = slices.Insert(n.packets, i, p)
}

// MachineConfig describes a computer. The zero value has a perfect clock and no display.
type MachineConfig struct {
	_ struct{}

	// Drift is how fast its clock runs, within 0.1 either way: 200e-6 is 200 ppm fast.
	Drift float64

	// Refresh, if set, is the rate of a display that its frames wait for.
	Refresh gameloop.Rate
}

// A Machine is a computer on a Network. It is the [gameloop.Clock] of its loop.
type Machine struct {
	network *Network
	config  MachineConfig
	loop    *gameloop.Loop
	frame   func(gameloop.Frame)
	free    time.Duration // the true time before which no frame begins
	stalled time.Duration // the true time before which no packet arrives
	waiting []func()      // deliveries
}

// NewMachine adds a machine.
func (n *Network) NewMachine(config MachineConfig) (*Machine, error) {
	if !(math.Abs(config.Drift) <= 0.1) {
		return nil, fmt.Errorf("looptest: Drift must be between -0.1 and 0.1, not %v", config.Drift)
	}
	if config.Refresh != (gameloop.Rate{}) {
		if err := checkRate(config.Refresh); err != nil {
			return nil, err
		}
	}
	m := &Machine{network: n, config: config}
	n.machines = append(n.machines, m)
	return m, nil
}

// Now reads the machine's clock.
func (m *Machine) Now() time.Duration {
	m.network.firstRead = cmp.Or(m.network.firstRead, m)
	return m.clockAt(m.network.now)
}

func (m *Machine) clockAt(t time.Duration) time.Duration {
	return t + time.Duration(float64(t)*m.config.Drift)
}

// trueTime returns when the machine's clock reaches t, rounded up.
func (m *Machine) trueTime(t time.Duration) time.Duration {
	return t - time.Duration(math.Floor(float64(t)*m.config.Drift/(1+m.config.Drift)-math.Abs(m.config.Drift)))
}

// SleepUntil runs the network until the machine's clock reaches t.
func (m *Machine) SleepUntil(ctx context.Context, t time.Duration) error {
	for ctx.Err() == nil && m.Now() < t {
		m.network.Run(max(m.trueTime(t)-m.network.now, 1))
	}
	return ctx.Err()
}

// Drive has the network call frame for each frame of loop, in place of the loop
// before. A nil loop stops the machine. The loop must use the machine as its clock.
func (m *Machine) Drive(loop *gameloop.Loop, frame func(gameloop.Frame)) {
	if loop != nil && loop.Now() != m.Now() {
		panic("looptest: the loop does not use this machine; set Config.Clock")
	}
	m.loop, m.frame = loop, frame
}

// Stall keeps the machine's frames from beginning for d, and packets wait for it: see
// [LinkConfig].To. Called in a frame, it is that frame's work.
func (m *Machine) Stall(d time.Duration) {
	m.stalled = max(m.stalled, m.network.now+d)
	m.free = max(m.free, m.stalled)
}

func (m *Machine) receive(deliver func()) {
	if m.waiting = append(m.waiting, deliver); len(m.waiting) == 1 {
		m.deliverWaiting()
	}
}

func (m *Machine) deliverWaiting() {
	for len(m.waiting) > 0 {
		if m.network.now < m.stalled {
			m.network.post(packet{m.stalled, m.deliverWaiting})
			return
		}
		m.waiting[0]()
		m.waiting = m.waiting[1:]
	}
}

func (m *Machine) due() time.Duration {
	if m.loop == nil {
		return math.MaxInt64
	}
	due := max(m.free, m.network.now)
	if hz := m.config.Refresh.Hz(); hz > 0 {
		period := float64(time.Second) / hz
		return max(time.Duration(math.Ceil(float64(due-1)/period)*period), due)
	}
	if wanted := m.loop.Due(); wanted > m.Now() {
		return max(due, m.trueTime(wanted), m.network.now+1)
	}
	return due
}

func (m *Machine) runFrame() {
	m.free = m.network.now + m.config.Refresh.Period()/2
	loop := m.loop
	if frame, ok := loop.AdvanceTo(m.Now()); ok {
		m.frame(frame)
		hook.Of(loop).EndFrame(m.clockAt(max(m.stalled, m.network.now)))
	}
}
