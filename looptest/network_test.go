package looptest_test

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/looptest"
)

func TestMachinesRunAtTheirOwnPace(t *testing.T) {
	var network looptest.Network
	var frames [4]int
	for i, config := range []looptest.MachineConfig{{}, {Drift: 0.01}, {Drift: -0.01}, {Refresh: gameloop.Hz(144)}} {
		machine, err := network.NewMachine(config)
		if err != nil {
			t.Fatal(err)
		}
		loop, _ := gameloop.New(gameloop.Config{Clock: machine, VSync: i == 3})
		machine.Drive(loop, func(gameloop.Frame) { frames[i]++ })
		if i == 0 {
			machine.Stall(4 * time.Second)
		}
	}
	sleeper, _ := network.NewMachine(looptest.MachineConfig{Drift: -0.1})
	if err := sleeper.SleepUntil(t.Context(), 9001*time.Millisecond); err != nil || frames != [4]int{361, 607, 595, 1441} {
		t.Errorf("%v frames, %v", frames, err)
	}
}

// carry sends 0 to 999, one each millisecond, and returns what came and how long each took.
func carry(t *testing.T, config looptest.LinkConfig, outage time.Duration) (came []int, took []time.Duration) {
	t.Helper()
	var network looptest.Network
	link, err := looptest.NewLink(&network, config, func(i int) {
		came, took = append(came, i), append(took, network.Now()/time.Millisecond-time.Duration(i))
	})
	if err != nil {
		t.Fatal(err)
	}
	link.Outage(outage)
	for i := range 1000 {
		link.Send(i)
		network.Run(time.Millisecond)
	}
	network.Run(time.Hour)
	return came, took
}

func TestLink(t *testing.T) {
	const ms = time.Millisecond
	trace := []looptest.Probe{{Sent: 5 * ms, RTT: 20 * ms}, {Sent: 100 * ms, Lost: true}, {Sent: 300 * ms, RTT: 60 * ms}}
	for name, c := range map[string]struct {
		config           looptest.LinkConfig
		outage           time.Duration
		count, tolerance int
		least, most      time.Duration // in milliseconds
		reordered        bool
	}{
		"jitter":     {config: looptest.LinkConfig{Delay: 10 * ms, Jitter: 5 * ms}, count: 1000, least: 10, most: 14, reordered: true},
		"ordered":    {config: looptest.LinkConfig{Jitter: 5 * ms, Ordered: true}, count: 1000, most: 4},
		"loss":       {config: looptest.LinkConfig{Loss: 0.3}, count: 700, tolerance: 40},
		"doubled":    {config: looptest.LinkConfig{Doubled: 0.3}, count: 1300, tolerance: 40},
		"outage":     {outage: 400 * ms, count: 600},
		"TCP outage": {config: looptest.LinkConfig{Ordered: true}, outage: 400 * ms, count: 1000, most: 400},
		"trace":      {config: looptest.LinkConfig{Trace: trace}, count: 800, least: 10, most: 30},
	} {
		came, took := carry(t, c.config, c.outage)
		if max(len(came)-c.count, c.count-len(came)) > c.tolerance || slices.Min(took) != c.least || slices.Max(took) != c.most || slices.IsSorted(came) == c.reordered {
			t.Errorf("%s: %d came, in %d to %d ms", name, len(came), slices.Min(took), slices.Max(took))
		}
		if again, _ := carry(t, c.config, c.outage); !slices.Equal(came, again) {
			t.Errorf("%s: the same seed gave another run", name)
		}
	}
}

func TestNetworkRefusesMisuse(t *testing.T) {
	var network looptest.Network
	for _, config := range []looptest.LinkConfig{
		{Delay: -1}, {Jitter: 2 * time.Hour}, {Loss: math.NaN()}, {Doubled: 2}, {Trace: []looptest.Probe{{Sent: 1}, {}}},
	} {
		if _, err := looptest.NewLink(&network, config, func(int) {}); err == nil {
			t.Errorf("%+v was accepted", config)
		}
	}
	if _, err := looptest.NewLink[int](&network, looptest.LinkConfig{}, nil); err == nil {
		t.Error("a link to nowhere was made")
	}
	for _, config := range []looptest.MachineConfig{{Drift: 200}, {Refresh: gameloop.Unlimited}} {
		if _, err := network.NewMachine(config); err == nil {
			t.Errorf("%+v was accepted", config)
		}
	}
	machine, _ := network.NewMachine(looptest.MachineConfig{})
	uncapped, _ := gameloop.New(gameloop.Config{Clock: machine, FrameRate: gameloop.Unlimited})
	stranger, _ := gameloop.New(gameloop.Config{})
	for name, misuse := range map[string]func(){
		"no cap":        func() { machine.Drive(uncapped, func(gameloop.Frame) {}) },
		"a wait":        func() { machine.Drive(uncapped, func(gameloop.Frame) { network.Run(1) }) },
		"another clock": func() { machine.Drive(stranger, nil) },
	} {
		func() {
			defer func() {
				if text, _ := recover().(string); text == "" {
					t.Errorf("%s: no panic", name)
				}
			}()
			misuse()
			network.Run(time.Second)
		}()
	}
}

func TestReadTrace(t *testing.T) {
	const want = "[{{} 0s 25.5ms false} {{} 20ms 0s true} {{} 40ms 1s false}] <nil>"
	for text, want := range map[string]string{
		"sent_ms,rtt_ms\n100,25.5\n120,\n140,1000":                                  want,
		"\uFEFFMy trip\r\n\r\nRTT ms;Sent ms\r\n25,5;0\r\n;20\r\n1 000;40\r\n;\r\n": want,

		"sent_ms,rtt_ms\n":              "no probes",
		"time,ping\n0,1\n":              "not a network trace",
		"sent_ms,rtt_ms\n0,timeout\n":   `line 2: "timeout" is not a number`,
		"sent_ms,rtt_ms\n5,1\n0,1\n":    "line 3: the probes are not in the order sent",
		"sent_ms,rtt_ms\n0,-1\n":        "between 0 and a day",
		"sent_ms,rtt_ms\n0,1\n1e30,1\n": "between 0 and a day",
		"sent_ms,rtt_ms\n0,1\n2":        "line 3: the file ends in the middle",
	} {
		if got := fmt.Sprint(looptest.ReadTrace(strings.NewReader(text))); !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestAnOrderedLinkSendsAgainWhatItLoses(t *testing.T) {
	const ms = time.Millisecond
	came, took := carry(t, looptest.LinkConfig{Ordered: true, Delay: 10 * ms, Loss: 0.01}, 0)
	if len(came) != 1000 || !slices.IsSorted(came) || slices.Min(took) != 10 || slices.Max(took) < 80 {
		t.Errorf("%d came, in %d to %d ms", len(came), slices.Min(took), slices.Max(took))
	}
	came, took = carry(t, looptest.LinkConfig{Ordered: true, Trace: []looptest.Probe{{Lost: true}, {Sent: 300 * ms}}}, 0)
	if len(came) != 1000 || took[0] != 300 {
		t.Errorf("through a trace, %d came, and the first in %d ms", len(came), took[0])
	}
	if came, _ := carry(t, looptest.LinkConfig{Ordered: true, Loss: 1}, 0); len(came) > 0 {
		t.Errorf("%d came through a dead link", len(came))
	}
}

func TestLinksOfOneConfigLoseDifferentPackets(t *testing.T) {
	var network looptest.Network
	var came [2][]int
	for i := range came {
		link, _ := looptest.NewLink(&network, looptest.LinkConfig{Loss: 0.5}, func(p int) { came[i] = append(came[i], p) })
		for p := range 100 {
			link.Send(p)
		}
	}
	if network.Run(1); slices.Equal(came[0], came[1]) {
		t.Error("they lost the same")
	}
}

func TestPacketsWaitOutAStall(t *testing.T) {
	for _, named := range []bool{false, true} {
		var network looptest.Network
		var came []string
		machine, _ := network.NewMachine(looptest.MachineConfig{})
		config, now := looptest.LinkConfig{Delay: time.Second}, machine.Now
		if named {
			config.To, now = machine, network.Now
		}
		link, _ := looptest.NewLink(&network, config, func(p int) { came = append(came, fmt.Sprint(p, now())) })
		for p := range 6 {
			link.Send(p)
			if network.Run(time.Second); p < 2 {
				machine.Stall(2 * time.Second)
			}
		}
		if got := fmt.Sprint(came); got != "[0 1s 1 4s 2 4s 3 4s 4 5s 5 6s]" {
			t.Errorf("got %s", got)
		}
	}
}

func TestAPacketArrivesAsItWasSent(t *testing.T) {
	type packet struct{ data []byte }
	var network looptest.Network
	var came []string
	link, _ := looptest.NewLink(&network, looptest.LinkConfig{Doubled: 1}, func(p packet) {
		came, p.data[0] = append(came, string(p.data)), 'x'
	})
	events, _ := looptest.NewLink(&network, looptest.LinkConfig{}, func(err error) { came = append(came, err.Error()) })
	data := []byte("a")
	link.Send(packet{data})
	data[0] = 'b'
	events.Send(io.EOF)
	if network.Run(1); fmt.Sprint(came) != "[a a EOF]" {
		t.Errorf("got %q", came)
	}
}
