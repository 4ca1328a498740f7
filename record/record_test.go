package record_test

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/internal/scratch"
	"github.com/gameloop-go/gameloop/looptest"
	"github.com/gameloop-go/gameloop/record"
)

const ms = time.Millisecond

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newLoop() (*gameloop.Loop, *looptest.Clock) {
	clock := new(looptest.Clock)
	return must(gameloop.New(gameloop.Config{TickRate: gameloop.Hz(100), FrameRate: gameloop.Hz(50), Clock: clock})), clock
}

func play(loop *gameloop.Loop, clock *looptest.Clock, frames int) {
	for range clock.Run(loop, time.Duration(frames)*20*ms) {
		for range loop.Ticks() {
		}
	}
}

func TestRowsHoldEachFramesTimes(t *testing.T) {
	loop, clock := newLoop()
	var file bytes.Buffer
	recorder := must(record.New(&file, loop, "ai", `=draw, "fast"`))
	for frame := range clock.Run(loop, 500*ms) {
		for range loop.Ticks() {
			recorder.Begin("ai")
			clock.Advance(1500 * time.Microsecond)
		}
		recorder.Begin(`=draw, "fast"`)
		if clock.Advance(4*ms + 1); frame.Index == 1 {
			clock.Advance(400 * ms)
		}
	}
	if err := recorder.Close(); err != nil {
		t.Fatal(err)
	}
	rows := must(csv.NewReader(&file).ReadAll())
	var got []string
	for _, row := range slices.Concat(rows[:3], rows[len(rows)-1:]) {
		got = append(got, strings.Join(slices.Concat(row[2:13], row[15:]), " ")) // The rest differ between runs.
	}
	want := []string{
		`GameloopFormat Frame TimeInSeconds MsBetweenPresents MsGameDelta Ticks MsInTicks MsInDraw MsInWait MsLate MsDropped RowsLost State FirstTick MsPresenting MsPlanned Marks Sampling Samples SamplesLeftOut MsIdle Phase:ai Phase:=draw, "fast" Last`,
		"4 0 0.020000000 20 20 0 0 4.000001 15.999999 0 0 0 playing 0 0 20    0 0 0 4.000001 0",
		"4 1 0.427000001 407.000001 270 2 3 404.000001 0 0 137.000001 0 playing 0 0 20    0 0 3 404.000001 0",
		"4 4 0.500000000 8.499998 0 2 3 5.499998 0 0 0 0 playing 33 0 20    0 0 3 5.499998 1",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestReplayReproducesTheRun(t *testing.T) {
	path := scratch.File(t, "run.csv")
	loop, clock := newLoop()
	recorder := must(record.Create(path, loop))
	var live, replayed []gameloop.Frame
	for frame := range clock.Run(loop, 10*time.Second) {
		live = append(live, frame)
		clock.Advance(time.Duration(frame.Index*frame.Index*7_654_321) % (45 * ms))
	}
	if err := errors.Join(recorder.Close(), recorder.Close()); err != nil {
		t.Fatal(err)
	}

	recording := must(looptest.ReadRecording(bytes.NewReader(must(os.ReadFile(path)))))
	loop, clock = newLoop()
	replayed = slices.Collect(clock.Replay(loop, recording.FrameTimes))
	if !slices.Equal(replayed, live) || recording.Warnings != nil {
		t.Errorf("%d frames replayed as %d, with warnings %q", len(live), len(replayed), recording.Warnings)
	}
}

func TestFileCutAnywhereOpensWithAWarning(t *testing.T) {
	loop, clock := newLoop()
	var file bytes.Buffer
	recorder := must(record.New(&file, loop, "ai"))
	play(loop, clock, 5)
	if err := recorder.Close(); err != nil {
		t.Fatal(err)
	}
	lines := bytes.SplitAfter(file.Bytes(), []byte("\n"))
	for end := len(lines[0]) + len(lines[1]); end < file.Len()-1; end++ {
		recording, err := looptest.ReadRecording(bytes.NewReader(file.Bytes()[:end]))
		if err != nil || !strings.Contains(strings.Join(recording.Warnings, ""), "cut short") || slices.Min(recording.FrameTimes) != 20*ms {
			t.Fatalf("cut at %d: %+v, %v", end, recording, err)
		}
	}
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

func TestSlowDiskNeverBlocksTheLoop(t *testing.T) {
	const frames = 30_000
	loop, clock := newLoop()
	var file bytes.Buffer
	unblock := make(chan struct{})
	recorder := must(record.New(writerFunc(func(p []byte) (int, error) { <-unblock; return file.Write(p) }), loop))
	play(loop, clock, frames)
	close(unblock)
	if err := recorder.Close(); err != nil {
		t.Fatal(err)
	}
	recording := must(looptest.ReadRecording(&file))
	if lost := recorder.Dropped(); lost == 0 || int(lost)+len(recording.FrameTimes) != frames || len(recording.Warnings) != 1 {
		t.Errorf("%d lost and %d written, with warnings %q", lost, len(recording.FrameTimes), recording.Warnings)
	}
}

func TestWriteErrorReachesTheCaller(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		loop, clock := newLoop()
		recorder := must(record.New(writerFunc(func([]byte) (int, error) { return 0, io.ErrClosedPipe }), loop))
		play(loop, clock, 10)
		time.Sleep(time.Second)
		if early, late := recorder.Err(), recorder.Close(); !errors.Is(early, io.ErrClosedPipe) || !errors.Is(late, io.ErrClosedPipe) {
			t.Errorf("Err is %v and Close gave %v", early, late)
		}
	})
}

func TestCollectionsAreCounted(t *testing.T) {
	loop, clock := newLoop()
	var file bytes.Buffer
	recorder := must(record.New(&file, loop))
	for range clock.Run(loop, 20*ms) {
		runtime.GC()
	}
	if err := recorder.Close(); err != nil {
		t.Fatal(err)
	}
	if rows := must(csv.NewReader(&file).ReadAll()); rows[0][13] != "GCs" || rows[1][13] == "0" {
		t.Errorf("got %q", rows)
	}
}

func TestRecordingAllocatesNothing(t *testing.T) {
	loop, _ := newLoop()
	recorder := must(record.New(io.Discard, loop, "ai"))
	allocs := testing.AllocsPerRun(20_000, func() {
		must(loop.Next(t.Context()))
		recorder.Begin("ai")
		recorder.End()
	})
	if err := recorder.Close(); allocs != 0 || err != nil {
		t.Errorf("%v allocations a frame, error %v", allocs, err)
	}
}

func TestBadPhasesAreRefusedAndNothingIsLost(t *testing.T) {
	loop, _ := newLoop()
	path := scratch.File(t, "run.csv")
	for _, phases := range [][]string{{""}, {"a", "a"}, {"two\nlines"}, {strings.Repeat("x", 65)}, strings.Split("abcdefghijklmnopq", "")} {
		_, err := record.Create(path, loop, phases...)
		if _, statErr := os.Stat(path); err == nil || statErr == nil {
			t.Errorf("%q: error %v; the file was made: %v", phases, err, statErr == nil)
		}
	}
	recorder := must(record.New(io.Discard, loop, "ai"))
	recorder.Begin("AI")
	if err := recorder.Close(); err == nil || !strings.Contains(err.Error(), `"AI"`) {
		t.Errorf("an undeclared phase gave %v", err)
	}
}

func TestNilRecorderDoesNothing(t *testing.T) {
	var recorder *record.Recorder
	recorder.Begin("ai")
	recorder.End()
	recorder.Mark("boss")
	if recorder.SampleHitches() != nil || recorder.Dropped() != 0 || recorder.Err() != nil || recorder.Close() != nil {
		t.Error("a nil recorder has something to say")
	}
}
