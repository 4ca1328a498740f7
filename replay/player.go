package replay

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"os"
	"reflect"
	"slices"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/internal/arithmetic"
	"github.com/gameloop-go/gameloop/internal/codec"
)

// Opening tries inputs until their bytes, each with a few more for the call, make checkedAtOpening.
// That is an hour in which every tick differs, and keeps any file quick to open.
const (
	checkedAtOpening = 32 << 20
	costOfInput      = 100
	costOfBlock      = 1000
)

var errNeedsScrubber = errors.New("which only a Scrubber plays")

// A Player gives ticks the input that was recorded for them. It is for one goroutine.
type Player[I any] struct {
	header Header
	tape   tape
	codec  *codec.Codec[I] // nil for version 1
	input  I
	place  place // of input
	err    error

	scrubbed bool
	passed   int // loads of the tape, by NextRun
}

// Open reads the replay at path.
func Open[I any](path string) (*Player[I], error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("replay: %w", err)
	}
	defer file.Close() //nolint:errcheck // It was only read.
	p, err := read[I](file)
	if err != nil {
		return nil, fmt.Errorf("replay: %q: %w", path, err)
	}
	return p, nil
}

// NewPlayer reads a replay from r, and keeps it in memory, compressed. Damage is an error, and so is
// another type of input, though I may have gained fields. A replay that was cut short is no error:
// see [Player.Warnings].
func NewPlayer[I any](r io.Reader) (*Player[I], error) {
	p, err := read[I](r)
	if err != nil {
		return nil, fmt.Errorf("replay: %w", err)
	}
	return p, nil
}

// Describe returns the header of a replay and how many ticks it has, whatever the type of its input.
func Describe(r io.Reader) (_ Header, ticks int64, err error) {
	buffered := bufio.NewReaderSize(r, mostHeaderBytes)
	header, lines, err := readHeader(buffered)
	var t tape
	if err == nil {
		err = t.readerFor(header.version)(buffered, lines)
	}
	if err != nil {
		return Header{}, 0, fmt.Errorf("replay: %w", err)
	}
	return header.Header, t.ticks, nil
}

func (t *tape) readerFor(version int) func(io.Reader, []byte) error {
	if version == 1 {
		return t.readVersion1
	}
	return t.read
}

func read[I any](r io.Reader) (*Player[I], error) {
	buffered := bufio.NewReaderSize(r, mostHeaderBytes)
	header, lines, err := readHeader(buffered)
	if err != nil {
		return nil, err
	}
	p := &Player[I]{header: header.Header}
	if header.version > 1 {
		if p.codec, err = codec.ForLayout[I]("input", mostInputBytes, header.Layout); err != nil {
			return nil, fmt.Errorf("the input is of another type, %.200q: %w", header.Type, err)
		}
		if err := checkWords(p.codec.HasWords(), header.Arch); err != nil {
			return nil, fmt.Errorf("the input: %w", err)
		}
	}
	if err := p.tape.readerFor(header.version)(buffered, lines); err != nil {
		return nil, err
	}
	if p.tape.ticks == 0 && !p.tape.whole {
		return nil, errCutHeader
	}
	return p, p.tryInputs()
}

func (p *Player[I]) tryInputs() error {
	for i, cost := 0, 0; i < len(p.tape.spans) && cost < checkedAtOpening; i++ {
		if err := p.tape.unpack(i); err != nil {
			return err
		}
		inputs := &p.tape.inputs
		for run := range inputs.runs {
			if p.codec != nil && p.codec.Spent() > checkedAtOpening {
				return nil // A few bytes can stand for a long slice.
			}
			if err := p.decodeAt(p.tape.spans[i].from+inputs.runs[run].from, inputs.bytes(run)); err != nil {
				return err
			}
		}
		cost += costOfBlock + len(p.tape.sums) + len(inputs.data) + costOfInput*len(inputs.runs)
	}
	return nil
}

func (p *Player[I]) decodeAt(at int64, data []byte) error {
	var err error
	if p.codec != nil {
		err = p.codec.Decode(data, &p.input)
	} else {
		err = decodeVersion1(data, &p.input)
	}
	if err != nil {
		return fmt.Errorf("the input of tick %d is not of type %v: %.200q", p.header.FirstTick+at, reflect.TypeFor[I](), err.Error())
	}
	return nil
}

// Header returns what the replay says of itself. To play it on a loop, give that its
// Rate, and seek to its FirstTick.
func (p *Player[I]) Header() Header { return p.header }

// EndTick returns the index of the tick after the last. A replay's ticks count on through any
// jump, restart or [RecordLoad].
func (p *Player[I]) EndTick() int64 { return p.header.FirstTick + p.tape.ticks }

// Warnings say if the file was cut short, if [Player.Ticks] will stop before its end, or if it was recorded by a build that does floating-point arithmetic differently.
// A game that passes "gameloop check" plays back equal all the same.
func (p *Player[I]) Warnings() (warnings []string) {
	if !p.tape.whole {
		warnings = append(warnings, fmt.Sprintf("the replay was cut short, as by a crash or an error, and ends after tick %d", p.EndTick()-1))
	}
	if _, _, barrier := p.find(math.MaxInt64); barrier != nil && p.passed == 0 {
		warnings = append(warnings, fmt.Sprintf("the game restarted or loaded a state before tick %d, where Ticks stops; a Scrubber plays it all",
			p.header.FirstTick+barrier.at))
	}
	if p.header.calculatesDifferently() {
		warnings = append(warnings, fmt.Sprintf(
			"the replay is from a build for %.32q that does floating-point arithmetic differently; if it diverges, run \"gameloop check --fix\"",
			p.header.Arch))
	}
	return warnings
}

// find returns where on the tape the first tick from an index on is, and that tick's index. They differ where the
// game's ticks jumped. With no scrubber, a load or a restart may stand in the way.
func (p *Player[I]) find(index int64) (at, found int64, barrier *load) {
	from, tick := int64(0), p.header.FirstTick
	for i := 0; i < len(p.tape.loads) && !p.scrubbed; i++ {
		l := &p.tape.loads[i]
		if i >= p.passed && max(index-tick, 0) < l.at-from {
			break
		}
		if i >= p.passed && l.Kind != jump {
			return l.at, index, l
		}
		from, tick = l.at, l.NextTick
	}
	found = max(index, tick)
	return from + min(found-tick, mostTicks), found, nil
}

// NextRun goes on to the run after a restart, and reports whether one is next. Put the game in its first
// state, and range over [Player.Ticks] again. A [Scrubber] does that by itself.
func (p *Player[I]) NextRun() bool {
	_, _, barrier := p.find(math.MaxInt64)
	if barrier == nil || barrier.Kind != restart || p.err != nil && !errors.Is(p.err, errNeedsScrubber) {
		return false
	}
	for p.err = nil; &p.tape.loads[p.passed] != barrier; {
		p.passed++
	}
	p.passed++
	return true
}

// Input returns the input of a tick, or nil if the replay does not have that tick or [Player.Err] is
// set. It is good until the next call, and must not be changed. Ticks may be asked for in any order.
func (p *Player[I]) Input(tick gameloop.Tick) *I {
	at, found, barrier := p.find(tick.Index)
	switch {
	case p.err != nil:
		return nil
	case barrier != nil && barrier.Kind == restart:
		_ = p.fail(fmt.Errorf("the game restarted after tick %d, %w, or NextRun", p.header.FirstTick+at-1, errNeedsScrubber))
		return nil
	case barrier != nil:
		_ = p.fail(fmt.Errorf("the game loaded a state before tick %d, %w", p.header.FirstTick+at, errNeedsScrubber))
		return nil
	case found != tick.Index || at >= p.tape.ticks:
		return nil
	}
	data, place, err := p.tape.input(at)
	if err == nil && place != p.place {
		p.place, err = place, p.decodeAt(at, data)
	}
	if p.fail(err) != nil {
		return nil
	}
	return &p.input
}

func (p *Player[I]) fail(err error) error {
	if err != nil {
		p.err = fmt.Errorf("replay: %w", err)
	}
	return p.err
}

// Err says why a replay ended early: it came to a restart or a [RecordLoad] with no [Scrubber], or to an input that
// cannot be read. Opening finds any damage, but tries only an hour or so of the inputs.
func (p *Player[I]) Err() error { return p.err }

// Ticks yields every tick with its input, for playing at full speed with no loop.
func (p *Player[I]) Ticks() iter.Seq2[gameloop.Tick, *I] {
	return func(yield func(gameloop.Tick, *I) bool) {
		for index := p.header.FirstTick; ; index++ {
			_, index, _ = p.find(index)
			tick := p.header.Rate.Tick(index)
			if in := p.Input(tick); in == nil || !yield(tick, in) {
				return
			}
		}
	}
}

// Check compares a checksum of the game's state after tick with the one recorded, if
// there is one. The error names the tick. Only 16 bits are kept, so once in 65,536
// times a divergence is first seen in the tick after.
func (p *Player[I]) Check(tick gameloop.Tick, checksum uint64) error {
	at, found, barrier := p.find(tick.Index)
	if barrier != nil || found != tick.Index || at >= p.tape.ticks {
		return nil
	}
	recorded, err := p.tape.sumAfter(at)
	if err != nil || recorded == 0 || recorded == fold(checksum) {
		return p.fail(err)
	}
	var hint string
	if p.tape.undone || slices.ContainsFunc(p.tape.loads, func(l load) bool { return l.Kind != "" }) {
		hint = "; if it had gone back to a state other than this run's, that needs RecordLoad"
	}
	if at == 0 {
		hint = `; that is its first tick, so the game likely began in another state: check its seed, and tag its settings gameloop:"-"`
	}
	if p.header.calculatesDifferently() {
		hint += "; " + arithmetic.Advice
	}
	return fmt.Errorf("replay: the game diverges from the recording at tick %d%s", tick.Index, hint)
}
