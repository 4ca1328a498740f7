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

	"github.com/gameloop-go/gameloop/cmd/gameloop/internal/report"
)

type reportCommand struct {
	Files   []string `arg:"" name:"file" help:"A gameloop recording; a PresentMon, OCAT, FrameView, CapFrameX, MangoHud or Fraps log; or a column of milliseconds. - is standard input."`
	Process string   `placeholder:"NAME" help:"Report on this process, by name or id. The default is the busiest that is not the compositor."`
	JSON    bool     `help:"Print JSON: an array with an object for each file."`
	HTML    string   `placeholder:"FILE" help:"Write a self-contained page of charts, for up to 16 files."`
	Trace   string   `placeholder:"FILE" help:"Write a Chrome trace, for Perfetto."`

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
	if f.HTML != "" && f.Trace != "" && filepath.Base(f.HTML) == filepath.Base(f.Trace) && sameFile(filepath.Dir(f.HTML), filepath.Dir(f.Trace)) ||
		sameFile(f.HTML, f.Trace) {
		return errors.New("--html and --trace name the same file")
	}
	if f.MaxStutter != nil && *f.MaxStutter > 100 {
		return fmt.Errorf("--max-stutter is a percentage, so at most 100, not %v", *f.MaxStutter)
	}
	for _, err := range []error{
		checkThreshold("--max-p99", f.MaxP99), checkThreshold("--max-frame", f.MaxFrame),
		checkThreshold("--min-fps", f.MinFPS), checkThreshold("--min-low", f.MinLow), checkThreshold("--max-stutter", f.MaxStutter),
		checkOutput("--html", f.HTML, report.IsPage), checkOutput("--trace", f.Trace, report.IsTrace),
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
	if err := writeOutput(f.HTML, func(out io.Writer) error { return report.WriteHTML(out, reports) }); err != nil {
		return err
	}
	if err := writeOutput(f.Trace, func(out io.Writer) error { return report.WriteTrace(out, reports) }); err != nil {
		return err
	}
	return report.Thresholds{MaxP99: f.MaxP99, MaxFrame: f.MaxFrame, MinFPS: f.MinFPS, MinLow: f.MinLow, MaxStutter: f.MaxStutter}.Check(reports)
}

// checkOverwrites compares files, not names, so links and redirection are caught.
func (f *reportCommand) checkOverwrites(c console) error {
	for _, output := range []string{f.HTML, f.Trace} {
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
