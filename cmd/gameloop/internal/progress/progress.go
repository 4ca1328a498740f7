// Package progress shows how far a long command has got.
package progress

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// plainEvery keeps a log readable and short commands silent.
const plainEvery = time.Second

// A Bar is drawn in place on a terminal, and elsewhere is a line now and then.
// It keeps no goroutine, so it cannot disturb a measurement. A nil Bar is silent.
type Bar struct {
	out     io.Writer
	total   int64
	drawn   *progressbar.ProgressBar
	printed time.Time
}

// New returns a bar for total units of work, or for an unknown amount if total
// is not positive.
func New(out io.Writer, total int64) *Bar {
	b := &Bar{out: out, total: total, printed: time.Now()}
	if file, ok := out.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		if total <= 0 {
			total = -1
		}
		b.drawn = progressbar.NewOptions64(total,
			progressbar.OptionSetWriter(out),
			progressbar.OptionSetWidth(24),
			progressbar.OptionSetPredictTime(false),
			progressbar.OptionSetElapsedTime(false),
			progressbar.OptionSetSpinnerChangeInterval(0),
			progressbar.OptionThrottle(100*time.Millisecond),
			progressbar.OptionClearOnFinish())
	}
	return b
}

// Set shows that done units are finished. Errors in writing are ignored, as
// progress is only a courtesy.
func (b *Bar) Set(done int64, label string) {
	switch {
	case b == nil:
	case b.drawn != nil:
		b.drawn.Describe(label)
		if b.total > 0 {
			done = min(done, b.total-1)
		}
		_ = b.drawn.Set64(done)
	case time.Since(b.printed) >= plainEvery:
		b.printed = time.Now()
		if b.total > 0 {
			label = fmt.Sprintf("%3d%% %s", min(done*100/b.total, 100), label)
		}
		_, _ = fmt.Fprintln(b.out, label)
	}
}

// Clear removes the bar from the terminal.
func (b *Bar) Clear() {
	if b != nil && b.drawn != nil {
		_ = b.drawn.Finish()
	}
}
