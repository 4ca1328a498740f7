package e2e

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
	"testing"
)

// compositor runs a program under a headless Mutter, whose vsync really blocks.
const compositor = "../../shared/tools/compositor"

// underCompositor runs an example until it has recorded so many frames.
func underCompositor(tb testing.TB, example string, hz int, frameRate string, count int, flags ...string) (frames []frame) {
	tb.Helper()
	if _, err := os.Stat(compositor); err != nil && os.Getenv("CI") != "true" {
		tb.Skip("no compositor at ../shared/tools")
	}
	r := &recording{tb: tb, path: filepath.Join(tb.TempDir(), "run.csv")}
	p := start(tb, append([]string{compositor, strconv.Itoa(hz), "sh", "-c", `echo $$; exec "$@"`, "sh",
		build(tb, example), "-frame-rate", frameRate, "-record", r.path}, flags...)...)
	pid, err := strconv.Atoi(p.firstLine())
	must(tb, err)
	defer func() {
		must(tb, syscall.Kill(pid, syscall.SIGKILL))
		<-p.ended
	}()
	eventually(tb, func() error {
		frames = r.frames()
		return unless(len(frames) >= count, "%d frames of %d", len(frames), count)
	})
	return frames[:count]
}

var compositorRuns = []struct {
	example   string
	hz        int
	frameRate string
}{
	{"sdl2", 60, "default"}, {"sdl2", 60, "30"}, {"sdl2", 144, "default"}, {"sdl2", 144, "72"},
	{"gio", 60, "default"}, {"gio", 60, "30"}, {"gio", 144, "default"}, {"gio", 144, "72"},
}

func TestExamplesRunUnderRealVSync(t *testing.T) {
	for _, run := range compositorRuns {
		build(t, run.example)
		t.Run(fmt.Sprint(run), func(t *testing.T) {
			t.Parallel()
			var behind, waited float64
			for _, f := range underCompositor(t, run.example, run.hz, run.frameRate, 60) {
				behind += f("MsBetweenPresents") - f("MsGameDelta") - f("MsDropped")
				waited += f("MsInWait")
			}
			if math.Abs(behind) > 20 || waited == 0 {
				t.Errorf("game time is %.1f ms behind, after %.1f ms of waiting", behind, waited)
			}
		})
	}
}

// BenchmarkWobble gives the p95 of how much deltas differ from frame to frame,
// leaving out the whole refreshes that are missed. Run it with -benchtime=1x.
func BenchmarkWobble(b *testing.B) {
	for _, run := range compositorRuns {
		b.Run(fmt.Sprintf("%s/%dHz/cap-%s", run.example, run.hz, run.frameRate), func(b *testing.B) {
			frames := underCompositor(b, run.example, run.hz, run.frameRate, 1000)[100:]
			wobble := func(column string) float64 {
				var changes []float64
				for i := 1; i < len(frames); i++ {
					changes = append(changes, math.Abs(math.Remainder(frames[i](column)-frames[i-1](column), 1000/float64(run.hz))))
				}
				slices.Sort(changes)
				return 1000 * changes[len(changes)*95/100]
			}
			smoothed, measured := wobble("MsGameDelta"), wobble("MsBetweenPresents")
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(smoothed, "Delta-µs")
			b.ReportMetric(measured, "RealDelta-µs")
			b.ReportMetric(smoothed/measured, "ratio")
		})
	}
}

// BenchmarkStartToSwap gives the mean time from a frame's start until the compositor has taken
// its picture, which is all that a headless one tells. Run it with -benchtime=1x.
func BenchmarkStartToSwap(b *testing.B) {
	for _, flag := range []string{"-low-latency=false", "-low-latency"} {
		b.Run(flag, func(b *testing.B) {
			var lag, long float64
			frames := underCompositor(b, "sdl2", 60, "default", 2300, flag)[300:]
			for _, f := range frames {
				if lag += f("MsInTicks") + f("MsInDraw") + f("MsPresenting"); f("MsGameDelta") > 25 {
					long++
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(lag/float64(len(frames)), "mean-ms")
			b.ReportMetric(100*long/float64(len(frames)), "missed-%")
		})
	}
}
