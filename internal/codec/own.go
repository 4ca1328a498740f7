package codec

import (
	"encoding"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"reflect"
	"strings"
	"unsafe"

	"github.com/gameloop-go/gameloop/internal/graph"
	"github.com/gameloop-go/gameloop/internal/shape"
)

// A Binary is a type with a binary form of its own.
type Binary interface {
	encoding.BinaryAppender
	encoding.BinaryUnmarshaler
}

// An ownCoder codes a type by its own methods. Those can lose things, so each value is read
// back and compared. One that differs is written field by field instead, or else refused.
type ownCoder struct {
	marshal   func(data []byte, pointer reflect.Value) ([]byte, error)
	unmarshal func(data []byte, pointer reflect.Value) error
	data      []byte
	back      reflect.Value // points to the value as it was read back

	byFields *node  // or nil
	fieldSum uint32 // of their layout, which is the type's own affair, and may change
}

func hasBinaryCoder(t reflect.Type) bool { return shape.HasOwn[Binary](t) }

func hasTextCoder(t reflect.Type) bool {
	return shape.HasOwn[json.Unmarshaler](t) || shape.HasOwn[encoding.TextUnmarshaler](t)
}

func binaryCoder(t reflect.Type) *ownCoder {
	return &ownCoder{
		marshal:   func(data []byte, p reflect.Value) ([]byte, error) { return p.Interface().(Binary).AppendBinary(data) },
		unmarshal: func(data []byte, p reflect.Value) error { return p.Interface().(Binary).UnmarshalBinary(data) },
		back:      reflect.New(t),
	}
}

func jsonCoder(t reflect.Type) *ownCoder {
	return &ownCoder{
		marshal:   func(_ []byte, p reflect.Value) ([]byte, error) { return json.Marshal(p.Interface()) },
		unmarshal: func(data []byte, p reflect.Value) error { return json.Unmarshal(data, p.Interface()) },
		back:      reflect.New(t),
	}
}

// write writes the length of the type's own bytes plus one, and those; or zero, fieldSum and the fields.
func (c *ownCoder) write(w *writer, n *node, at unsafe.Pointer) (err error) {
	value := reflect.NewAt(n.typ, at)
	if c.data, err = c.marshal(c.data[:0], value); err != nil {
		return n.refuse(err)
	}
	if err = c.check(n, value); err == nil {
		w.data = append(binary.AppendUvarint(w.data, uint64(len(c.data))+1), c.data...)
		return nil
	}
	if c.byFields == nil {
		return err
	}
	w.data = binary.LittleEndian.AppendUint32(append(w.data, 0), c.fieldSum)
	return w.write(c.byFields, at)
}

func (c *ownCoder) check(n *node, value reflect.Value) error {
	if graph.SaveIn(value.Interface()) != nil {
		return nil // A snapshot has another form in another process, and refuses by itself what it would lose.
	}
	c.back.Elem().SetZero()
	if err := c.unmarshal(c.data, c.back); err != nil {
		return n.refuse(fmt.Errorf("%v cannot read what it wrote: %w", n.typ, err))
	}
	if path, same := compare(value.Elem(), c.back.Elem(), deepest); !same {
		return fmt.Errorf("%s%s: the methods of %v do not bring it back equal; tag it `json:\"-\"` if it does not matter", n.path, path, n.typ)
	}
	return nil
}

func (c *ownCoder) read(r *reader, n *node, at unsafe.Pointer) error {
	size := r.count() - 1
	if size == -1 {
		if sum, ok := r.take(4); !ok || c.byFields == nil || binary.LittleEndian.Uint32(sum) != c.fieldSum {
			return n.refuse(errors.New("it was written field by field, and the type has other fields now"))
		}
		return r.read(c.byFields, at)
	}
	data, ok := r.take(size)
	if !ok {
		return n.refuse(errMalformed)
	}
	if err := c.unmarshal(data, reflect.NewAt(n.typ, at)); err != nil {
		return n.refuse(fmt.Errorf("%.200q", err.Error()))
	}
	return nil
}

// planByFields gives n's coder the way round its methods, if its fields allow one.
func (p *planner) planByFields(n *node) {
	inner, fields := planner{open: p.open}, *n
	if fields.own = nil; inner.planParts(&fields) == nil {
		layout := strings.ReplaceAll(strings.Join(inner.layout, "\n"), n.path, "")
		n.own.byFields, n.own.fieldSum = &fields, crc32.ChecksumIEEE([]byte(layout))
	}
}
