// Package report is "gameloop report": the figures of a capture, as text, JSON,
// a page or a trace.
package report

import (
	"errors"
	"math"
	"slices"

	"github.com/gameloop-go/gameloop/cmd/gameloop/internal/capture"
	"github.com/gameloop-go/gameloop/cmd/gameloop/internal/quantile"
)

// A Report is the figures of one stream of one file. Its JSON is a promise.
type Report struct {
	File    string `json:"file"`
	Format  string `json:"format"`
	Process string `json:"process"`
	Stream  string `json:"stream"`
	Sampled bool   `json:"sampled"` // Frames counts samples

	Frames  int     `json:"frames"`
	TotalMs float64 `json:"total_ms"`
	AvgFPS  float64 `json:"avg_fps"`
	MinFPS  float64 `json:"min_fps"`
	MaxFPS  float64 `json:"max_fps"`

	MinMs    float64 `json:"min_ms"`
	MedianMs float64 `json:"median_ms"`
	P90Ms    float64 `json:"p90_ms"`
	P95Ms    float64 `json:"p95_ms"`
	P99Ms    float64 `json:"p99_ms"`
	P999Ms   float64 `json:"p999_ms"`
	MaxMs    float64 `json:"max_ms"`

	Low1           Lows    `json:"low_1_fps"`
	Low01          Lows    `json:"low_0_1_fps"`
	StutterPercent float64 `json:"stutter_percent"`

	HitchCount     int            `json:"hitch_count"`
	Hitches        []Hitch        `json:"hitches"`        // the worst, worst first
	Functions      []Function     `json:"functions"`      // of our own recordings, the costliest first
	HitchSampling  string         `json:"hitch_sampling"` // on, off or unsupported
	SamplesLeftOut int            `json:"samples_left_out"`
	Marks          []capture.Mark `json:"marks"`
	Parts          []Part         `json:"parts"`
	DroppedMs      float64        `json:"dropped_ms"`
	IdleFrames     int            `json:"idle_frames"` // paused or in the background; in no other figure
	IdleMs         float64        `json:"idle_ms"`
	OnDemandIdleMs float64        `json:"on_demand_idle_ms"` // with no frame asked for; in no other figure
	Generated      int            `json:"generated_frames"`  // by a driver; likewise
	DisplayedFPS   float64        `json:"displayed_fps"`     // with those
	OtherStreams   []OtherStream  `json:"other_streams"`
	UnusedRows     int            `json:"unused_rows"`
	Warnings       []string       `json:"warnings"`

	stream  *capture.Stream
	sorted  []float64
	hitches []int32 // every one, by index

	functions    map[string]Function
	usualPresent float64
}

// Lows are the three things that tools mean by a "1% low".
type Lows struct {
	Percentile float64 `json:"percentile"`       // 1000 / that percentile of the frame time
	Average    float64 `json:"average_of_worst"` // 1000 / the mean of the slowest frames
	Integral   float64 `json:"integral"`         // 1000 / the frame at which the slowest fill that share of the time
}

// An OtherStream is in the file but not in the report.
type OtherStream struct {
	Process string `json:"process"`
	Stream  string `json:"stream"`
	Frames  int    `json:"frames"`
}

// New reports on one stream of c, chosen as by [capture.Capture.Select].
func New(file string, c *capture.Capture, process string) (*Report, error) {
	stream, err := c.Select(process)
	if err != nil {
		return nil, err
	}
	sorted := slices.Clone(stream.Lengths)
	slices.Sort(sorted)
	total := sum(sorted)
	if total < shortestFrame {
		return nil, errors.New("every frame time is zero")
	}
	firstPositive, _ := slices.BinarySearch(sorted, min(shortestFrame, sorted[len(sorted)-1]))
	r := &Report{
		File: file, Format: c.Format, Process: stream.Process, Stream: stream.Name(), Sampled: c.Sampled,
		Frames: len(sorted), TotalMs: total, AvgFPS: fps(total / float64(len(sorted))),
		MinMs: sorted[0], MaxMs: sorted[len(sorted)-1], MedianMs: quantile.Of(sorted, 0.5),
		P90Ms: quantile.Of(sorted, 0.9), P95Ms: quantile.Of(sorted, 0.95), P99Ms: quantile.Of(sorted, 0.99), P999Ms: quantile.Of(sorted, 0.999),
		Low1: lows(sorted, total, 100), Low01: lows(sorted, total, 1000),
		Hitches: []Hitch{}, Parts: []Part{}, OtherStreams: []OtherStream{},
		Generated: stream.Generated, UnusedRows: c.Unused, Warnings: append([]string{}, slices.Concat(c.Warnings, stream.Warnings)...),
		Functions: []Function{}, Marks: []capture.Mark{}, HitchSampling: "off", functions: map[string]Function{},
		DisplayedFPS: fps(total / float64(len(sorted)+stream.Generated)),
		stream:       stream, sorted: sorted,
	}
	r.MinFPS, r.MaxFPS = fps(r.MaxMs), max(fps(sorted[firstPositive]), r.AvgFPS)
	r.StutterPercent = r.stutterPercent()
	r.describeParts()
	r.findHitches()
	for _, other := range c.Streams {
		if other != stream {
			r.OtherStreams = append(r.OtherStreams, OtherStream{other.Process, other.Name(), len(other.Lengths)})
		}
	}
	return r, nil
}

// shortestFrame is a nanosecond, in milliseconds. Anything less counts as zero.
const shortestFrame = 1e-6

// fps is zero rather than infinite, which JSON cannot hold.
func fps(milliseconds float64) float64 {
	if milliseconds < shortestFrame {
		return 0
	}
	return 1000 / milliseconds
}

func sum[T float32 | float64](values []T) (total float64) {
	for _, value := range values {
		total += float64(value)
	}
	return total
}

// lows describes the slowest one in so many.
func lows(sorted []float64, total float64, oneIn int) Lows {
	worst := sorted[len(sorted)-len(sorted)/oneIn-1:] // as FrameView counts them
	last := len(sorted) - 1
	for filled := sorted[last]; last > 0 && filled < total/float64(oneIn); filled += sorted[last] {
		last--
	}
	return Lows{
		Percentile: fps(quantile.Of(sorted, 1-1/float64(oneIn))),
		Average:    fps(sum(worst) / float64(len(worst))),
		Integral:   fps(sorted[last]),
	}
}

// rows is what the file's rows are.
func (r *Report) rows() string {
	if r.Sampled {
		return "samples"
	}
	return "frames"
}

// eachFrame calls f with each frame's index, and when it began in seconds.
func (r *Report) eachFrame(f func(i int, start float64)) {
	var start float64
	for i, length := range r.stream.Lengths {
		if r.stream.Ends != nil {
			start = math.Max(r.stream.Ends[i]-length/1000, 0)
		}
		f(i, start)
		start += length / 1000
	}
}
