package simulation

import (
	"bytes"
	"io"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/audiosync"
	"github.com/gameloop-go/gameloop/looptest"
	"github.com/gameloop-go/gameloop/netcode"
	"github.com/gameloop-go/gameloop/record"
	"github.com/gameloop-go/gameloop/replay"
	"github.com/gameloop-go/gameloop/rollback"
	"github.com/gameloop-go/gameloop/snapshot"
)

var link = looptest.LinkConfig{Delay: 30 * ms, Jitter: 5 * ms, Loss: 0.02}

// A world depends on every tick and input that it was given.
type world struct{ Hash uint64 }

func newWorld() *world { return new(world) }

func inputOf(tick gameloop.Tick) uint8 { return uint8(tick.Index / 5) }

func (w *world) Update(tick gameloop.Tick, in uint8) {
	w.Hash = w.Hash*31 + uint64(tick.Time) + uint64(in)
}
func (w *world) Save(into *world)    { *into = *w }
func (w *world) Restore(from *world) { *w = *from }
func (w *world) Checksum() uint64    { return w.Hash }

// A duel is a world for two.
type duel struct{ world }

func (d *duel) Update(tick gameloop.Tick, in rollback.Inputs[uint8]) {
	d.world.Update(tick, in.Players[0].Now^in.Players[1].Now)
}

// newSong plays from the present game time, at the loop's speed, until it ends. It may begin late.
func newSong(p *player) *feature {
	song := audiosync.NewSong(p.loop)
	position := p.loop.TickRate().Tick(p.loop.NextTick()).Time
	end := position + pick(p.t, "length", time.Second, time.Hour)
	begins := p.network.Now() + pick(p.t, "late", 0, 450*ms)
	song.Offset = pick(p.t, "offset", 0, 300*ms)
	return &feature{party: "a song", end: song.Close, frame: func(frame gameloop.Frame) error {
		if !p.loop.Paused() && p.network.Now() >= begins {
			position = min(position+time.Duration(float64(frame.RealDelta)*p.loop.Speed()), end)
		}
		song.Follow(position)
		return nil
	}}
}

func (p *player) otherMachine() (*looptest.Machine, *gameloop.Loop) {
	machine := must(p.network.NewMachine(looptest.MachineConfig{Drift: 100e-6}))
	return machine, must(gameloop.New(gameloop.Config{Clock: machine, TickRate: p.loop.TickRate()}))
}

// newClient joins a server, whose reports keep coming after the client has ended.
func newClient(p *player) *feature {
	machine, server := p.otherMachine()
	p.check(server.SeekTick(5000))
	client, remote := must(netcode.NewClient(p.loop, netcode.ClientConfig{})), netcode.NewRemote(server)
	up := must(looptest.NewLink(&p.network, link, remote.Receive))
	down := must(looptest.NewLink(&p.network, link, client.Receive))
	machine.Drive(server, func(gameloop.Frame) {
		for range server.Ticks() {
		}
		down.Send(remote.Report())
	})
	return &feature{
		party: "a netcode client", end: client.Close,
		frame: func(frame gameloop.Frame) error { client.Update(frame); return nil },
		tick:  func(gameloop.Tick) error { up.Send(client.Stamp()); return nil },
	}
}

// newMatch plays another peer, who may have another version of the game.
func newMatch(p *player) *feature {
	machine, loop := p.otherMachine()
	var sessions [2]*rollback.Session[uint8, snapshot.State]
	versions := [2]string{"1", pick(p.t, "version", "1", "1", "2")}
	for peer, loop := range []*gameloop.Loop{p.loop, loop} {
		out := must(looptest.NewLink(&p.network, link, func(packet []byte) { sessions[1-peer].Receive(peer, packet) }))
		d := new(duel)
		sessions[peer] = must(rollback.New(loop, must(snapshot.Auto(d, d.Update)), rollback.Config[uint8, snapshot.State]{
			Peer: peer, Version: versions[peer], Send: func(_ int, packet []byte) { out.Send(packet) },
		}))
	}
	machine.Drive(loop, func(frame gameloop.Frame) {
		_ = sessions[1].Update(frame) // Only the first peer is under test.
		for tick := range loop.Ticks() {
			_ = sessions[1].Tick(tick, inputOf(tick))
		}
	})
	p.witness.sought = true
	return &feature{
		party: "a rollback session", end: sessions[0].Leave, frame: sessions[0].Update,
		tick: func(tick gameloop.Tick) error { return sessions[0].Tick(tick, inputOf(tick)) },
	}
}

// newLoader holds the loop, and checks that no other feature ends its hold.
func newLoader(p *player) *feature {
	party, before := p.loop.Party("a loader"), p.loop.NextTick()+20
	party.KeepAlive()
	party.HoldBefore(before)
	return &feature{
		party: "a loader", end: party.Close,
		frame: func(gameloop.Frame) error { party.KeepAlive(); return nil },
		tick: func(tick gameloop.Tick) error {
			if tick.Index >= before {
				p.t.Fatalf("tick %d ran past the loader's hold", tick.Index)
			}
			return nil
		},
	}
}

func newRecorder(p *player) *feature {
	recorder := must(record.New(io.Discard, p.loop))
	p.t.Cleanup(func() { _ = recorder.Close() })
	return &feature{end: func() { p.check(recorder.Close()) }}
}

// newReplay records from the next seek on, and at its end plays back what it has.
func newReplay(p *player) *feature {
	var file bytes.Buffer
	var first, last world
	rate, next := p.loop.TickRate(), p.loop.NextTick()
	begin, loaded := next, false
	p.check(p.loop.SeekTick(next)) // so that ticks are those of the rate, if that has changed
	p.witness.sought = true
	recorder := must(replay.NewRecorder[uint8](&file, replay.Header{Rate: rate, FirstTick: next}))
	p.t.Cleanup(func() { _ = recorder.Close() })
	return &feature{
		tick: func(tick gameloop.Tick) error {
			switch {
			case tick.Index == begin && next > begin+1 && !loaded: // A restart needs no word, and nor does a jump ahead.
				last = world{}
			case tick.Index < next || tick.Index > next && next == begin:
				p.check(replay.RecordLoad(recorder, &last))
				loaded = true
			}
			in := inputOf(tick)
			p.check(recorder.Record(tick, &in))
			last.Update(tick, in)
			recorder.RecordChecksum(last.Checksum())
			next = tick.Index + 1
			return nil
		},
		end: func() {
			p.check(recorder.Close())
			player := must(replay.NewPlayer[uint8](&file))
			p.check(must(replay.NewScrubber(player, &first, 3)).SeekTick(player.EndTick()))
			if first != last {
				p.t.Fatal("the replay plays back to another state")
			}
		},
	}
}
