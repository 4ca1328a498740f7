package meter

import (
	"slices"
	"testing"
	"time"
)

const ms = time.Millisecond

func TestWindowKeepsTheLastLengths(t *testing.T) {
	m := New(20)
	for length := range time.Duration(50) {
		m.Add(Work{Length: length})
		got := m.CopyLengths(make([]float32, 20))
		if len(got) != min(int(length)+1, 20) || slices.Max(got) != float32(length) || slices.Min(got) != float32(max(length-19, 0)) {
			t.Fatalf("after %d: %v", length, got)
		}
	}
}

func TestAveragesForgetOldFrames(t *testing.T) {
	m := New(40)
	for _, work := range []Work{{Length: 50 * ms}, {Length: 10 * ms, TickTime: ms, WaitTime: 6 * ms}} {
		for range 40 {
			work.Ticks = 2
			m.Add(work)
		}
	}
	want := Reading{TPS: 200, TickTime: ms, DrawTime: 3 * ms, WaitTime: 6 * ms}
	if got := m.Read(); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestPartsOfAFrameNeverExceedIt(t *testing.T) {
	var w Stopwatch
	w.CountTicks(1)
	w.Present(104 * ms)
	w.Idle(109 * ms)
	got := w.Split(110*ms, 10*ms, 9*ms)
	if want := (Work{Length: 10 * ms, TickTime: 4 * ms, WaitTime: 6 * ms, Ticks: 1}); got != want || w.PresentTime(110*ms, got) != 5*ms {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestSlowFlag(t *testing.T) {
	type Load struct {
		Behind, Planned bool
		Ticks           int64
	}
	good, behind := Load{Planned: true, Ticks: 1}, Load{Planned: true, Behind: true, Ticks: 2}
	for name, c := range map[string]struct {
		loads []Load
		want  bool
	}{
		"two hiccups":           {[]Load{behind, behind}, false},
		"three in a row":        {[]Load{behind, behind, behind}, true},
		"five good ones since":  {[]Load{behind, behind, behind, good, good, good, good, good}, true},
		"six good ones since":   {[]Load{behind, behind, behind, good, good, good, good, good, good}, false},
		"a spiral with no plan": {[]Load{{Ticks: 2}, {Ticks: 4}, {Ticks: 7}, {Ticks: 11}}, true},
		"a steady load":         {[]Load{{Ticks: 4}, {Ticks: 5}, {Ticks: 6}, {Ticks: 7}}, false},
	} {
		var flag SlowFlag
		var got bool
		for _, load := range c.loads {
			flag.Add(load.Ticks, load.Behind, load.Planned)
			got = flag.Raised()
		}
		if got != c.want {
			t.Errorf("%s: Slow is %v", name, got)
		}
	}
}
