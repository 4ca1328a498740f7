package e2e

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"testing"
)

// BenchmarkMangoHud has an outside witness time the capped demo's frames. Run
// it with -benchtime=1x.
func BenchmarkMangoHud(b *testing.B) {
	for _, vsync := range []bool{true, false} {
		for _, fps := range []float64{30, 50} {
			// The name is part of a path in MangoHud's settings, where = has a meaning.
			b.Run(fmt.Sprintf("vsync-%v/cap-%v", vsync, fps), func(b *testing.B) {
				logs, program := b.TempDir(), build(b, "gameloop")
				w := newDesktop(b).open("demo: .* FPS", "MANGOHUD_CONFIG=autostart_log=2,log_duration=4,log_interval=0,output_folder="+logs,
					"mangohud", "--dlsym", program, "demo", "--duration", "7s", "--frame-rate", fmt.Sprint(fps))
				// A smaller window lets a software renderer keep up.
				w.desktop.run("xdotool", "windowsize", w.id, "480", "300")
				if !vsync {
					w.press("v")
				}
				w.finish()
				files, err := filepath.Glob(filepath.Join(logs, "*[0-9].csv"))
				must(b, err)
				var reports []struct {
					Median float64 `json:"median_ms"`
					P90    float64 `json:"p90_ms"`
				}
				must(b, json.Unmarshal([]byte(output(b, "", append([]string{program, "report", "--json"}, files...)...)), &reports))
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(reports[0].Median, "median-ms")
				b.ReportMetric(reports[0].P90, "p90-ms")
				b.ReportMetric(100*(reports[0].Median*fps/1000-1), "%-off")
			})
		}
	}
}
