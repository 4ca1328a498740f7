package capture

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

const (
	// RecordingFormat is the Format of a file from package record.
	RecordingFormat = "gameloop recording"

	versionColumn = "gameloopformat"
	newestVersion = 1
	mostPhases    = 16
)

// Detail says where each frame's time went, in milliseconds.
type Detail struct {
	Ticks, Draw, Wait, Late, GC, Dropped []float32
	Phases                               []Phase
}

// A Phase is a part of the frame that the game named.
type Phase struct {
	Name  string
	Times []float32
}

type recording struct {
	capture *Capture
	stream  *Stream

	// Columns.
	process, id, version, length, end, lost, last int
	details                                       []int
	series                                        []*[]float32

	values   []float32
	rowsLost float64
	finished bool
}

func (c *Capture) recording(h header) (*format, error) {
	var missing []string
	need := func(name string) int {
		column := h.find(strings.ToLower(name))
		if column < 0 {
			missing = append(missing, name)
		}
		return column
	}
	d := new(Detail)
	rec := &recording{
		capture: c, stream: c.newStream(), process: h.find("application"), id: h.find("processid"), version: h.find(versionColumn),
		length: need("MsBetweenPresents"), end: need("TimeInSeconds"), lost: need("RowsLost"), last: need("Last"),
		details: []int{need("MsInTicks"), need("MsInDraw"), need("MsInWait"), need("MsLate"), need("MsGCCPU"), need("MsDropped")},
		series:  []*[]float32{&d.Ticks, &d.Draw, &d.Wait, &d.Late, &d.GC, &d.Dropped},
	}
	if missing != nil {
		return nil, fmt.Errorf("this recording lacks the columns %s; it was edited, or needs a newer gameloop", strings.Join(missing, ", "))
	}
	for column, key := range h.keys {
		if strings.HasPrefix(key, "phase:") {
			_, name, _ := strings.Cut(h.names[column], ":")
			d.Phases, rec.details = append(d.Phases, Phase{Name: name}), append(rec.details, column)
		}
	}
	if len(d.Phases) > mostPhases {
		return nil, fmt.Errorf("there are more than %d phases, which is the limit", mostPhases)
	}
	for i := range d.Phases {
		rec.series = append(rec.series, &d.Phases[i].Times)
	}
	rec.stream.Detail = d
	columns := slices.Concat(rec.details, []int{rec.process, rec.id, rec.version, rec.length, rec.end, rec.lost, rec.last})
	return &format{name: RecordingFormat, columns: columns, read: rec.read, finish: rec.finish}, nil
}

func (rec *recording) read(r *row) error {
	var failure error
	keep := func(value float64, err error) float64 {
		if failure == nil {
			failure = err
		}
		return value
	}
	version := keep(r.number(rec.version))
	if failure == nil && version != newestVersion {
		return fatalError{fmt.Errorf("the recording has format version %g, and this gameloop reads only %d; install a newer one", version, newestVersion)}
	}
	length, end := keep(r.number(rec.length)), keep(r.number(rec.end))
	lost, last := keep(r.whole(rec.lost)), keep(r.number(rec.last))
	rec.values = rec.values[:0]
	for _, column := range rec.details {
		rec.values = append(rec.values, float32(min(max(keep(r.number(column)), 0), longestFrame)))
	}
	if failure == nil && (end < 0 || end > math.MaxInt32) {
		failure = errors.New("TimeInSeconds is out of range")
	}
	if failure == nil {
		failure = rec.capture.add(rec.stream, length)
	}
	if failure != nil {
		return failure
	}

	s := rec.stream
	if s.Ends = append(s.Ends, end); len(s.Ends) == 1 {
		s.Process, s.ProcessID = nameOf(r.cell(rec.process)), nameOf(r.cell(rec.id))
	}
	for i, series := range rec.series {
		*series = append(*series, rec.values[i])
	}
	rec.rowsLost, rec.finished = max(rec.rowsLost, lost), rec.finished || last == 1
	return nil
}

func (rec *recording) finish() {
	if !rec.finished {
		rec.capture.warn("the recording was cut short: the game crashed, is still running, or did not close it")
	}
	if rec.rowsLost > 0 {
		rec.capture.warn("the recorder left out %.0f frames because writing fell behind", rec.rowsLost)
	}
}
