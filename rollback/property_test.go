package rollback

import (
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/looptest"
)

func drawDuration(t *rapid.T, name string, most time.Duration) time.Duration {
	return time.Duration(rapid.IntRange(0, int(most/ms)).Draw(t, name)) * ms
}

func drawMatch(t *rapid.T) *match {
	owners := []int{0}
	for range rapid.IntRange(1, mostPlayers-1).Draw(t, "more players") {
		owners = append(owners, slices.Max(owners)+1-rapid.IntRange(0, slices.Max(owners)+1).Draw(t, "owner"))
	}
	m := &match{
		config: Config[Buttons, state]{Owners: owners, Window: rapid.SampledFrom([]int{8, 1, 3, widestWindow}).Draw(t, "window"), Spectators: 1},
		link: looptest.LinkConfig{
			Delay: drawDuration(t, "delay", 150*ms), Jitter: drawDuration(t, "jitter", 100*ms), Seed: rapid.Uint64().Draw(t, "seed"),
			Loss: rapid.Float64Range(0, 0.4).Draw(t, "loss"), Doubled: rapid.Float64Range(0, 0.3).Draw(t, "doubled"),
		},
	}
	m.adjust = func(_ int, c *Config[Buttons, state], machine *looptest.MachineConfig, x *member) {
		c.Delay, machine.Drift = rapid.IntRange(AutoDelay, mostDelay).Draw(t, "input delay"), rapid.Float64Range(-0.002, 0.002).Draw(t, "drift")
		machine.Refresh = rapid.SampledFrom([]gameloop.Rate{{}, gameloop.Hz(30), gameloop.Hz(144)}).Draw(t, "display")
		if x.read = typist(rapid.Uint64().Draw(t, "typist")); rapid.Bool().Draw(t, "own rule") {
			c.Predict = func(last Buttons) Buttons { return last &^ 6 }
		}
	}
	return m.start()
}

// disturb makes trouble, and returns the peers that did not go. An outage or stall that ends in
// time is no reason to drop anyone.
func (m *match) disturb(t *rapid.T) (staying []*member) {
	staying = slices.Clone(m.members)
	for range rapid.IntRange(0, 8).Draw(t, "troubles") {
		i := rapid.IntRange(0, len(staying)-1).Draw(t, "who")
		x, length, trouble := staying[i], drawDuration(t, "length", 2*time.Second), rapid.IntRange(0, 7).Draw(t, "trouble")
		if trouble >= 5 && (len(staying) == 1 || x == m.members[0] || slices.ContainsFunc(staying, func(x *member) bool { return !x.session.started })) {
			continue
		}
		switch trouble {
		case 0:
			x.machine.Stall(length)
		case 1:
			x.cutOff(m, length)
		case 2:
			x.links[rapid.IntRange(0, len(x.session.mesh.peers)-1).Draw(t, "to")].Outage(length)
		case 3:
			_ = x.session.SetDelay(rapid.IntRange(AutoDelay, mostDelay).Draw(t, "new delay"))
		case 4:
			if len(m.members) == len(x.session.mesh.peers) {
				m.watch(0)
			}
		case 5: // It crashes, and one peer has missed its last packets.
			x.links[0].Outage(time.Hour)
			m.Run(length / 10)
			x.crash()
		case 6:
			x.session.Leave()
		case 7:
			x.cutOff(m, 7*time.Second)
		}
		if trouble >= 5 {
			staying, length = slices.Delete(staying, i, i+1), length/4
			if trouble == 7 {
				length = 7 * time.Second // For as long as it is deaf, it could not be told apart from the rest.
			}
		} else {
			length += time.Second
		}
		m.Run(length)
	}
	return staying
}

// levels is what a player did, whatever the delay made of it. That may put in what the player's own rule predicts.
func levels(inputs []Buttons, of *member) []Buttons {
	all := append([]Buttons{0}, inputs...)
	for i := 0; i < len(all) && of.session.config.Predict != nil; i++ {
		all[i] = of.session.config.Predict(all[i])
	}
	return slices.Compact(all)
}

func TestEveryPeerConfirmsTheGameThatWouldRunWithNoNetwork(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := drawMatch(t)
		m.Run(drawDuration(t, "lead-in", 3*time.Second))
		staying := m.disturb(t)
		m.Run(7 * time.Second)
		before := len(m.members[0].rows)
		m.Run(3 * time.Second)

		reference, offline := m.members[0], new(game)
		var hashes []uint64
		played := make([][]Buttons, len(m.config.Owners))
		for tick, row := range reference.rows {
			offline.Update(gameloop.Hz(60).Tick(int64(tick)), Inputs[Buttons]{Players: row})
			hashes = append(hashes, offline.hash)
			for player, p := range row {
				if tick > 0 && p.Before != reference.rows[tick-1][player].Now || p.Left && p.Now != 0 {
					t.Fatalf("tick %d has %+v", tick, p)
				}
				if !p.Left {
					played[player] = append(played[player], p.Now)
				}
			}
		}
		for player, owner := range m.config.Owners {
			got, typed := levels(played[player], m.members[owner]), levels(m.members[owner].typed[player], m.members[owner])
			if len(got) > len(typed) || !slices.Equal(got, typed[:len(got)]) {
				t.Fatalf("player %d did %v, and the game got %v", player, typed, got)
			}
			if left := len(played[player]) < len(hashes); left == slices.Contains(staying, m.members[owner]) {
				t.Fatalf("player %d has left: %v; %v", player, left, reference.events)
			}
		}
		for i, x := range m.members {
			if x.spectator == nil && !slices.Contains(staying, x) {
				continue
			}
			if _, keptUp := x.hashes[int64(before)]; x.err != nil || !keptUp || x.largest > MaxPacket || x.spectator == nil && x.firstRuns != len(x.typed[x.session.local.players[0]]) {
				t.Fatalf("%d has confirmed %d ticks of %d, with packets of %d bytes: %v", i, len(x.hashes), before, x.largest, x.err)
			}
			for tick, hash := range x.hashes {
				if tick < int64(len(hashes)) && hash != hashes[tick] {
					t.Fatalf("%d differs at tick %d", i, tick)
				}
			}
			for _, e := range x.heard(Left) {
				if x.spectator == nil && !slices.Contains(reference.events, e) {
					t.Fatalf("%d heard %+v, and 0 heard %+v", i, e, reference.events)
				}
			}
			if x.spectator == nil && (len(x.heard(Left)) != len(reference.heard(Left)) || x.session.Stats().Refused > 0) {
				t.Fatalf("%d heard %+v, with %+v", i, x.events, x.session.Stats())
			}
		}
	})
}
