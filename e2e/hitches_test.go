package e2e

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gameloop-go/gameloop/e2e/hitchy/planted"
)

// A verdict is a run of hitchy, and how its hitches were named.
type verdict struct {
	planted.Run
	right, wrong, leftOut int
	named                 map[string]bool
}

func plantHitches(tb testing.TB, flags string) (v verdict) {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), "run.csv")
	must(tb, json.Unmarshal([]byte(output(tb, "", append([]string{build(tb, "hitchy"), "-record", path}, strings.Fields(flags)...)...)), &v.Run))
	var reports []struct {
		LeftOut int `json:"samples_left_out"`
		Hitches []struct {
			Function string
			Tick     int64
		}
	}
	must(tb, json.Unmarshal([]byte(output(tb, "", build(tb, "gameloop"), "report", "--json", path)), &reports))
	v.named, v.leftOut = map[string]bool{}, reports[0].LeftOut
	for _, h := range reports[0].Hitches {
		switch want := v.Functions[h.Tick]; {
		case h.Function == "" || want == "" && h.Function == "main.think": // The machine's own hiccups are found there.
		case h.Function == want:
			v.right, v.named[want] = v.right+1, true
		default:
			v.wrong++
		}
	}
	return v
}

func TestEveryKindOfHitchIsNamed(t *testing.T) {
	t.Parallel()
	unnamed := map[string]bool{"main.compute": true, "main.allocate": true, "main.callSystem": true, "main.callC": true}
	eventually(t, func() error {
		for function := range plantHitches(t, "-ticks 150 -every 20").named {
			delete(unnamed, function)
		}
		return unless(len(unnamed) == 0, "never named: %v", unnamed)
	})
}

// BenchmarkPlantedHitches plants three hitches a second. With -v it shows what a CPU profile
// makes of the same run. Run it with -benchtime=1x.
func BenchmarkPlantedHitches(b *testing.B) {
	profile := filepath.Join(b.TempDir(), "cpu.pprof")
	for _, flags := range []string{
		"-goroutines 100 -sample=false", "-goroutines 100", "-goroutines 100 -profile " + profile, "-goroutines 10000 -sample=false", "-goroutines 10000",
	} {
		b.Run(strings.TrimSuffix(flags, " "+profile), func(b *testing.B) {
			v := plantHitches(b, "-ticks 2001 -every 20 "+flags)
			for unit, value := range map[string]float64{
				"ns/op": 0, "right": float64(v.right), "wrong": float64(v.wrong), "left-out": float64(v.leftOut), "CPU-%": v.CPU, "growth-ms": v.Growth.Seconds() * 1000,
			} {
				b.ReportMetric(value, unit)
			}
			if strings.HasSuffix(flags, profile) {
				b.Log(output(b, "", "go", "tool", "pprof", "-top", "-cum", "-show", "^main", profile))
			}
		})
	}
}

// BenchmarkCalmSampling is a game with no hitch. Run it with -benchtime=1x.
func BenchmarkCalmSampling(b *testing.B) {
	for _, flags := range []string{"-sample=false", "-sample"} {
		b.Run(flags, func(b *testing.B) {
			v := plantHitches(b, "-ticks 1200 -goroutines 100 "+flags)
			for unit, value := range map[string]float64{"ns/op": 0, "CPU-%": v.CPU, "p99-µs": v.P99.Seconds() * 1e6, "allocations": float64(v.Allocations)} {
				b.ReportMetric(value, unit)
			}
		})
	}
}
