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
		m.Add(Work{Length: length}, 1)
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
			m.Count(ms)
			m.Add(work, 2)
		}
	}
	want := Reading{Frames: 80, Dropped: 80 * ms, TPS: 200, TickTime: ms, DrawTime: 3 * ms, WaitTime: 6 * ms}
	if got := m.Read(); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

// lap runs a frame of 10 ms whose one tick takes cost, and says whether that was timed.
func lap(w *Stopwatch, cost time.Duration) (timed bool) {
	if timed = w.Timing(); timed {
		w.Add(cost)
	}
	w.CountTicks(1)
	w.Lap(0, 10*ms, 0, false)
	return timed
}

func TestQuickTicksAreSampledAndStillCountInEveryFrame(t *testing.T) {
	for _, c := range []struct {
		maySample bool
		cost      time.Duration
		timed     int
	}{{true, 300, 4}, {true, 5000, 64}, {false, 300, 64}} {
		w, timed := Stopwatch{MaySample: c.maySample}, 0
		for range 64 {
			if lap(&w, c.cost) {
				timed++
			}
			if got := w.Finished().TickTime; got != c.cost {
				t.Fatalf("%+v: TickTime is %v", c, got)
			}
		}
		if timed != c.timed {
			t.Errorf("%+v: %d frames were timed", c, timed)
		}
	}
}

func TestSampleIsNotChargedToAFrameWithNoTickOrKeptFromAnObserver(t *testing.T) {
	w := Stopwatch{MaySample: true}
	lap(&w, 300)
	if w.Lap(0, 10*ms, 0, false); w.Finished().TickTime != 0 {
		t.Errorf("a frame with no tick has %+v", w.Finished())
	}
	if w.Lap(0, 10*ms, 0, true); !w.Timing() {
		t.Error("an observed frame is not timed")
	}
}

func TestPartsOfAFrameNeverExceedIt(t *testing.T) {
	var w Stopwatch
	w.CountTicks(1)
	w.Add(9 * ms)
	w.BeginWait(104 * ms)
	w.Lap(110*ms, 10*ms, ms, false)
	if want := (Work{Length: 10 * ms, TickTime: 4 * ms, WaitTime: 6 * ms, Ticks: 1}); w.Finished() != want {
		t.Errorf("got %+v, want %+v", w.Finished(), want)
	}
}

func TestSlowFlag(t *testing.T) {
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
		"a variable step":       {[]Load{behind, behind, behind, {Variable: true}}, false},
	} {
		var flag SlowFlag
		var got bool
		for _, load := range c.loads {
			got = flag.Update(load)
		}
		if got != c.want {
			t.Errorf("%s: Slow is %v", name, got)
		}
	}
}
