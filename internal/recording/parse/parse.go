// Package parse reads the rows of a recording, in every released version of its format.
package parse

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gameloop-go/gameloop/internal/hitch"
	"github.com/gameloop-go/gameloop/internal/recording"
	"github.com/gameloop-go/gameloop/internal/table"
)

// A Frame is a row that was read. Its times are in milliseconds.
type Frame struct {
	Application, ProcessID string
	State                  string

	// Unfinished says that the recorder was closed in this frame, so that only its work is known.
	Unfinished bool

	Length float64
	End    float64 // in seconds since recording began

	Ticks, Draw, Wait, Present, Planned, Late, GC, Dropped float32
	Phases                                                 []float32

	Idle float32 // after the frame, on demand

	FirstTick int64 // -1 before version 3
	Marks     []string
	Sampling  string
	hitch.Findings
}

// A Parser reads the rows of one recording.
type Parser struct {
	Phases []string // as the header names them

	tally *table.Tally
	frame Frame

	// Where each column is.
	application, process, version, index, length, end, lost, state, last int
	firstTick, marks, sampling, samples, leftOut                         int
	parts                                                                []part

	coverage coverage
	badNotes int
}

// A part is a column of milliseconds, and the field of the frame that it fills.
type part struct {
	column int
	value  *float32
}

// Heads reports whether h is the header of a recording.
func Heads(h table.Header) bool { return h.Find(strings.ToLower(recording.VersionColumn)) >= 0 }

// New returns a parser of the rows under h, which counts frames in tally.
func New(h table.Header, tally *table.Tally) (*Parser, error) {
	var missing []string
	find := func(name string) int { return h.Find(strings.ToLower(name)) }
	need := func(name string) int {
		if find(name) < 0 {
			missing = append(missing, name)
		}
		return find(name)
	}
	p := &Parser{
		tally: tally, application: find(recording.ApplicationColumn), process: find(recording.ProcessColumn),
		version: find(recording.VersionColumn), index: find(recording.IndexColumn), state: find(recording.StateColumn),
		length: need(recording.LengthColumn), end: need(recording.EndColumn), lost: need(recording.LostColumn), last: need(recording.LastColumn),
		firstTick: find(recording.FirstTickColumn), marks: find(recording.MarksColumn), sampling: find(recording.SamplingColumn),
		samples: find(recording.SamplesColumn), leftOut: find(recording.LeftOutColumn),
	}
	f := &p.frame
	p.parts = slices.DeleteFunc([]part{
		{need(recording.TicksColumn), &f.Ticks}, {need(recording.DrawColumn), &f.Draw}, {need(recording.WaitColumn), &f.Wait},
		{need(recording.LateColumn), &f.Late}, {need(recording.GCColumn), &f.GC}, {need(recording.DroppedColumn), &f.Dropped},
		{find(recording.PresentColumn), &f.Present}, {find(recording.PlannedColumn), &f.Planned}, {find(recording.IdleColumn), &f.Idle},
	}, func(p part) bool { return p.column < 0 })
	if missing != nil {
		return nil, fmt.Errorf("this recording lacks the columns %s; it was edited, or needs a newer gameloop", strings.Join(missing, ", "))
	}
	f.Phases = make([]float32, recording.MostPhases)
	for column, key := range h.Keys {
		if !strings.HasPrefix(key, strings.ToLower(recording.PhasePrefix)) {
			continue
		}
		if len(p.Phases) == recording.MostPhases {
			return nil, fmt.Errorf("there are more than %d phases, which is the limit", recording.MostPhases)
		}
		_, name, _ := strings.Cut(h.Names[column], ":")
		p.parts = append(p.parts, part{column, &f.Phases[len(p.Phases)]})
		p.Phases = append(p.Phases, name)
	}
	f.Phases = f.Phases[:len(p.Phases)]
	return p, nil
}

// Format returns a table format that calls use with each frame, which is valid
// only during the call.
func (p *Parser) Format(use func(*Frame)) *table.Format {
	numbers := []int{p.version, p.length, p.end, p.last}
	for _, part := range p.parts {
		numbers = append(numbers, part.column)
	}
	return &table.Format{
		Name: recording.Name, Numbers: numbers, Others: []int{p.application, p.process, p.lost, p.state}, NamesFirst: true,
		Read: func(r *table.Row) error {
			err := p.parse(r)
			if err == nil {
				use(&p.frame)
			}
			return err
		},
	}
}

func (p *Parser) parse(r *table.Row) error {
	var failure error
	keep := func(value float64, err error) float64 {
		failure = cmp.Or(failure, err)
		return value
	}
	version := keep(r.Number(p.version))
	if failure == nil && version != 1 && version != 2 && version != 3 && version != recording.Version {
		return table.Fatal(fmt.Errorf("the recording has format version %g, and this gameloop reads up to %d; install a newer one", version, recording.Version))
	}
	f := &p.frame
	f.Application, f.ProcessID = r.Cell(p.application), r.Cell(p.process)
	f.Length, f.End = keep(r.Number(p.length)), keep(r.Number(p.end))
	lost, last := keep(r.Whole(p.lost)), keep(r.Number(p.last)) == 1
	for _, part := range p.parts {
		*part.value = float32(min(max(keep(r.Number(part.column)), 0), table.LongestFrame))
	}
	if failure != nil {
		return failure
	}
	if f.State = strings.ToLower(r.Cell(p.state)); version == 1 {
		f.State = recording.Playing
	}
	if states := []string{recording.Playing, recording.Paused, recording.Held, recording.Background}; !slices.Contains(states, f.State) {
		return fmt.Errorf("its %s is %.20q, not one of %s", recording.StateColumn, f.State, strings.Join(states, ", "))
	}
	if f.End < 0 || f.End > math.MaxInt32 {
		return errors.New(recording.EndColumn + " is out of range")
	}
	if err := p.tally.Admit(f.Length); err != nil {
		return err
	}
	f.Unfinished = last && version >= 3
	p.parseNotes(r)
	p.coverage.add(f, count(r, p.index), int64(lost), last)
	return nil
}

// count is -1 for a cell that has none.
func count(r *table.Row, column int) int64 {
	if r.Cell(column) == "" {
		return -1
	}
	n, err := r.Whole(column)
	if err != nil || n < 0 || n > 1<<62 {
		return -1
	}
	return int64(n)
}

// parseNotes reads what a frame still counts without.
func (p *Parser) parseNotes(r *table.Row) {
	f := &p.frame
	f.FirstTick, f.Sampling, f.LeftOut = count(r, p.firstTick), strings.ToLower(r.Cell(p.sampling)), int(min(max(count(r, p.leftOut), 0), 1000))
	var badMarks, badSamples bool
	f.Marks, badMarks = jsonCell[string](r.Cell(p.marks))
	if f.Samples, badSamples = jsonCell[hitch.Sample](r.Cell(p.samples)); badMarks || badSamples {
		p.badNotes++
	}
}

func jsonCell[T string | hitch.Sample](cell string) (_ []T, bad bool) {
	if cell == "" {
		return nil, false
	}
	var values []T
	if json.Unmarshal([]byte(cell), &values) != nil {
		return nil, true
	}
	return values, false
}

// Conclude says what is missing from the rows that were read.
func (p *Parser) Conclude() (warnings []string, gaps table.Gaps) {
	warnings, gaps = p.coverage.conclude()
	if p.badNotes > 0 {
		warnings = append(warnings, fmt.Sprintf("the marks or samples of %d frames are damaged, and were left out", p.badNotes))
	}
	return warnings, gaps
}
