package compare

import (
	"bytes"
	"errors"
	"io"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/gameloop-go/gameloop"
)

var classic = Options{Rate: gameloop.Hz(60), Work: Work{4 * time.Millisecond, 4 * time.Millisecond}, Load: NoLoad}

// onVirtualTime runs a contender that only spins, on a clock that each reading moves on.
func onVirtualTime(t *testing.T, name string) Result {
	t.Helper()
	var now time.Duration
	scene := newScene(classic, func() time.Duration { now += time.Microsecond; return now })
	scene.beginTurn(t.Context(), time.Second, new(load))
	if err := Contenders(name)[0].Run(t.Context(), scene); err != nil {
		t.Fatal(err)
	}
	return scene.result(name)
}

func TestClassicLoopsKeepTheirFaults(t *testing.T) {
	for name, want := range map[string]struct{ fps, speed, p90 float64 }{
		"simple": {250, 4.167, 12666}, "min-time": {48.39, 0.806, 4000}, "min-time-interp": {48.39, 1, 4000},
		"tick-count": {62.5, 1.042, 667}, "paint-driven": {250, 1, 12666}, "xna-variable": {250, 1, 12666}, "spin": {60, 1, 0},
	} {
		got := onVirtualTime(t, name)
		for _, off := range []float64{got.AvgFPS/want.fps - 1, got.MinFPS/want.fps - 1, got.MaxFPS/want.fps - 1, got.Speed/want.speed - 1, (got.P90 - want.p90) / 5000} {
			if !(math.Abs(off) < 0.002) {
				t.Errorf("%s: got %+v, want %+v", name, got, want)
				break
			}
		}
	}
}

func TestWorkText(t *testing.T) {
	for text, ok := range map[string]bool{"4ms": true, "0s": true, "2ms-8ms": true, "8ms-2ms": false, "-1ms": false, "4": false, "2s": false} {
		var work Work
		if err := work.UnmarshalText([]byte(text)); (err == nil) != ok || ok && work.String() != text {
			t.Errorf("%q: %v, %v", text, &work, err)
		}
	}
}

func TestTableAndCharts(t *testing.T) {
	results := []Result{onVirtualTime(t, "spin"), onVirtualTime(t, "simple"), {Name: ourName}}
	var out bytes.Buffer
	if err := WriteTable(&out, results, classic); err != nil || !strings.Contains(out.String(), "re-implementations") {
		t.Errorf("%v:\n%s", err, &out)
	}
	for path, start := range map[string]string{"a.svg": "<?xml", "a.PNG": "\x89PNG"} {
		out.Reset()
		if err := Chart(&out, path, results, classic); err != nil || !strings.HasPrefix(out.String(), start) {
			t.Errorf("%s: %v", path, err)
		}
	}
}

// BenchmarkPaused reports the CPU that an uncapped loop uses while paused.
func BenchmarkPaused(b *testing.B) {
	loop, err := gameloop.New(gameloop.Config{FrameRate: gameloop.Unlimited})
	if err != nil {
		b.Fatal(err)
	}
	loop.Pause()
	var used usage
	began := readUsage(new(load))
	for b.Loop() {
		if _, err := loop.Next(b.Context()); err != nil {
			b.Fatal(err)
		}
	}
	used.add(readUsage(new(load)), began)
	b.ReportMetric(used.cpuPercent(), "cpu-%")
}

func TestRoomsOpenAndCloseTheWindowThemselves(t *testing.T) {
	var now time.Duration
	slowCount := func() int64 { now += time.Second; return 0 }
	w := newWindow(time.Second, func() usage { return usage{real: now} }, slowCount)
	w.openAt(500 * time.Millisecond)
	admitted := 0
	for ; now < 5*time.Second; now += 100 * time.Millisecond {
		if w.admits(now) {
			admitted++
		}
	}
	select {
	case <-w.closed:
	default:
		t.Error("the window is still open")
	}
	if admitted != 10 || w.ended.real-w.began.real != time.Second || !w.over.Load() {
		t.Errorf("%d ticks were timed, from %v to %v", admitted, w.began.real, w.ended.real)
	}
}

func TestTheLoadsAllocationsAreNotAContenders(t *testing.T) {
	const count = 100_000
	nodes, l := make([]*node, count), &load{churns: true}
	before, withoutLoad := l.othersAllocs(), new(load).othersAllocs()
	for i := range nodes {
		nodes[i] = new(node)
	}
	if counted, all := l.othersAllocs()-before, new(load).othersAllocs()-withoutLoad; counted > count/10 || all < count {
		t.Errorf("%d allocations were counted under load, and %d without it", counted, all)
	}
}

func TestABusyProcessTellsItsWorkWhenAsked(t *testing.T) {
	input, questions := io.Pipe()
	answers, output := io.Pipe()
	ended := make(chan error)
	go func() { ended <- Burn(input, output) }()
	l := &load{processes: []*busyProcess{{questions: questions, answers: answers}}}
	for l.workDone() < 2 {
		time.Sleep(time.Millisecond)
	}
	l.stop()
	if err := errors.Join(<-ended, output.Close()); err != nil || l.workDone() < 2 {
		t.Errorf("after it ended with %v, its work was %d", err, l.workDone())
	}
}
