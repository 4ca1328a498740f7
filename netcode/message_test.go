package netcode_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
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
	client.Receive(netcode.Report{Version: 2, TickRate: 60, Heard: true, Sent: sent})
	clock.Advance(ms)
	for name, report := range map[string]netcode.Report{
		"overtaken":       {Heard: true, Sent: sent - 1},
		"of no stamp":     {Sent: sent},
		"from the future": {Heard: true, Sent: 2 * sent},
		"out of range":    {Heard: true, Sent: sent, Time: math.MaxInt64},
		"of no position":  {Heard: true, Sent: sent, Position: math.NaN()},
		"a lone leap":     {Heard: true, Sent: sent, Position: 1000},
	} {
		report.Version, report.TickRate, report.Time = 2, 60, cmp.Or(report.Time, ms)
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

func TestPlayoutIgnoresImpossibleTimes(t *testing.T) {
	loop, _ := idleLoop()
	playout := netcode.NewPlayout(loop)
	for _, tick := range []int64{-1, math.MaxInt64} {
		if playout.Receive(tick); playout.Position() != 0 {
			t.Errorf("tick %d put the playout at %v", tick, playout.Position())
		}
	}
}

func TestMessagesOfTheLastReleaseAreRefusedByName(t *testing.T) {
	loop, _ := idleLoop()
	var stamp netcode.Stamp
	var report netcode.Report
	must(0, json.Unmarshal([]byte(`{"Sent":5,"NextTick":0,"Serial":1}`), &stamp))
	must(0, json.Unmarshal([]byte(`{"Sent":5,"Arrived":7,"Time":9,"Heard":true}`), &report))
	remote, client := netcode.NewRemote(loop), must(netcode.NewClient(loop, netcode.ClientConfig{}))
	must(0, errors.Join(remote.Err(), client.Err()))
	remote.Receive(stamp)
	client.Receive(report)
	if got := fmt.Sprint(remote.Err(), "; ", client.Err()); remote.Report().Heard || !strings.Contains(got, "version 1, and the server's of version 2;") || !strings.HasSuffix(got, "version 2, and the server's of version 1") {
		t.Errorf("got %s", got)
	}
}
