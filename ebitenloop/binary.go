package ebitenloop

import (
	"encoding/binary"
	"errors"
	"math"
	"math/bits"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/gameloop-go/gameloop/input"
	"github.com/gameloop-go/gameloop/internal/buttons"
)

// binaryVersion begins the binary form. Replays hold it, so a change needs a new one.
const binaryVersion = 1

// AppendBinary implements [encoding.BinaryAppender], so that package replay can
// record all that the tick sees. Dropped files cannot be saved, and are an error.
func (in *Input) AppendBinary(data []byte) ([]byte, error) {
	if in.DroppedFiles != nil {
		return data, errors.New("ebitenloop: dropped files cannot be saved; set DroppedFiles to nil first")
	}
	in.coder = coder{data: append(data, binaryVersion)}
	in.code(&in.coder)
	data, in.coder = in.coder.data, coder{}
	return data, nil
}

// UnmarshalBinary implements [encoding.BinaryUnmarshaler].
func (in *Input) UnmarshalBinary(data []byte) error {
	if len(data) == 0 || data[0] != binaryVersion {
		return errors.New("ebitenloop: this is not an Input, or is one from a later release")
	}
	in.coder, in.DroppedFiles = coder{data: data[1:], reading: true}, nil
	in.code(&in.coder)
	damaged := in.coder.failed || len(in.coder.data) > 0
	in.coder = coder{}
	if damaged {
		return errors.New("ebitenloop: this Input is damaged")
	}
	return nil
}

// code names each field once, for both directions.
func (in *Input) code(c *coder) {
	codeButtons(c, &in.Keys, codeInt)
	codeButtons(c, &in.Mouse, codeInt)
	codeButtons(c, &in.Touches, codeInt)
	codeButtons(c, &in.Gamepads, codePadButton)
	codeButtons(c, &in.RawGamepads, codePadButton)
	codeButtons(c, &in.Connected, codeInt)
	c.float(&in.WheelX)
	c.float(&in.WheelY)
	c.bool(&in.Closing)
	c.point(&in.cursor.x, &in.cursor.y)
	for i := range codeLength(c, &in.Chars) {
		codeInt(c, &in.Chars[i])
	}
	for i := range codeLength(c, &in.Clicks) {
		click := &in.Clicks[i]
		codeInt(c, &click.Button)
		c.bool(&click.Down)
		c.point(&click.X, &click.Y)
	}
	for i := range codeLength(c, &in.touchPoints) {
		touch := &in.touchPoints[i]
		codeInt(c, &touch.id)
		c.point(&touch.x, &touch.y)
	}
	for i := range codeLength(c, &in.analogs) {
		a := &in.analogs[i]
		codeInt(c, &a.pad)
		codeInt(c, &a.kind)
		codeInt(c, &a.index)
		c.float(&a.value)
	}
}

func codeButtons[B comparable](c *coder, b *input.Buttons[B], codeButton func(*coder, *B)) {
	tick := buttons.Of(b)
	for i := range codeLength(c, &tick.Held) {
		codeButton(c, &tick.Held[i].Button)
		codeInt(c, &tick.Held[i].Ticks)
	}
	for i := range codeLength(c, &tick.Changes) {
		codeButton(c, &tick.Changes[i].Button)
		c.bool(&tick.Changes[i].Down)
	}
}

func codePadButton[B ebiten.StandardGamepadButton | ebiten.GamepadButton](c *coder, b *PadButton[B]) {
	codeInt(c, &b.Pad)
	codeInt(c, &b.Button)
}

// A coder writes values to data, or reads them from it, each as a varint.
type coder struct {
	data            []byte
	reading, failed bool
}

func codeInt[T ~int | ~int32 | ~int64 | ~uint8](c *coder, v *T) {
	if !c.reading {
		c.data = binary.AppendVarint(c.data, int64(*v))
		return
	}
	value, n := binary.Varint(c.data)
	*v, c.data, c.failed = T(value), c.data[max(n, 0):], c.failed || n <= 0
}

// codeLength codes the length of a list, and returns it.
func codeLength[T any](c *coder, list *[]T) int {
	n := len(*list)
	codeInt(c, &n)
	if n < 0 || c.reading && n > min(len(c.data), 2*mostPending) {
		n, c.failed = 0, true
	}
	*list = slices.Grow((*list)[:0], n)[:n]
	return n
}

func (c *coder) point(x, y *int) {
	codeInt(c, x)
	codeInt(c, y)
}

func (c *coder) bool(v *bool) {
	n := 0
	if *v {
		n = 1
	}
	codeInt(c, &n)
	*v = n == 1
}

// float reverses the bytes, which makes round numbers short.
func (c *coder) float(v *float64) {
	n := int64(bits.ReverseBytes64(math.Float64bits(*v)))
	codeInt(c, &n)
	*v = math.Float64frombits(bits.ReverseBytes64(uint64(n)))
}
