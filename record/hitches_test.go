package record_test

import (
	"bytes"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/internal/stack"
	"github.com/gameloop-go/gameloop/record"
)

//go:noinline
func findPath(secret string) { time.Sleep(time.Duration(len(secret)) * 10 * ms) }

func TestAHitchIsInTheFileWithItsFunctionBeforeTheNextFrameEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		loop := must(gameloop.New(gameloop.Config{TickRate: gameloop.Hz(50), Clock: gameloop.StandardClock()}))
		var file bytes.Buffer
		recorder := must(record.New(&file, loop))
		if err := recorder.SampleHitches(); err != nil {
			t.Fatal(err)
		}
		for frame := range loop.Frames(t.Context()) {
			for tick := range loop.Ticks() {
				if tick.Index == 7 {
					recorder.Mark("boss, spawned")
					findPath("password")
				}
			}
			if frame.Index == 9 {
				time.Sleep(time.Second) // It hangs, and the process could be killed.
				synctest.Wait()
				break
			}
		}
		rows, want := strings.Split(strings.TrimSpace(file.String()), "\n"), []string{`"[""boss, spawned""]",unsupported`}
		if stack.Supported {
			want = []string{`"[""boss, spawned""]",on`, `""tick"":7,""function"":""github.com/gameloop-go/gameloop/record_test.findPath"",""state"":""sleeping""`}
		}
		for _, part := range want {
			if !strings.Contains(rows[len(rows)-1], part) {
				t.Errorf("there is no %s in\n%s", part, rows[len(rows)-1])
			}
		}
		if strings.Contains(file.String(), "password") || strings.Count(file.String(), `"[{`) > 1 {
			t.Errorf("there is too much in\n%s", &file)
		}
		if recorder.Close() != nil || recorder.SampleHitches() == nil {
			t.Error("a closed recorder samples")
		}
	})
}

func TestAMarkPastTheLimitIsAnError(t *testing.T) {
	loop, _ := newLoop()
	for _, marks := range [][]string{{strings.Repeat("x", 201)}, make([]string, 17)} {
		recorder := must(record.New(io.Discard, loop))
		for _, mark := range marks {
			recorder.Mark(mark)
		}
		if err := recorder.Close(); err == nil || !strings.Contains(err.Error(), "was left out") {
			t.Errorf("got %v", err)
		}
	}
}

func TestWatchingAllocatesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		loop, _ := newLoop()
		recorder := must(record.New(io.Discard, loop))
		err := recorder.SampleHitches()
		allocs := testing.AllocsPerRun(1000, func() { must(loop.Next(t.Context())) })
		if recorder.Close() != nil || err != nil || allocs != 0 {
			t.Errorf("%v allocations a frame, error %v", allocs, err)
		}
	})
}
