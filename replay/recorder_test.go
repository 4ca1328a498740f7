package replay

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/internal/scratch"
)

func refusal[I any]() error {
	r, err := NewRecorder[I](io.Discard, Header{})
	return errors.Join(err, r.Close())
}

func TestATypeThatCannotComeBackIsRefusedAtOnce(t *testing.T) {
	wantError(t, refusal[struct{ Event error }](), "input.Event: the interface")
	check(t, refusal[struct {
		Event error `json:"-"`
	}]())
}

func TestRecordingAllocatesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, next := must(NewRecorder[controls](io.Discard, Header{})), int64(0)
		synctest.Wait()
		allocations := testing.AllocsPerRun(1, func() {
			for range 1000 {
				in := controls{Aim: float64(next / 2)}
				_ = r.Record(gameloop.Hz(60).Tick(next), &in)
				r.RecordChecksum(1)
				next++
			}
		})
		if err := r.Close(); err != nil || allocations > 0 {
			t.Errorf("%v allocations, %v", allocations, err)
		}
	})
}

func TestABadHeaderLeavesTheFileAlone(t *testing.T) {
	path := scratch.File(t, "kept")
	check(t, os.WriteFile(path, []byte("kept"), 0o600))
	for want, header := range map[string]Header{
		"not UTF-8": {Game: map[string]string{"save": "\xff"}},
		"1 MiB":     {Game: map[string]string{"save": strings.Repeat("x", 1<<20)}},
		"FirstTick": {FirstTick: -1},
	} {
		_, err := Create[int](path, header)
		wantError(t, err, want)
	}
	if data, _ := os.ReadFile(path); string(data) != "kept" {
		t.Errorf("it now holds %q", data)
	}
	_, err := Create[int](filepath.Join(path, "below"), Header{})
	wantError(t, err, "below")
	_, err = NewRecorder[int](nil, Header{})
	wantError(t, err, "nil")
}

func TestATickThatCannotBeRecordedEndsTheReplayLoudly(t *testing.T) {
	synctest.Test(t, testRefusedTicks)
}

func testRefusedTicks(t *testing.T) {
	second := gameloop.Hz(60).Tick(1)
	for want, c := range map[string]struct {
		tick gameloop.Tick
		in   *controls
	}{
		"tick 1 was expected": {gameloop.Tick{Index: -1}, &controls{}},
		"fixed rate of 60":    {gameloop.Hz(50).Tick(1), &controls{}},
		"nil":                 {second, nil},
		"limit is 65536":      {second, &controls{Chat: strings.Repeat("x", 1<<16)}},
		"256 MiB":             {second, &controls{}},
		"4294967296 ticks":    {second, &controls{}},
	} {
		path := scratch.File(t, "replay")
		r := must(Create[controls](path, Header{}))
		check(t, r.Record(gameloop.Hz(60).Tick(0), &controls{}))
		r.mu.Lock()
		switch want {
		case "256 MiB":
			r.waiting.loads = mostWaiting + 1
		case "4294967296 ticks":
			r.ticks = mostTicks
		}
		r.mu.Unlock()
		wantError(t, r.Record(c.tick, c.in), want)
		r.RecordChecksum(1) // Of a state that the replay does not reach.
		wantError(t, r.Record(second, &controls{}), want)
		wantError(t, r.Close(), want)
		if p := must(Open[controls](path)); p.EndTick() != 1 || len(p.Warnings()) != 1 || p.Check(gameloop.Tick{}, 2) != nil {
			t.Errorf("%s: it ends at %d, or has a stray checksum", want, p.EndTick())
		}
	}
}

func TestAStalledDiskStopsNoTickAndLosesNone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		from, to := io.Pipe()
		r := must(NewRecorder[int64](to, Header{}))
		for i := range int64(50_000) {
			check(t, r.Record(gameloop.Hz(60).Tick(i), &i))
			time.Sleep(time.Millisecond)
		}
		go func() { to.CloseWithError(r.Close()) }()
		p := must(NewPlayer[int64](from))
		if p.EndTick() != 50_000 || *p.Input(gameloop.Tick{Index: 43_210}) != 43_210 {
			t.Errorf("it ends at %d", p.EndTick())
		}
		wantError(t, r.Record(gameloop.Hz(60).Tick(50_000), new(int64)), "closed")
	})
}

func TestAFailedWriteIsReportedByTheNextTick(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		from, to := io.Pipe()
		from.CloseWithError(errors.New("the disk is full"))
		r := must(NewRecorder[int](to, Header{}))
		synctest.Wait()
		wantError(t, r.Record(gameloop.Hz(60).Tick(0), new(0)), "the disk is full")
		wantError(t, r.Close(), "the disk is full")
	})
}

func TestANilRecorderDoesNothing(t *testing.T) {
	var none *Recorder[int]
	none.RecordChecksum(1)
	check(t, errors.Join(none.Record(gameloop.Tick{}, nil), RecordLoad(none, new(0)), none.Close()))
}
