package e2e

import (
	"fmt"
	"net"
	"strings"
	"testing"
)

// freeUDP returns two addresses that were free a moment ago.
func freeUDP(t *testing.T) (addresses [2]string) {
	t.Helper()
	for i := range addresses {
		conn, err := new(net.ListenConfig).ListenPacket(t.Context(), "udp", "127.0.0.1:0")
		must(t, err)
		defer conn.Close() //nolint:errcheck // Nothing was sent.
		addresses[i] = conn.LocalAddr().String()
	}
	return addresses
}

func TestRollbackPlayersAgree(t *testing.T) {
	d, program := newDesktop(t), build(t, "rollback")
	addresses := freeUDP(t)
	var players [2]*window
	for i, key := range []string{"Up", "Down"} {
		players[i] = d.open(fmt.Sprint("rollback: player ", i), program, "-player", fmt.Sprint(i), "-listen", addresses[i], "-peer", addresses[1-i], "-delay", "40ms", "-loss", "0.1")
		players[i].shows("rollback-"+key, green)
	}
	for i, paddles := range []string{"[20 120]", "[20 220]"} {
		key := []string{"Up", "Down"}[i]
		players[i].do("windowactivate", "--sync")
		d.run("xdotool", "keydown", key)
		eventually(t, func() error {
			return unless(strings.Contains(players[1-i].out.String(), paddles), "the other has not seen %s", paddles)
		})
		d.run("xdotool", "keyup", key)
	}
	players[1].shows("rollback", blue)
	var settled [2]string
	for i, w := range players {
		w.do("windowactivate", "--sync")
		w.press("Escape")
		settled[i] = w.finish()
	}
	if !strings.HasPrefix(settled[0], settled[1]) && !strings.HasPrefix(settled[1], settled[0]) {
		t.Errorf("they disagree:\n%s\n%s", settled[0], settled[1])
	}
}
