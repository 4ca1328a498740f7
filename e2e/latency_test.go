package e2e

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"
	"golang.org/x/sys/unix"

	"github.com/gameloop-go/gameloop/e2e/probe/seen"
)

// vsync makes a program's swaps block as on a display, and logs them.
const vsync = "../../shared/tools/vsync"

func openUnderVSync(tb testing.TB, flags string) (w *window, log string) {
	tb.Helper()
	if _, err := os.Stat(vsync); err != nil && os.Getenv("CI") != "true" {
		tb.Skip("no vsync at ../shared/tools")
	}
	log = filepath.Join(tb.TempDir(), "swaps")
	w = newDesktop(tb).open("^probe$", append([]string{"VSYNC_LOG=" + log, vsync, "60", build(tb, "probe"), "-vsync"}, strings.Fields(flags)...)...)
	pid, err := strconv.Atoi(w.do("getwindowpid"))
	must(tb, err)
	tb.Cleanup(func() { _ = unix.Kill(pid, unix.SIGKILL) }) // The script that started it passes no signal on.
	return w, log
}

func TestLowLatencyDelaysAnUnchangedGameWhereItCan(t *testing.T) {
	w, _ := openUnderVSync(t, "-mode wrap -fps 0 -low-latency")
	w.sees("a delay", func(s seen.Seen) bool { return s.Delay > 0 })

	w, _ = openUnderVSync(t, "-mode wrap -fps 30 -low-latency -single-thread")
	w.ticksOn(240)
	for range 20 {
		if s := w.ticksOn(2); s.Delay > 0 {
			t.Fatalf("with a single thread, the probe saw %+v", s)
		}
	}
}

func TestAWindowQueryIsNotHeldUpByTheCap(t *testing.T) {
	w := openProbe(t, "-mode", "wrap", "-fps", "30", "-query")
	w.sees("quick queries", func(s seen.Seen) bool { return s.Draws > 30 && s.QuickQueries > s.Draws/2 })
}

// BenchmarkKeyToRefresh times real key presses until the refresh that shows them, at 60 Hz.
// Run it with -benchtime=150x.
func BenchmarkKeyToRefresh(b *testing.B) {
	for _, flags := range []string{
		"-mode plain -fps 0", "-mode wrap -fps 0", "-mode wrap -fps 0 -low-latency", "-mode run -fps 0 -low-latency",
		"-mode wrap -fps 30 -single-thread", "-mode wrap -fps 30", "-mode wrap -fps 30 -low-latency",
	} {
		b.Run(flags, func(b *testing.B) {
			w, log := openUnderVSync(b, flags)
			press, first := spaceKey(b, w), w.ticksOn(300)
			began, before := time.Now(), cpuOf(b, w)
			var presses [][2]int64 // when each was made and drawn, on the log's clock
			for b.Loop() {
				time.Sleep(50*time.Millisecond + rand.N(34*time.Millisecond))
				var now unix.Timespec
				must(b, unix.ClockGettime(unix.CLOCK_MONOTONIC, &now))
				pressed := time.Now()
				press()
				s := w.sees("the tap", func(s seen.Seen) bool { return s.TapsDrawn > len(presses) })
				presses = append(presses, [2]int64{now.Nano(), now.Nano() + int64(s.TapDrawnAt.Sub(pressed))})
			}
			b.ReportMetric(100*float64(cpuOf(b, w)-before)/float64(time.Since(began)), "CPU-%")
			last := w.ticksOn(10)
			data, err := os.ReadFile(log)
			must(b, err)
			var total int64
			left := presses
			for swap := range strings.FieldsSeq(string(data)) {
				var submitted, shown int64
				if _, err := fmt.Sscanf(swap, "%d,%d", &submitted, &shown); err == nil && len(left) > 0 && submitted > left[0][1] {
					total, left = total+shown-left[0][0], left[1:]
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(total)/float64(len(presses))/1e6, "mean-ms")
			b.ReportMetric(100*float64(last.Missed-first.Missed)/float64(last.Draws-first.Draws), "missed-%")
		})
	}
}

func cpuOf(tb testing.TB, w *window) time.Duration {
	tb.Helper()
	pid, err := strconv.Atoi(w.do("getwindowpid"))
	must(tb, err)
	var spent unix.Timespec
	must(tb, unix.ClockGettime(int32(^pid<<3|2), &spent)) // as clock_getcpuclockid makes it
	return time.Duration(spent.Nano())
}

// spaceKey returns a function that taps Space in a window, with no process to start.
func spaceKey(tb testing.TB, w *window) (tap func()) {
	tb.Helper()
	const code = 65
	server, err := xgb.NewConnDisplay(strings.TrimPrefix(w.desktop.display, "DISPLAY="))
	must(tb, err)
	tb.Cleanup(server.Close)
	must(tb, xtest.Init(server))
	return func() {
		xtest.FakeInput(server, xproto.KeyPress, code, 0, 0, 0, 0, 0)
		xtest.FakeInput(server, xproto.KeyRelease, code, 0, 0, 0, 0, 0)
	}
}
