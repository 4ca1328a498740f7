package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/pprof/profile"
	"pgregory.net/rapid"

	"github.com/gameloop-go/gameloop"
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

// recordRun returns the recording of so many frames at 144 FPS.
func recordRun(frames int64, play func(int64, *gameloop.Loop, *looptest.Clock)) string {
	clock := new(looptest.Clock)
	loop := must(gameloop.New(gameloop.Config{FrameRate: gameloop.Hz(144), Clock: clock}))
	var file bytes.Buffer
	recorder := must(record.New(&file, loop))
	for frame := range loop.Frames(context.Background()) {
		for range loop.Ticks() {
		}
		if play(frame.Index, loop, clock); frame.Index == frames-1 {
			break
		}
	}
	return must(file.String, recorder.Close())()
}

type findings struct {
	HitchCount int `json:"hitch_count"`
	Hitches    []struct {
		Cause, Function, State, Mark string
		Tick                         int64
	}
	AvgFPS       float64 `json:"avg_fps"`
	DisplayedFPS float64 `json:"displayed_fps"`
	Warnings     []string
}

func findingsOf(t *testing.T, file string) findings {
	t.Helper()
	return succeed[[]findings](t, file, "report - --json")[0]
}

func damage(t *rapid.T, file string) string {
	lines := strings.SplitAfter(file, "\n")
	rows := lines[1 : len(lines)-1]
	from := rapid.IntRange(0, len(rows)-1).Draw(t, "from")
	to := rapid.IntRange(from, len(rows)).Draw(t, "to")
	switch rapid.SampledFrom([]string{"delete", "repeat", "sort", "garble", "cut", "zeros"}).Draw(t, "damage") {
	case "delete":
		rows = slices.Delete(rows, from, to)
	case "repeat":
		rows = slices.Concat(rows[:from], rows[:to-from], rows[to:])
	case "sort":
		slices.Sort(rows)
	case "garble":
		rows[from] = strings.ReplaceAll(rows[from], ".", "?")
	case "cut":
		return file[:len(file)*from/len(rows)]
	case "zeros":
		rows[from] = strings.Repeat("\x00", len(rows[from])*to)
	}
	return lines[0] + strings.Join(rows, "")
}

func TestMaxFrameNeverPassesALongerFrame(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		frames := rapid.Int64Range(2, 60).Draw(rt, "frames")
		long, length := rapid.Int64Range(0, frames-1).Draw(rt, "long"), time.Duration(rapid.IntRange(51, 2000).Draw(rt, "ms"))*ms
		steps := rapid.SliceOfN(rapid.IntRange(0, 12), 60, 60).Draw(rt, "steps")
		run := func(length time.Duration) string {
			return recordRun(frames, func(i int64, loop *gameloop.Loop, clock *looptest.Clock) {
				if acts := []func(){loop.Pause, loop.Resume, func() { loop.HoldBefore(0) }, loop.ReleaseHold, loop.Resync}; i > 0 && steps[i] < len(acts) {
					acts[steps[i]]()
				}
				if clock.Advance(ms); i == long {
					clock.Advance(length)
				}
			})
		}
		if status, _, errs := gameloopCommand(t, run(0), "report - --max-frame 50ms"); status != 0 {
			rt.Fatalf("a calm run fails: %s", errs)
		}
		file := run(length)
		if status, _, errs := gameloopCommand(t, file, "report - --max-frame 50ms"); status != statusThreshold {
			rt.Fatalf("status %d, %s", status, errs)
		}
		file = damage(rt, file)
		if status, _, _ := gameloopCommand(t, file, "report - --max-frame 50ms"); status == 0 {
			rt.Fatalf("this passes:\n%s", file)
		}
	})
}

// screenRun returns the recording of frames that work for so long on a display, and the longest that a picture stayed.
func screenRun(config gameloop.Config, works []time.Duration, before func(*gameloop.Loop, *looptest.Clock)) (file string, longest time.Duration) {
	clock := new(looptest.Clock)
	config.Clock, config.VSync = clock, true
	loop, display := must(gameloop.New(config)), must(looptest.NewDisplay(clock, looptest.DisplayConfig{}))
	var out bytes.Buffer
	recorder, last := must(record.New(&out, loop)), time.Duration(0)
	for _, work := range works {
		before(loop, clock)
		frame := must(loop.Next(context.Background()))
		for range loop.Ticks() {
		}
		clock.Advance(work)
		loop.BeginWait()
		shown := display.Present(frame.Time)
		longest, last = max(longest, shown-last), shown
	}
	return must(out.String, recorder.Close())(), longest
}

func TestTheGateGoesByWhatThePlayerSawUnderLowLatency(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		works := slices.Repeat([]time.Duration{2 * ms}, 400)
		works[rapid.IntRange(100, 390).Draw(rt, "slow")] = time.Duration(rapid.IntRange(2, 40).Draw(rt, "ms")) * ms
		file, longest := screenRun(gameloop.Config{LowLatency: true}, works, func(*gameloop.Loop, *looptest.Clock) {})
		if status, _, errs := gameloopCommand(t, file, "report - --max-frame 25ms"); (status == statusThreshold) != (longest > 25*ms) {
			rt.Fatalf("a picture stayed for %v, and the status is %d: %s", longest, status, errs)
		}
		if got := findingsOf(t, file); longest > 25*ms && (got.HitchCount != 1 || got.Hitches[0].Cause != "drawing") {
			rt.Fatalf("got %+v", got)
		}
	})
}

func TestAReportCountsIdleTimeApart(t *testing.T) {
	file, _ := screenRun(gameloop.Config{OnDemand: true}, slices.Repeat([]time.Duration{ms}, 11), func(loop *gameloop.Loop, _ *looptest.Clock) {
		loop.RequestFrame(time.Second)
	})
	if status, out, _ := gameloopCommand(t, file, "report - --max-frame 25ms"); status != 0 || !strings.Contains(out, " s were idle") {
		t.Errorf("status %d:\n%s", status, out)
	}
}

func TestHitchesOfARun(t *testing.T) {
	type act = func(*gameloop.Loop, *looptest.Clock)
	for name, c := range map[string]struct {
		at    int64
		act   act
		cause string
	}{
		"held":      {50, func(l *gameloop.Loop, c *looptest.Clock) { l.HoldBefore(0); c.Advance(200 * ms) }, "drawing"},
		"pausing":   {50, func(l *gameloop.Loop, c *looptest.Clock) { l.Pause(); c.Advance(200 * ms) }, "drawing"},
		"last":      {99, func(_ *gameloop.Loop, c *looptest.Clock) { c.Advance(2 * time.Second) }, "drawing"},
		"swap":      {50, func(l *gameloop.Loop, c *looptest.Clock) { l.BeginWait(); c.Advance(200 * ms) }, "presenting"},
		"a new cap": {50, func(l *gameloop.Loop, _ *looptest.Clock) { _ = l.SetFrameRate(gameloop.Hz(30)) }, ""},
	} {
		got := findingsOf(t, recordRun(100, func(i int64, loop *gameloop.Loop, clock *looptest.Clock) {
			if i == c.at {
				c.act(loop, clock)
			}
		}))
		if c.cause == "" && got.HitchCount != 0 || c.cause != "" && (got.HitchCount != 1 || got.Hitches[0].Cause != c.cause || got.Hitches[0].Tick != (c.at-1)*60/144) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func rowsOf(count int, row func(i int) string) string {
	var rows strings.Builder
	for i := range count {
		rows.WriteString(row(i) + "\n")
	}
	return rows.String()
}

func TestLogsThatAreNotWhatTheySeem(t *testing.T) {
	calm := recordRun(300, func(int64, *gameloop.Loop, *looptest.Clock) {})
	lines, program := strings.SplitAfter(calm, "\n"), strings.SplitN(strings.Split(calm, "\n")[1], ",", 2)[0]
	one := func(at, i int, odd, usual float64) float64 { return map[bool]float64{true: odd, false: usual}[i == at] }
	for _, c := range []struct {
		file, want string
		status     int
	}{
		{"Application,FrameType,MsBetweenPresents\n" + rowsOf(20_000, func(i int) string { return fmt.Sprintf("a,AMD AFMF,%v\na,Application,8", one(99, i, 100, 8)) }), "62.5 125.0 1 []", 0},
		{"Application,Frame Gen Multiplier,MsBetweenPresents\n" + strings.Repeat("a,3,24.4\na,3,0.3\na,3,0.3\n", 100), "40.0 120.0 0 []", 0},
		{"Application,TimeInSeconds,MsBetweenPresents\n" + rowsOf(100, func(i int) string { return fmt.Sprintf("a,%v,10", float64(i)/20) }), "rows are missing", statusThreshold},
		{"Application,TimeInSeconds,MsBetweenPresents\n" + rowsOf(100, func(i int) string { return fmt.Sprintf("a,%v,10", float64(i%50)/100) }), "goes back at line 52", 0},
		{"Application,CPUStartTime,FrameTime\n" + rowsOf(100, func(i int) string { return fmt.Sprintf("a,%v,%v", 18*i, one(40, i, 50000, 18)) }), "line 42 has a frame of 50000 ms", 0},
		{"Application,MsBetweenPresents\na,16\na,?\na,?\n", "could not be used", statusThreshold},
		{"os,cpu,gpu,ram,kernel,driver\nLinux,a,b,16,5.4,c\n90.5,10,99,100000\n90.5,10,99,200000\n", "90.5 90.5 0 []", 0},
		{strings.Join(lines[:300], "") + strings.Repeat("\x00", 70_000), "144.0 144.0 0 [the recording was cut short", 0},
		{strings.Join(slices.Concat(lines[:50], lines[60:]), ""), "10 frames are missing", 0},
		{strings.Join(slices.Concat(lines[:50], lines[250:]), ""), "200 frames are missing", statusThreshold},
		{strings.Join(slices.Concat(lines[:60], lines[50:]), ""), "10 rows are repeated", 0},
		{strings.Join(slices.Concat(lines[:1], lines[60:301], lines[1:60]), ""), "out of order", 0},
		{strings.ReplaceAll(calm, program, "mean"), "144.0 144.0 0 []", 0},
	} {
		f := findingsOf(t, c.file)
		status, _, _ := gameloopCommand(t, c.file, "report - --min-fps 1")
		if got := fmt.Sprintf("%.1f %.1f %d %v", f.AvgFPS, f.DisplayedFPS, f.HitchCount, f.Warnings); !strings.Contains(got, c.want) || status != c.status {
			t.Errorf("%.80q: status %d, %s; want %s", c.file, status, got, c.want)
		}
	}
	if status, _, _ := gameloopCommand(t, "fps,cpu_load\n60,1\n", "report - --max-frame 1s"); status != statusThreshold {
		t.Error("samples vouch for every frame")
	}
}

func TestEveryOutputNamesTheFunction(t *testing.T) {
	recording := string(must(os.ReadFile("testdata/recording-v3.csv")))
	t.Chdir(t.TempDir())
	_, text, _ := gameloopCommand(t, recording, "report - --html page --trace trace --pprof profile")
	samples := must(profile.ParseData(must(os.ReadFile("profile")))).String()
	for _, c := range [][2]string{
		{text, "main.findPath: 1 hitch, "}, {text, "after “boss spawned”"}, {string(must(os.ReadFile("page"))), "<code>main.findPath</code>"},
		{string(must(os.ReadFile("trace"))), `"hitch in main.findPath"`}, {samples, "main.findPath main.go:"},
		{fmt.Sprint(findingsOf(t, recording).Hitches), "main.findPath sleeping boss spawned 30"},
	} {
		if !strings.Contains(c[0], c[1]) {
			t.Errorf("there is no %s in\n%.3000s", c[1], c[0])
		}
	}
	if _, text, _ := gameloopCommand(t, strings.ReplaceAll(recording, ",on,", ",unsupported,"), "report -"); !strings.Contains(text, "cannot be sampled") {
		t.Errorf("got\n%s", text)
	}
}

func TestAHitchWithNoStackSaysWhy(t *testing.T) {
	recording := string(must(os.ReadFile("testdata/recording-v3.csv")))
	recording = regexp.MustCompile(`"\[\{""ns.*\}\]"`).ReplaceAllString(recording, `"[{""ns"":20000000,""state"":""in assembly""}]"`)
	t.Chdir(t.TempDir())
	_, text, _ := gameloopCommand(t, recording, "report - --html page")
	for _, output := range []string{text, string(must(os.ReadFile("page")))} {
		if !strings.Contains(output, "in assembly") {
			t.Errorf("there is no reason in\n%.3000s", output)
		}
	}
}

func TestALongTraceIsCutToItsWorstPartOrARange(t *testing.T) {
	t.Chdir(t.TempDir())
	file := strings.Repeat("10\n", 90_000) + "500\n" + strings.Repeat("10\n", 100)
	for args, want := range map[string][2]int{"": {tracedFrames, 1}, "--trace-from 1005ms --trace-to 2005ms": {101, 0}} {
		_, _, errs := gameloopCommand(t, file, strings.TrimSpace("report - --trace trace "+args))
		trace := string(must(os.ReadFile("trace")))
		if frames := strings.Count(trace, `"ph":"X"`); frames < want[0] || frames > want[0]+1 || strings.Count(trace, `"hitch"`) != want[1] || strings.Count(errs, "--trace-from") != want[1] {
			t.Errorf("%q: %d frames, %s", args, frames, errs)
		}
	}
}

func TestAFailedWriteLeavesTheOlderFile(t *testing.T) {
	t.Chdir(t.TempDir())
	write := func(ctx context.Context, text string, then func() error) error {
		return writeOutput(ctx, "page", func(out io.Writer) error {
			_, err := io.WriteString(out, strings.Repeat(text, 5000))
			return errors.Join(err, then())
		})
	}
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	if write(ctx, "a", func() error { return nil }) != nil || write(ctx, "b", func() error { return io.ErrShortWrite }) == nil ||
		write(ctx, "c", func() error { interrupt(); return nil }) == nil {
		t.Error("a write has the wrong result")
	}
	if page := must(os.ReadFile("page")); string(page) != strings.Repeat("a", 5000) || len(must(os.ReadDir("."))) != 1 {
		t.Errorf("the page is %.20s, among %v", page, must(os.ReadDir(".")))
	}
}
