package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gameloop-go/gameloop/cmd/gameloop/internal/capture"
	"github.com/gameloop-go/gameloop/cmd/gameloop/internal/plain"
	"github.com/gameloop-go/gameloop/cmd/gameloop/internal/report"
)

// tracedFrames make about 20 MB, which a viewer opens in seconds.
const tracedFrames = 40_000

type reportCommand struct {
	Files     []string       `arg:"" name:"file" help:"A gameloop recording; a PresentMon, OCAT, FrameView, CapFrameX, MangoHud or Fraps log; or a column of milliseconds. - is standard input."`
	Process   string         `placeholder:"NAME" help:"Report on this process, by name or id. The default is the busiest that is not the compositor."`
	JSON      bool           `help:"Print JSON: an array with an object for each file."`
	HTML      string         `placeholder:"FILE" help:"Write a self-contained page of charts, for up to 16 files."`
	Trace     string         `placeholder:"FILE" help:"Write a Chrome trace, for Perfetto. Of a long run it has the 40,000 frames around the longest."`
	TraceFrom *time.Duration `placeholder:"TIME" help:"Begin the trace at this time in the run, such as 5m."`
	TraceTo   *time.Duration `placeholder:"TIME" help:"End the trace at this time."`
	Pprof     string         `placeholder:"FILE" help:"Write the stacks of the hitches as a profile, for go tool pprof."`

	MaxP99     *time.Duration `name:"max-p99" group:"Thresholds, which set exit status 3:" placeholder:"TIME" help:"Longest 99th percentile frame time, such as 20ms."`
	MaxFrame   *time.Duration `group:"Thresholds, which set exit status 3:" placeholder:"TIME" help:"Longest single frame."`
	MinFPS     *float64       `group:"Thresholds, which set exit status 3:" placeholder:"FPS" help:"Lowest average."`
	MinLow     *float64       `group:"Thresholds, which set exit status 3:" placeholder:"FPS" help:"Lowest 1% low, by average of the worst frames."`
	MaxStutter *float64       `group:"Thresholds, which set exit status 3:" placeholder:"PERCENT" help:"Largest share of the time in stutters."`
}

func (f *reportCommand) Validate() error {
	if i := slices.Index(f.Files, standardInput); i >= 0 && slices.Contains(f.Files[i+1:], standardInput) {
		return errors.New("standard input can be read only once")
	}
	if f.HTML != "" && len(f.Files) > report.MostOnPage {
		return fmt.Errorf("--html shows at most %d files, not %d", report.MostOnPage, len(f.Files))
	}
	if sameOutput(f.HTML, f.Trace) || sameOutput(f.HTML, f.Pprof) || sameOutput(f.Trace, f.Pprof) {
		return errors.New("two of --html, --trace and --pprof name the same file")
	}
	if (f.TraceFrom != nil || f.TraceTo != nil) && f.Trace == "" {
		return errors.New("--trace-from and --trace-to need --trace")
	}
	if f.TraceFrom != nil && f.TraceTo != nil && *f.TraceTo <= *f.TraceFrom {
		return errors.New("--trace-to must be later than --trace-from")
	}
	if f.MaxStutter != nil && *f.MaxStutter > 100 {
		return fmt.Errorf("--max-stutter is a percentage, so at most 100, not %v", *f.MaxStutter)
	}
	for _, err := range []error{
		checkThreshold("--max-p99", f.MaxP99), checkThreshold("--max-frame", f.MaxFrame),
		checkThreshold("--min-fps", f.MinFPS), checkThreshold("--min-low", f.MinLow), checkThreshold("--max-stutter", f.MaxStutter),
		checkOutput("--html", f.HTML, report.IsPage), checkOutput("--trace", f.Trace, report.IsTrace), checkOutput("--pprof", f.Pprof, report.IsProfile),
		checkThreshold("--trace-from", f.TraceFrom), checkThreshold("--trace-to", f.TraceTo),
	} {
		if err != nil {
			return err
		}
	}
	return nil
}

func checkThreshold[T time.Duration | float64](flag string, value *T) error {
	if value != nil && (*value < 0 || math.IsNaN(float64(*value)) || math.IsInf(float64(*value), 0)) {
		return fmt.Errorf("%s must be finite and not negative, not %v", flag, *value)
	}
	return nil
}

func (f *reportCommand) Run(ctx context.Context, c console) error {
	if err := f.checkOverwrites(c); err != nil {
		return err
	}
	var reports []*report.Report
	for _, path := range f.Files {
		captured, err := readCapture(ctx, path, c)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		r, err := report.New(path, captured, f.Process)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		reports = append(reports, r)
	}

	show := report.WriteText
	if f.JSON {
		show = writeJSON[[]*report.Report]
	}
	if err := show(c.out, reports); err != nil {
		return err
	}
	if err := writeOutput(ctx, f.HTML, func(out io.Writer) error { return report.WriteHTML(out, reports) }); err != nil {
		return err
	}
	spanOf := func(r *report.Report) capture.Span { return f.traceSpan(r, c) }
	if err := writeOutput(ctx, f.Trace, func(out io.Writer) error { return report.WriteTrace(out, reports, spanOf) }); err != nil {
		return err
	}
	if err := writeOutput(ctx, f.Pprof, func(out io.Writer) error { return report.WriteProfile(out, reports) }); err != nil {
		return err
	}
	return report.Thresholds{MaxP99: f.MaxP99, MaxFrame: f.MaxFrame, MinFPS: f.MinFPS, MinLow: f.MinLow, MaxStutter: f.MaxStutter}.Check(reports)
}

// traceSpan returns what the trace has of a report, and says so if frames are left out unasked.
func (f *reportCommand) traceSpan(r *report.Report, c console) capture.Span {
	span := capture.Span{To: math.Inf(1)}
	if f.TraceFrom != nil {
		span.From = f.TraceFrom.Seconds()
	}
	if f.TraceTo != nil {
		span.To = f.TraceTo.Seconds()
	}
	if f.TraceFrom != nil || f.TraceTo != nil {
		return span
	}
	span, whole := r.AroundWorst(max(tracedFrames/len(f.Files), 1))
	if !whole {
		_, _ = fmt.Fprintf(c.err, "The trace of %s is from %.0fs to %.0fs; choose another range with --trace-from and --trace-to.\n", plain.Text(r.File), span.From, span.To)
	}
	return span
}

// sameOutput is also true of files that do not exist yet.
func sameOutput(a, b string) bool {
	return a != "" && b != "" && filepath.Base(a) == filepath.Base(b) && sameFile(filepath.Dir(a), filepath.Dir(b)) || sameFile(a, b)
}

// checkOverwrites compares files, not names, so links and redirection are caught.
func (f *reportCommand) checkOverwrites(c console) error {
	for _, output := range []string{f.HTML, f.Trace, f.Pprof} {
		for _, input := range f.Files {
			if sameFile(input, output) || input == standardInput && isRedirected(c.in, output) {
				return fmt.Errorf("%s is an input, and will not be overwritten", output)
			}
		}
	}
	return nil
}

func sameFile(a, b string) bool {
	first, err1 := os.Stat(a)
	second, err2 := os.Stat(b)
	return err1 == nil && err2 == nil && os.SameFile(first, second)
}

func isRedirected(in io.Reader, path string) bool {
	file, ok := in.(*os.File)
	if !ok {
		return false
	}
	first, err1 := file.Stat()
	second, err2 := os.Stat(path)
	return err1 == nil && err2 == nil && os.SameFile(first, second)
}
