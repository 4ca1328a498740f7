package rollback

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gameloop-go/gameloop"
)

// MaxPacket is the most bytes in a packet, which fits in one datagram on any usual path, also inside a WebRTC data channel.
const MaxPacket = 1160

// AutoDelay stands for a delay that is chosen from the round trip, and changes in play.
const AutoDelay = -1

const (
	mostPlayers    = 8
	mostSpectators = 64
	mostDelay      = 16
	widestWindow   = 32
	longestVersion = 100
	mostInputBytes = 120
	mostStateBytes = 1 << 20

	defaultWindow  = 8
	defaultTimeout = 5 * time.Second
)

// Config describes a match, and this machine's part in it. Machines that play are peers,
// numbered from 0. Players, Owners, Window, Version, Rejoin, Wait and Absent must be the same on all, and so must the
// loop's tick rate, the layout of I and the game's first state.
type Config[I, S any] struct {
	_ struct{}

	// Players is how many there are, from 2, the default, to 8.
	Players int

	// Owners has the peer of each player, such as {0, 0, 1} for two at one machine. By default
	// each player is a peer of the same number.
	Owners []int

	// Peer is this machine's number.
	Peer int

	// Send sends a packet, which is good only for the call, to a peer or a spectator. It must not block.
	Send func(to int, packet []byte)

	// Version is the game's own, of up to 100 bytes. Change it whenever the rules change.
	Version string

	// Delay is how many ticks local input waits, from 0 to 16, or AutoDelay. Each saves one tick of rollback.
	Delay int

	// Window is the most ticks that run on predicted input before the game is held. The default is 8,
	// and the limit 32.
	Window int

	// Predict guesses a player's input from that of the tick before. The default repeats the fields
	// that usually stay set, such as [Buttons] and sticks, and clears those that usually last for
	// one tick, such as "just pressed". It must not call the session.
	Predict func(last I) I

	// Timeout is the silence after which a peer is dropped. The default is 5 s.
	Timeout time.Duration

	// Rejoin lets a peer that crashed, restarted or was dropped come back into the match. It makes a session as it
	// did at first, and catches up. Its players have Left meanwhile. Without Rejoin, such a peer gets [ErrDropped].
	Rejoin bool

	// Wait is how long the others hold the game for a peer that was dropped, before they play on without it.
	// The default is not to wait. It implies Rejoin.
	Wait time.Duration

	// Absent lists peers that the match starts without, and that may join it later. It implies Rejoin.
	Absent []int

	// Spectators is how many may watch through this machine, up to 64. They have the numbers after the last peer.
	Spectators int

	// OnConfirm and OnEvent, if set, are called inside Update and Tick. Each tick is confirmed once, in order.
	// A machine that joins from a state skips the ticks before it.
	OnConfirm func(Confirmed[I, S])
	OnEvent   func(Event)
}

// complete fills in the defaults, and checks the rest.
func (c *Config[I, S]) complete(loop *gameloop.Loop, game gameloop.Simulation[Inputs[I], S]) error {
	c.Players, c.Window, c.Timeout = cmp.Or(c.Players, len(c.Owners), 2), cmp.Or(c.Window, defaultWindow), cmp.Or(c.Timeout, defaultTimeout)
	switch err := errors.Join(
		between("Players", c.Players, 2, mostPlayers), between("Window", c.Window, 1, widestWindow), checkDelay(c.Delay),
		between("Spectators", c.Spectators, 0, mostSpectators), between("the length of Version", len(c.Version), 0, longestVersion),
	); {
	case err != nil:
		return err
	case loop == nil || game == nil || c.Send == nil:
		return errors.New("rollback: a loop, a game and Config.Send are needed")
	case loop.Variable():
		return errors.New("rollback: the loop needs a fixed step")
	case c.Timeout < 0:
		return fmt.Errorf("rollback: Timeout must be positive, not %v", c.Timeout)
	case c.Wait < 0:
		return fmt.Errorf("rollback: Wait must be positive, not %v", c.Wait)
	}
	if c.Owners = slices.Clone(c.Owners); len(c.Owners) == 0 {
		for player := range c.Players {
			c.Owners = append(c.Owners, player)
		}
	}
	if peers := slices.Compact(slices.Sorted(slices.Values(c.Owners))); len(c.Owners) != c.Players || peers[0] != 0 || len(peers) != c.peers() {
		return fmt.Errorf("rollback: Owners must have a peer for each of %d players, and every number from 0 to its highest, not %v", c.Players, c.Owners)
	}
	c.Absent, c.Rejoin = slices.Compact(slices.Sorted(slices.Values(c.Absent))), c.Rejoin || c.Wait > 0 || len(c.Absent) > 0
	if n := len(c.Absent); n > 0 && (c.Absent[0] < 0 || c.Absent[n-1] >= c.peers() || n == c.peers()) {
		return fmt.Errorf("rollback: Absent must list some of the %d peers, and not all, but is %v", c.peers(), c.Absent)
	}
	return between("Peer", c.Peer, 0, c.peers()-1)
}

func (c *Config[I, S]) peers() int { return slices.Max(c.Owners) + 1 }

// grace is for how many ticks a peer that is waited for has no input, and yet has not Left. The others may have run
// or sent so many by the time they stop.
func (c *Config[I, S]) grace() int64 {
	if c.Wait == 0 {
		return 0
	}
	return int64(c.Window + mostDelay + 1)
}

func checkDelay(ticks int) error { return between("Delay", ticks, AutoDelay, mostDelay) }

func between(name string, value, least, most int) error {
	if value < least || value > most {
		return fmt.Errorf("rollback: %s must be between %d and %d, not %d", name, least, most, value)
	}
	return nil
}
