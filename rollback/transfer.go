package rollback

import (
	"fmt"

	"github.com/gameloop-go/gameloop/internal/codec"
)

// A state travels in parts, so many in each frame: 1 MiB takes five seconds at 60 TPS.
const (
	partBytes    = 1000
	partsAtATime = 4
)

// A part is of the state before a tick, which is a byte that says if it could be coded, and then its
// bytes or the reason why not.
type part struct {
	present              bool
	before, size, number int64
	data                 []byte
}

// A progress is how many parts of a state have come, from the first on.
type progress struct {
	begun         bool
	before, parts int64
}

func partsOf(size int64) int64 { return max((size+partBytes-1)/partBytes, 1) }

// An upload goes round its parts until all are acknowledged.
type upload struct {
	data          []byte // nil before the first
	before        int64
	arrived, next int64
}

func newUpload[S any](before int64, state *S) upload {
	u := upload{before: before}
	coder, err := codec.New[S]("state", mostStateBytes-1)
	if state == nil {
		err = fmt.Errorf("the state before tick %d is no longer kept", before)
	}
	if err == nil {
		u.data, err = coder.Append([]byte{1}, state)
	}
	if err != nil {
		u.data = fmt.Appendf(nil, "\x00%.500s", err)
	}
	return u
}

func (u *upload) parts() int64 { return partsOf(int64(len(u.data))) }

func (u *upload) busy() bool { return u.data != nil && u.arrived < u.parts() }

func (u *upload) hear(got progress) {
	if got.begun && got.before == u.before {
		u.arrived = max(u.arrived, got.parts)
	}
}

func (u *upload) nextPart() part {
	if u.next < u.arrived || u.next >= u.parts() {
		u.next = u.arrived
	}
	data := u.data[u.next*partBytes:]
	u.next++
	return part{true, u.before, int64(len(u.data)), u.next - 1, data[:min(len(data), partBytes)]}
}

// A download gathers the parts of the latest state that is sent.
type download struct {
	progress
	data []byte
	came []bool
}

func (d *download) take(p part) {
	if p.present && (!d.begun || p.before > d.before) {
		d.progress = progress{true, p.before, 0}
		d.data, d.came = append(d.data[:0], make([]byte, p.size)...), append(d.came[:0], make([]bool, partsOf(p.size))...)
	}
	if !p.present || p.before != d.before || p.size != int64(len(d.data)) {
		return
	}
	copy(d.data[p.number*partBytes:], p.data)
	for d.came[p.number] = true; !d.whole() && d.came[d.parts]; {
		d.parts++
	}
}

func (d *download) whole() bool { return d.begun && d.parts == int64(len(d.came)) }

func decodeState[S any](data []byte) (*S, error) {
	if len(data) == 0 || data[0] != 1 {
		return nil, fmt.Errorf("%.500q", data[min(len(data), 1):])
	}
	coder, err := codec.New[S]("state", mostStateBytes)
	if err != nil {
		return nil, err
	}
	state := new(S)
	if err := coder.Decode(data[1:], state); err != nil {
		return nil, err
	}
	return state, nil
}
