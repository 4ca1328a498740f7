package ebitenloop

import (
	"errors"
	"unicode/utf8"
)

// binaryVersion begins the binary form. Replays hold it, so a change needs a new one.
const binaryVersion = 1

// A shape is how many lists a packed has, and how many varints each of their items.
type shape struct{ lists, width int }

var (
	clicksShape  = shape{1, 4}
	touchesShape = shape{1, 3}
	analogsShape = shape{1, 4}
)

// AppendBinary implements [encoding.BinaryAppender], which keeps replays readable when Input changes.
func (in *Input) AppendBinary(data []byte) ([]byte, error) {
	data = append(data, binaryVersion)
	data = appendState(data, &in.Keys)
	data = appendState(data, &in.Mouse)
	data = appendState(data, &in.Touches)
	data = appendState(data, &in.Gamepads)
	data = appendState(data, &in.RawGamepads)
	data = appendState(data, &in.Connected)
	data = appendFloat(appendFloat(data, in.WheelX), in.WheelY)
	data = appendInts(data, 0, in.cursor.x, in.cursor.y, utf8.RuneCountInString(in.Chars))
	for _, char := range in.Chars {
		data = appendInts(data, int(char))
	}
	data = in.clicks.appendTo(data, clicksShape)
	data = in.touches.appendTo(data, touchesShape)
	return in.analogs.appendTo(data, analogsShape), nil
}

// UnmarshalBinary implements [encoding.BinaryUnmarshaler].
func (in *Input) UnmarshalBinary(data []byte) error {
	if len(data) == 0 || data[0] != binaryVersion {
		return errors.New("ebitenloop: this is not an Input, or is one from a later release")
	}
	l := list{data: data[1:]}
	readState(&l, &in.Keys)
	readState(&l, &in.Mouse)
	readState(&l, &in.Touches)
	readState(&l, &in.Gamepads)
	readState(&l, &in.RawGamepads)
	readState(&l, &in.Connected)
	in.WheelX, in.WheelY = l.float(), l.float()
	l.int() // A request to close the window, which is no longer a tick's.
	in.cursor = point{l.int(), l.int()}
	chars := make([]byte, 0, 64)
	for l.begin(); l.next(); {
		chars = utf8.AppendRune(chars, rune(l.int()))
	}
	in.Chars = text(chars)
	in.clicks.set(l.skip(clicksShape))
	in.touches.set(l.skip(touchesShape))
	in.analogs.set(l.skip(analogsShape))
	if l.damaged || l.beyond > 0 || len(l.data) > 0 {
		return errors.New("ebitenloop: this Input is damaged")
	}
	return nil
}

// skip goes past lists of a shape, and returns their bytes.
func (l *list) skip(s shape) []byte {
	before := l.data
	for range s.lists {
		l.begin()
		for range l.left * s.width {
			l.int64()
		}
	}
	return before[:len(before)-len(l.data)]
}

// appendTo appends the lists, with the zeros that set left out.
func (p *packed[Room]) appendTo(data []byte, s shape) []byte {
	l := list{data: p.bytes()}
	data = append(data, l.skip(s)...)
	for range l.beyond {
		data = append(data, 0)
	}
	return data
}
