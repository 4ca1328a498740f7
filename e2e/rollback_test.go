package e2e

import (
	"fmt"
	"net"
	"regexp"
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

func TestRollbackPlayersAgreeAfterOneIsKilled(t *testing.T) {
	d, program := newDesktop(t), build(t, "rollback")
	addresses := freeUDP(t)
	launch := func(i int) *window {
		w := d.open(fmt.Sprint("rollback: player ", i), program,
			"-player", fmt.Sprint(i), "-listen", addresses[i], "-peer", addresses[1-i], "-delay", "40ms", "-loss", "0.1", "-points", "5")
		w.shows(fmt.Sprint("rollback-", i), green)
		return w
	}
	prints := func(out *transcript, text string) {
		t.Helper()
		eventually(t, func() error { return unless(strings.Contains(out.String(), text), "it has not printed %q", text) })
	}
	players := [2]*window{launch(0), launch(1)}
	players[1].do("windowactivate", "--sync")
	d.run("xdotool", "keydown", "Up")
	prints(&players[0].out, "tick 120:")
	d.run("xdotool", "keyup", "Up")

	must(t, players[1].Process.Kill())
	prints(&players[0].errs, "player 1: interrupted")
	players[0].shows("rollback-waiting", blue)
	players[1] = launch(1)
	prints(&players[0].errs, "player 1: joined")

	var results [2]string
	for i, w := range players {
		prints(&w.out, " won at tick ")
		results[i] = regexp.MustCompile(`tick \d+: .*\n.* won .*`).FindString(w.out.String())
	}
	if results[0] != results[1] || results[0] == "" {
		t.Errorf("they disagree:\n%s\n%s", results[0], results[1])
	}
	for _, w := range players {
		w.do("windowactivate", "--sync")
		w.press("r")
	}
	eventually(t, func() error {
		return unless(strings.Count(players[0].out.String(), "tick 120:") == 2, "there was no rematch")
	})
}
