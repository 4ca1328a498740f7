package recording

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/gameloop-go/gameloop/internal/table"
)

// A Frame is a row that was read. Its times are in milliseconds.
type Frame struct {
	Application, ProcessID string

	// Idle says that the loop was paused, held or in the background.
	Idle bool

	Length float64
	End    float64 // in seconds since recording began

	Ticks, Draw, Wait, Late, GC, Dropped float32
	Phases                               []float32
}

// A Parser reads the rows of one recording.
type Parser struct {
	Phases []string // as the header names them

	tally *table.Tally
	frame Frame

	// Where each column is.
	application, process, version, length, end, lost, state, last int
	parts                                                         []part

	rowsLost float64
	finished bool
}

// A part is a column of milliseconds, and the field of the frame that it fills.
type part struct {
	column int
	value  *float32
}

// Heads reports whether h is the header of a recording.
func Heads(h table.Header) bool { return find(h, versionColumn) >= 0 }

func find(h table.Header, name string) int { return h.Find(strings.ToLower(name)) }

// NewParser returns a parser of the rows under h, which counts frames in tally.
func NewParser(h table.Header, tally *table.Tally) (*Parser, error) {
	var missing []string
	need := func(name string) int {
		column := find(h, name)
		if column < 0 {
			missing = append(missing, name)
		}
		return column
	}
	p := &Parser{
		tally: tally, application: find(h, applicationColumn), process: find(h, processColumn), version: find(h, versionColumn),
		state: find(h, stateColumn), length: need(lengthColumn), end: need(endColumn), lost: need(lostColumn), last: need(lastColumn),
	}
	f := &p.frame
	p.parts = []part{
		{need(ticksColumn), &f.Ticks}, {need(drawColumn), &f.Draw}, {need(waitColumn), &f.Wait},
		{need(lateColumn), &f.Late}, {need(gcColumn), &f.GC}, {need(droppedColumn), &f.Dropped},
	}
	if missing != nil {
		return nil, fmt.Errorf("this recording lacks the columns %s; it was edited, or needs a newer gameloop", strings.Join(missing, ", "))
	}
	f.Phases = make([]float32, mostPhases)
	for column, key := range h.Keys {
		if !strings.HasPrefix(key, strings.ToLower(phasePrefix)) {
			continue
		}
		if len(p.Phases) == mostPhases {
			return nil, fmt.Errorf("there are more than %d phases, which is the limit", mostPhases)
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
	return &table.Format{Name: Name, Numbers: numbers, Others: []int{p.application, p.process, p.lost, p.state}, Read: func(r *table.Row) error {
		err := p.parse(r)
		if err == nil {
			use(&p.frame)
		}
		return err
	}}
}

func (p *Parser) parse(r *table.Row) error {
	var failure error
	keep := func(value float64, err error) float64 {
		failure = cmp.Or(failure, err)
		return value
	}
	found := keep(r.Number(p.version))
	if failure == nil && found != 1 && found != version {
		return table.Fatal(fmt.Errorf("the recording has format version %g, and this gameloop reads up to %d; install a newer one", found, version))
	}
	f := &p.frame
	f.Application, f.ProcessID = r.Cell(p.application), r.Cell(p.process)
	f.Length, f.End = keep(r.Number(p.length)), keep(r.Number(p.end))
	lost, last := keep(r.Whole(p.lost)), keep(r.Number(p.last))
	for _, part := range p.parts {
		*part.value = float32(min(max(keep(r.Number(part.column)), 0), table.LongestFrame))
	}
	if failure != nil {
		return failure
	}
	switch state := strings.ToLower(r.Cell(p.state)); {
	case found == 1 || state == playing:
		f.Idle = false
	case state == paused || state == held || state == background:
		f.Idle = true
	default:
		return fmt.Errorf("its %s is %.20q, not %s, %s, %s or %s", stateColumn, state, playing, paused, held, background)
	}
	if f.End < 0 || f.End > math.MaxInt32 {
		return errors.New(endColumn + " is out of range")
	}
	if err := p.tally.Admit(f.Length); err != nil {
		return err
	}
	p.rowsLost, p.finished = max(p.rowsLost, lost), p.finished || last == 1
	return nil
}

// Warnings says what is missing from the rows read so far.
func (p *Parser) Warnings() (warnings []string) {
	if !p.finished {
		warnings = append(warnings, "the recording was cut short: the game crashed, is still running, or did not close it")
	}
	if p.rowsLost > 0 {
		warnings = append(warnings, fmt.Sprintf("the recorder left out %.0f frames because writing fell behind", p.rowsLost))
	}
	return warnings
}
