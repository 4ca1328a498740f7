package netcode_test

import (
	"math"
	"testing"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/looptest"
	"github.com/gameloop-go/gameloop/netcode"
)

func idleLoop() (*gameloop.Loop, *looptest.Clock) {
	clock := new(looptest.Clock)
	clock.Advance(time.Minute)
	return must(gameloop.New(gameloop.Config{Clock: clock})), clock
}

func TestClientIgnoresReportsThatAreOldOrImpossible(t *testing.T) {
	loop, clock := idleLoop()
	client, sent := must(netcode.NewClient(loop, netcode.ClientConfig{})), loop.Now()
	client.Receive(netcode.Report{Heard: true, Sent: sent})
	clock.Advance(ms)
	for name, report := range map[string]netcode.Report{
		"overtaken":       {Heard: true, Sent: sent - 1},
		"of no stamp":     {Sent: sent},
		"from the future": {Heard: true, Sent: 2 * sent},
		"out of range":    {Heard: true, Sent: sent, Time: math.MaxInt64},
	} {
		if client.Receive(report); client.Stats().Silence != ms {
			t.Fatalf("it took a report that was %s", name)
		}
	}
}

func TestANewClientHasNoSilence(t *testing.T) {
	loop, _ := idleLoop()
	client := must(netcode.NewClient(loop, netcode.ClientConfig{}))
	if client.Stamp(); client.Stats().Silence != 0 {
		t.Errorf("a silence of %v", client.Stats().Silence)
	}
}

func TestRemoteTakesAnOlderStampOnlyAfterASecond(t *testing.T) {
	loop, clock := idleLoop()
	remote := netcode.NewRemote(loop)
	for _, stamp := range []netcode.Stamp{{Sent: 5}, {Sent: 4}, {Sent: math.MaxInt64}, {Sent: 6, NextTick: -1}} {
		if remote.Receive(stamp); remote.Report().Sent != 5 {
			t.Fatalf("after %+v it reports %+v", stamp, remote.Report())
		}
	}
	clock.Advance(time.Second)
	if remote.Receive(netcode.Stamp{Sent: 4}); remote.Report().Sent != 4 {
		t.Error("a client that restarted is not heard")
	}
}

func TestPeersAndPlayoutIgnoreImpossibleTimes(t *testing.T) {
	loop, _ := idleLoop()
	peers := must(netcode.NewPeers(loop, netcode.PeersConfig{}))
	if peers.Receive(0, netcode.PeerStamp{Time: math.MinInt64}); peers.Stamp(0).Heard {
		t.Error("the peers took a stamp")
	}
	playout := netcode.NewPlayout(loop)
	for _, tick := range []int64{-1, math.MaxInt64} {
		if playout.Receive(tick); playout.Position() != 0 {
			t.Errorf("tick %d put the playout at %v", tick, playout.Position())
		}
	}
}
