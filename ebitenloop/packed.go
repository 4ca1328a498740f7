package ebitenloop

import (
	"encoding/binary"
	"math"
	"math/bits"
	"unsafe"

	"github.com/hajimehoshi/ebiten/v2"
)

// A packed holds lists of varints, each after its length, in a value that can be copied and
// compared. They lie in an array of bytes, the Room, and only if that is too small in a string.
type packed[Room any] struct {
	long string
	size uint16
	room Room
}

func (p *packed[Room]) short() []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(&p.room)), unsafe.Sizeof(p.room))
}

// set leaves out zeros at the end, which list reads anyway, so that empty lists are the zero value.
func (p *packed[Room]) set(data []byte) {
	for len(data) > 0 && data[len(data)-1] == 0 {
		data = data[:len(data)-1]
	}
	if *p = (packed[Room]{}); len(data) > len(p.short()) {
		p.long = string(data)
	} else {
		p.size = uint16(copy(p.short(), data))
	}
}

func (p *packed[Room]) bytes() []byte {
	if p.long != "" {
		return unsafe.Slice(unsafe.StringData(p.long), len(p.long))
	}
	return p.short()[:min(int(p.size), len(p.short()))]
}

// list returns the first list, to read.
func (p *packed[Room]) list() list {
	l := list{data: p.bytes()}
	l.begin()
	return l
}

// A list reads varints. Past the end of its data they are zero.
type list struct {
	data    []byte
	left    int // items
	damaged bool
	beyond  int // varints read past the end
}

// begin reads the length of the next list.
func (l *list) begin() {
	if l.left = l.int(); l.left < 0 || l.left > 2*mostPending {
		l.left, l.damaged = 0, true
	}
}

func (l *list) next() bool {
	l.left--
	return l.left >= 0
}

func (l *list) int64() int64 {
	value, width := binary.Varint(l.data)
	if width <= 0 {
		l.damaged, l.data, l.beyond = l.damaged || len(l.data) > 0, nil, l.beyond+1
		return 0
	}
	l.data = l.data[width:]
	return value
}

func (l *list) int() int { return int(l.int64()) }

func appendInts(data []byte, values ...int) []byte {
	for _, value := range values {
		data = binary.AppendVarint(data, int64(value))
	}
	return data
}

func oneIf(yes bool) int {
	if yes {
		return 1
	}
	return 0
}

// A float has its bytes reversed, which makes round numbers short.
func (l *list) float() float64 { return math.Float64frombits(bits.ReverseBytes64(uint64(l.int64()))) }

func appendFloat(data []byte, value float64) []byte {
	return binary.AppendVarint(data, int64(bits.ReverseBytes64(math.Float64bits(value))))
}

func (l *list) click() Click {
	return Click{Button: ebiten.MouseButton(l.int()), Down: l.int() == 1, X: l.int(), Y: l.int()}
}

func appendClick(data []byte, c Click) []byte {
	return appendInts(data, int(c.Button), oneIf(c.Down), c.X, c.Y)
}

func (l *list) touchPoint() touchPoint {
	return touchPoint{ebiten.TouchID(l.int()), point{l.int(), l.int()}}
}

func appendTouchPoint(data []byte, t touchPoint) []byte { return appendInts(data, int(t.id), t.x, t.y) }

func (l *list) analog() analog {
	return analog{analogID{ebiten.GamepadID(l.int()), analogKind(l.int()), l.int()}, l.float()}
}

func appendAnalog(data []byte, a analog) []byte {
	return appendFloat(appendInts(data, int(a.pad), int(a.kind), a.index), a.value)
}

func appendList[T any](data []byte, items []T, appendItem func([]byte, T) []byte) []byte {
	data = appendInts(data, len(items))
	for _, item := range items {
		data = appendItem(data, item)
	}
	return data
}
