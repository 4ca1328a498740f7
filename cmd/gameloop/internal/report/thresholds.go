package report

import (
	"errors"
	"fmt"
	"strings"
	"time"
)

// ErrThreshold marks a report that is worse than was allowed.
var ErrThreshold = errors.New("threshold exceeded")

// Thresholds are the limits for a game's own CI. Those that are nil are off.
type Thresholds struct {
	MaxP99, MaxFrame *time.Duration
	MinFPS, MinLow   *float64
	MaxStutter       *float64 // percent
}

// Check returns an [ErrThreshold] that names every limit broken.
func (t Thresholds) Check(reports []*Report) error {
	var broken []string
	for _, r := range reports {
		note := func(format string, got, limit float64) {
			broken = append(broken, r.File+": "+fmt.Sprintf(format, got, limit))
		}
		if limit, on := milliseconds(t.MaxP99); on && r.P99Ms > limit {
			note("p99 is %.3f ms, over %g", r.P99Ms, limit)
		}
		if limit, on := milliseconds(t.MaxFrame); on && r.MaxMs > limit {
			note("the longest frame is %.3f ms, over %g", r.MaxMs, limit)
		}
		if doubt := t.doubt(r); doubt != "" {
			broken = append(broken, r.File+": "+doubt)
		}
		if t.MinFPS != nil && r.AvgFPS < *t.MinFPS {
			note("the average is %.3f FPS, under %g", r.AvgFPS, *t.MinFPS)
		}
		if t.MinLow != nil && r.Low1.Average < *t.MinLow {
			note("the 1%% low is %.3f FPS, under %g", r.Low1.Average, *t.MinLow)
		}
		if t.MaxStutter != nil && r.StutterPercent > *t.MaxStutter {
			note("stutter is %.3f%%, over %g", r.StutterPercent, *t.MaxStutter)
		}
	}
	if broken == nil {
		return nil
	}
	return fmt.Errorf("%w: %s", ErrThreshold, strings.Join(broken, "; "))
}

// doubt says why a log cannot vouch for its run, or is empty.
func (t Thresholds) doubt(r *Report) string {
	gaps := r.stream.Gaps
	limit, limited := milliseconds(t.MaxFrame)
	switch {
	case t != Thresholds{} && gaps.Mostly:
		return "most of the log is missing or unreadable, so no threshold can pass"
	case !limited || r.MaxMs > limit:
		return ""
	case r.Sampled:
		return fmt.Sprintf("the log holds samples, so it cannot show that no frame is over %g ms", limit)
	case gaps.Longest > limit:
		return fmt.Sprintf("a frame may be over %g ms: %s", limit, gaps.Reason)
	}
	return ""
}

func milliseconds(d *time.Duration) (float64, bool) {
	if d == nil {
		return 0, false
	}
	return float64(*d) / float64(time.Millisecond), true
}
