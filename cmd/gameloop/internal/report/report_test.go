package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gameloop-go/gameloop/cmd/gameloop/internal/capture"
	"github.com/gameloop-go/gameloop/internal/shared"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func reportOn(name, text, process string) *Report {
	return must(New(name, must(capture.Read(strings.NewReader(text))), process))
}

func near(t *testing.T, what string, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) <= 0.000101) {
		t.Errorf("%s = %.5f, want %.4f", what, got, want)
	}
}

func TestRealCaptures(t *testing.T) {
	folder := shared.Path(t, "captures")
	rows := strings.Split(strings.TrimSpace(string(must(os.ReadFile(filepath.Join(folder, "expected.tsv"))))), "\n")
	for _, row := range rows[1:] {
		cells := strings.Split(row, "\t")
		t.Run(cells[0]+"/"+cells[1], func(t *testing.T) {
			r := reportOn(cells[0], string(must(os.ReadFile(filepath.Join(folder, cells[0])))), strings.TrimPrefix(cells[1], "-"))
			for i, got := range []float64{float64(r.Frames), r.TotalMs, r.AvgFPS, r.MedianMs, r.P99Ms, r.MaxMs} {
				near(t, strings.Split(rows[0], "\t")[3+i], got, must(strconv.ParseFloat(cells[3+i], 64)))
			}
			if r.Sampled != strings.Contains(cells[0], "sampled") {
				t.Errorf("Sampled is %v", r.Sampled)
			}
		})
	}
}

func TestFiguresFollowTheirDefinitions(t *testing.T) {
	r := reportOn("", strings.Repeat("10\n", 198)+"20\n"+strings.Repeat("10\n", 50)+"100\n", "")
	near(t, "AvgFPS", r.AvgFPS, 250/2.6)
	near(t, "percentile low", r.Low1.Percentile, 100)
	near(t, "average low", r.Low1.Average, 1000/(130.0/3))
	near(t, "integral low", r.Low1.Integral, 10)
	near(t, "0.1% percentile low", r.Low01.Percentile, 1000/(20+80*0.751))
	near(t, "stutter", r.StutterPercent, 100*100/2600.0)
	if got := fmt.Sprintf("%d %.4v %v, %d %.4v", r.Hitches[0].Frame, r.Hitches[0].Seconds, r.Hitches[0].Ms, r.Hitches[1].Frame, r.Hitches[1].Seconds); got != "249 2.5 100, 198 1.98" {
		t.Errorf("hitches: %s", got)
	}
}

func TestFiguresMatchTheToolsThatDefineThem(t *testing.T) {
	near(t, "FrameView's low", reportOn("", strings.Repeat("10\n", 197)+"20\n30\n40\n", "").Low1.Average, 1000.0/30)
	near(t, "CapFrameX's stutter", reportOn("", strings.Repeat(strings.Repeat("16.667\n", 9)+"50.5\n", 100), "").StutterPercent, 100*50.5/(9*16.667+50.5))
}

func TestIdleAndGeneratedFramesAreReportedApart(t *testing.T) {
	text := "GameloopFormat,Last,RowsLost,MsDropped,MsInTicks,MsInDraw,MsInWait,MsLate,MsGCCPU,TimeInSeconds,MsBetweenPresents,State\n"
	for _, row := range []string{"0.01,10,playing", "0.11,100,paused", "0.21,100,paused", "0.22,10,playing", "1.22,1000,background"} {
		text += "2,1,0,0,0,0,0,0,0," + row + "\n"
	}
	menus := reportOn("", text, "")
	generated := reportOn("", "Application,FrameType,MsBetweenPresents\n"+strings.Repeat("a,AMD AFMF,20\na,Application,20\n", 50), "")
	if menus.Frames != 2 || menus.P99Ms != 10 || generated.Frames != 50 || generated.TotalMs != 1000 {
		t.Errorf("got %+v and %+v", menus, generated)
	}
	for _, write := range []func(io.Writer, []*Report) error{WriteText, WriteHTML} {
		if out := render(write, menus, generated); !strings.Contains(out, "3 frames in 1.20 s were paused") || !strings.Contains(out, "50 frames were generated") {
			t.Errorf("they are not mentioned in:\n%.2000s", out)
		}
	}
}

func TestTheTimeAxisHasEnoughLabels(t *testing.T) {
	for _, frames := range []int{3, 70, 1234, 99_000} {
		r := reportOn("", strings.Repeat("16\n", frames), "")
		axis := timeline(r, colorOf(0), mostColumns, scaleOf([]*Report{r})).X
		if n := len(axis.Tick.Marker.Ticks(axis.Min, axis.Max)); n < 8 || n > 21 {
			t.Errorf("%d frames get %d labels", frames, n)
		}
	}
}

func TestOneStallHidesNoHitchAfterIt(t *testing.T) {
	calm := strings.Repeat("16\n", 100)
	if r := reportOn("", calm+"5000\n16\n16\n50\n"+calm, ""); r.HitchCount != 2 {
		t.Errorf("hitches: %v", r.Hitches)
	}
}

// recordingOf has frames of 16 ms, and between them one for each of hitches:
// its length, then ticks, drawing, waiting, lateness, collection and the phase.
func recordingOf(phase string, hitches ...string) string {
	calm := strings.Repeat("1,1,0,0,1,16,2,4,10,0,0,1\n", 50)
	text := "GameloopFormat,Last,RowsLost,MsDropped,TimeInSeconds,MsBetweenPresents,MsInTicks,MsInDraw,MsInWait,MsLate,MsGCCPU,Phase:" + phase + "\n" + calm
	for _, hitch := range hitches {
		text += "1,1,0,0,1," + hitch + "\n" + calm
	}
	return text
}

func TestHitchesAreBlamedOnTheirCause(t *testing.T) {
	for hitch, want := range map[string]string{
		"60,56,4,0,0,0,1": "ticks", "60,56,4,0,0,0,50": "phase ai", "60,2,58,0,44,0,1": "drawing", "60,2,4,54,44,0,1": "late wake-up",
		"60,2,58,0,0,40,1": "garbage collection", "60,56,4,0,0,40,50": "garbage collection during phase ai",
		"60,2,58,0,0,1,1": "drawing", "60,2,4,54,0,0,1": "waiting",
	} {
		if r := reportOn("", recordingOf("ai", hitch), ""); len(r.Hitches) != 1 || r.Hitches[0].Blame() != want {
			t.Errorf("%s: got %+v, want %s", hitch, r.Hitches, want)
		}
	}
}

func render(write func(io.Writer, []*Report) error, reports ...*Report) string {
	var out bytes.Buffer
	if err := write(&out, reports); err != nil {
		panic(err)
	}
	return out.String()
}

func wholeTrace(out io.Writer, reports []*Report) error {
	return WriteTrace(out, reports, func(*Report) capture.Span { return capture.Span{To: math.Inf(1)} })
}

func TestNamesStayText(t *testing.T) {
	const name = "</title><script>\x1b[2J\u202e\\"
	reports := []*Report{
		reportOn(name+"\n", recordingOf(name, "60,56,4,0,0,0,50"), ""),
		reportOn(name, "Application,MsBetweenPresents\n"+name+",16\n"+name+"2,16\nx,"+name+"\n", ""),
	}
	page, text := render(WriteHTML, reports...), render(WriteText, reports...)
	if strings.Contains(page, "<script") || strings.ContainsAny(page+text, "\x1b\u202e") || !strings.Contains(page, "&lt;script&gt;") {
		t.Errorf("a name got through:\n%s", text)
	}
	if trace := render(wholeTrace, reports...); !json.Valid([]byte(trace)) {
		t.Errorf("the trace is not JSON:\n%s", trace)
	}
}

func TestTraceNestsPartsInTheirFrames(t *testing.T) {
	var trace struct {
		TraceEvents []struct {
			Ph, Name string
			Tid      int
			TS, Dur  float64
		}
	}
	header, _, _ := strings.Cut(recordingOf("ai"), "\n")
	text := header + "\n1,1,0,0,0.016,16,2,4,10,0,0,1\n"
	if err := json.Unmarshal([]byte(render(wholeTrace, reportOn("", text, ""))), &trace); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, e := range trace.TraceEvents {
		if e.Ph == "X" {
			got = append(got, fmt.Sprintf("%d %s %v+%v", e.Tid, e.Name, e.TS, e.Dur))
		}
	}
	if want := "1 frame 0+16000, 2 ticks 0+2000, 2 drawing 2000+4000, 2 waiting 6000+10000, 3 ai 0+1000"; strings.Join(got, ", ") != want {
		t.Errorf("got %q", got)
	}
}

func TestPageIsSmallAndHidesNoSpike(t *testing.T) {
	r := reportOn("", strings.Repeat(strings.Repeat("10\n", 9999)+"13\n", 20), "")
	line, _ := r.reduce(pageColumns / MostOnPage)
	spikes := 0
	for _, point := range line {
		spikes += int(point.Y-10) / 3
	}
	if spikes != 20 {
		t.Errorf("%d of 20 spikes are drawn", spikes)
	}

	stuttering := reportOn("", strings.Repeat("10\n11\n90\n", 30_000), "")
	for _, files := range []int{1, 4, MostOnPage} {
		var reports []*Report
		for range files {
			reports = append(reports, stuttering)
		}
		if size := len(render(WriteHTML, reports...)); size > 2_000_000 {
			t.Errorf("a page of %d files takes %d bytes", files, size)
		}
	}
}

func TestThresholds(t *testing.T) {
	reports := []*Report{reportOn("run", strings.Repeat("10\n", 99)+"110\n", "")}
	duration, number := func(d time.Duration) *time.Duration { return &d }, func(x float64) *float64 { return &x }
	met := Thresholds{duration(12 * time.Millisecond), duration(110 * time.Millisecond), number(90), number(9), number(10)}
	if err := errors.Join(met.Check(reports), Thresholds{}.Check(reports)); err != nil {
		t.Error(err)
	}
	for _, broken := range []Thresholds{
		{MaxP99: duration(10 * time.Millisecond)}, {MaxFrame: duration(0)}, {MinFPS: number(91)}, {MinLow: number(17)}, {MaxStutter: number(0)},
	} {
		if err := broken.Check(reports); !errors.Is(err, ErrThreshold) {
			t.Errorf("%+v gave %v", broken, err)
		}
	}
}

// FuzzReport checks that whatever can be read can also be shown.
func FuzzReport(f *testing.F) {
	for _, text := range []string{
		"16\n", "0\n0\n1e-9\n5\n", "86400000\n0.001\n", recordingOf("ai", "60,2,58,0,0,40,1"), "fps,frametime,elapsed\n1,1000,5\n1,1000,1e30\n",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		c, err := capture.Read(strings.NewReader(text))
		if err != nil {
			return
		}
		r, err := New("", c, "")
		if err != nil {
			return
		}
		must(json.Marshal(r))
		render(WriteText, r)
		if page := render(WriteHTML, r); !json.Valid([]byte(render(wholeTrace, r))) || strings.Contains(page, `d="MNaN`) {
			t.Error("the trace or the page is broken")
		}
	})
}

// BenchmarkMillionRows reads PresentMon 2's usual columns, and works out the figures.
func BenchmarkMillionRows(b *testing.B) {
	file := bytes.NewBufferString("Application,ProcessID,SwapChainAddress" + strings.Repeat(",X", 8) + ",MsBetweenPresents" + strings.Repeat(",Y", 20) + "\n")
	for i := range 1_000_000 {
		fmt.Fprintf(file, "game.exe,4242,0x19D7EF5E390,DXGI,1,0,0,Hardware: Legacy Flip,Application,%d,NA,%.14f%s\n",
			i, 16+math.Sin(float64(i)), strings.Repeat(",12.3456", 20))
	}
	b.SetBytes(int64(file.Len()))
	b.ReportAllocs()
	for b.Loop() {
		must(New("", must(capture.Read(bytes.NewReader(file.Bytes()))), ""))
	}
}
