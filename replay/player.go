package replay

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"iter"
	"os"
	"reflect"
	"runtime"

	"github.com/gameloop-go/gameloop"
)

// A Player gives ticks the input that was recorded for them. It is for one goroutine.
type Player[I any] struct {
	header   Header
	recorded block
	ticks    int64
	codec    *codec[I]

	// The input of the tick before next, and the track after that.
	next  int64
	track track
	rest  []byte
	input I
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

// NewPlayer reads a replay from r. It reads and checks all of it, so playing cannot
// fail. A replay that was cut short is no error: see [Player.Warnings].
func NewPlayer[I any](r io.Reader) (*Player[I], error) {
	p, err := read[I](r)
	if err != nil {
		return nil, fmt.Errorf("replay: %w", err)
	}
	return p, nil
}

func read[I any](r io.Reader) (_ *Player[I], err error) {
	p, buffered := new(Player[I]), bufio.NewReaderSize(r, mostHeaderBytes)
	if p.codec, err = newCodec[I](); err != nil {
		return nil, err
	}
	var lines []byte
	if p.header, lines, err = readHeader(buffered); err != nil {
		return nil, err
	}
	if p.recorded, err = readBlocks(buffered, lines); err != nil {
		return nil, err
	}
	for p.rewind(); len(p.rest) > 0; p.ticks++ {
		if err := p.checkNext(); err != nil {
			return nil, err
		}
	}
	if p.ticks == 0 && !p.recorded.last {
		return nil, errCutHeader
	}
	p.rewind()
	return p, nil
}

// checkNext makes sure that the next input on the track can be played.
func (p *Player[I]) checkNext() (err error) {
	var changed bool
	if p.rest, changed, err = p.track.next(p.rest); err != nil || !changed && p.ticks > 0 {
		return err
	}
	if err := p.codec.decode(p.track.last, &p.input); err != nil {
		return fmt.Errorf("the input of tick %d is not of type %v: %.200q", p.EndTick(), reflect.TypeFor[I](), err.Error())
	}
	return nil
}

func (p *Player[I]) rewind() {
	p.next, p.rest, p.track.last = p.header.FirstTick, p.recorded.inputs, p.track.last[:0]
}

// Header returns what the replay says of itself. To play it on a loop, give that its
// Rate, and seek to its FirstTick.
func (p *Player[I]) Header() Header { return p.header }

// EndTick returns the index of the tick after the last.
func (p *Player[I]) EndTick() int64 { return p.header.FirstTick + p.ticks }

// Warnings say if the file was cut short, or was recorded on another architecture.
func (p *Player[I]) Warnings() (warnings []string) {
	if !p.recorded.last {
		warnings = append(warnings, fmt.Sprintf("the replay was cut short, as by a crash or an error, and ends after tick %d", p.EndTick()-1))
	}
	if p.header.Arch != runtime.GOARCH {
		warnings = append(warnings, fmt.Sprintf("the replay is from %.32q, and floating point may differ on %s", p.header.Arch, runtime.GOARCH))
	}
	return warnings
}

// Input returns the input of a tick, or nil if the replay does not have that tick. It
// is good until the next call, and must not be changed. Going back reads from the start.
func (p *Player[I]) Input(tick gameloop.Tick) *I {
	if tick.Index < p.header.FirstTick || tick.Index >= p.EndTick() {
		return nil
	}
	if tick.Index < p.next-1 {
		p.rewind()
	}
	// All of this succeeded when the replay was read.
	stale := p.next == p.header.FirstTick
	for ; p.next <= tick.Index; p.next++ {
		var changed bool
		p.rest, changed, _ = p.track.next(p.rest)
		stale = stale || changed
	}
	if stale {
		_ = p.codec.decode(p.track.last, &p.input)
	}
	return &p.input
}

// Ticks yields every tick with its input, for playing at full speed with no loop.
func (p *Player[I]) Ticks() iter.Seq2[gameloop.Tick, *I] {
	return func(yield func(gameloop.Tick, *I) bool) {
		for index := p.header.FirstTick; index < p.EndTick(); index++ {
			if tick := p.header.Rate.Tick(index); !yield(tick, p.Input(tick)) {
				return
			}
		}
	}
}

// Check compares a checksum of the game's state after tick with the one recorded, if
// there is one. The error names the tick. Only 16 bits are kept, so once in 65,536
// times a divergence is first seen in the tick after.
func (p *Player[I]) Check(tick gameloop.Tick, checksum uint64) error {
	if tick.Index < p.header.FirstTick || tick.Index-p.header.FirstTick >= int64(len(p.recorded.checksums)/2) {
		return nil
	}
	recorded := binary.LittleEndian.Uint16(p.recorded.checksums[2*(tick.Index-p.header.FirstTick):])
	if recorded == 0 || recorded == fold(checksum) {
		return nil
	}
	return fmt.Errorf("replay: the game diverges from the recording at tick %d", tick.Index)
}
