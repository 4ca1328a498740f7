package rollback

import (
	"fmt"
	"math/bits"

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

// A progress has a bit for each part of a state that has come.
type progress struct {
	before int64
	came   []byte // nil until the first
}

func newProgress(before, size int64) progress {
	return progress{before, make([]byte, (partsOf(size)+7)/8)}
}

func (p *progress) has(part int64) bool { return p.came[part/8]&(1<<(part%8)) != 0 }

func (p *progress) count() (parts int64) {
	for _, b := range p.came {
		parts += int64(bits.OnesCount8(b))
	}
	return parts
}

func partsOf(size int64) int64 { return max((size+partBytes-1)/partBytes, 1) }

// An upload goes round the parts that are not acknowledged.
type upload struct {
	progress
	data []byte // nil before the first
	next int64
}

func newUpload[S any](before int64, state *S) upload {
	var u upload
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
	u.progress = newProgress(before, int64(len(u.data)))
	return u
}

func (u *upload) parts() int64 { return partsOf(int64(len(u.data))) }

// missing returns how many parts are not acknowledged.
func (u *upload) missing() int64 {
	if u.data == nil {
		return 0
	}
	return max(u.parts()-u.count(), 0)
}

func (u *upload) hear(got progress) {
	if got.before == u.before && len(got.came) == len(u.came) {
		for i, b := range got.came {
			u.came[i] |= b
		}
	}
}

// nextPart is for an upload with some missing.
func (u *upload) nextPart() part {
	for u.has(u.next) {
		u.next = (u.next + 1) % u.parts()
	}
	number, data := u.next, u.data[u.next*partBytes:]
	u.next = (u.next + 1) % u.parts()
	return part{true, u.before, int64(len(u.data)), number, data[:min(len(data), partBytes)]}
}

// A download gathers the parts of the latest state that is sent.
type download struct {
	progress
	data []byte
}

func (d *download) take(p part) {
	if p.present && (d.came == nil || p.before > d.before) {
		d.progress, d.data = newProgress(p.before, p.size), append(d.data[:0], make([]byte, p.size)...)
	}
	if p.present && p.before == d.before && p.size == int64(len(d.data)) {
		copy(d.data[p.number*partBytes:], p.data)
		d.came[p.number/8] |= 1 << (p.number % 8)
	}
}

func (d *download) whole() bool { return d.came != nil && d.count() == partsOf(int64(len(d.data))) }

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
