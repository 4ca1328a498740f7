package codec

import (
	"encoding/binary"
	"errors"
	"math"
	"reflect"
	"unsafe"
)

var errTooWide = errors.New("the number does not fit in this system's 32 bits")

// A reader undoes what a writer did, into zero values.
type reader struct {
	budget
	data []byte
}

func (r *reader) read(n *node, at unsafe.Pointer) error {
	if n.own != nil {
		return n.own.read(r, n, at)
	}
	if n.packed != nil {
		return r.readPackedButtons(n, at)
	}
	switch n.kind {
	case reflect.Invalid:
		return r.read(n.item, at)
	case reflect.Struct:
		for _, field := range n.fields {
			if err := r.read(field, unsafe.Add(at, field.offset)); err != nil {
				return err
			}
		}
		if isLock(n.typ) { // An older layout has its fields, and it may have been held.
			reflect.NewAt(n.typ, at).Elem().SetZero()
		}
		return nil
	case reflect.Array:
		return r.readItems(n.item, at, n.typ.Len())
	case reflect.Pointer, reflect.Slice, reflect.Map:
		return r.readReference(n, at)
	case reflect.String:
		text, ok := r.take(r.count())
		if !ok {
			return n.refuse(errMalformed)
		}
		*(*string)(at) = string(text)
		return nil
	case reflect.Int, reflect.Uint:
		return r.readWord(n, at)
	case reflect.Complex64, reflect.Complex128:
		return errors.Join(r.readBits(n, at, n.size/2), r.readBits(n, unsafe.Add(at, n.size/2), n.size/2))
	default:
		return r.readBits(n, at, n.size)
	}
}

// count reads a varint, or returns -1.
func (r *reader) count() int {
	count, width := binary.Uvarint(r.data)
	if width <= 0 || count > math.MaxInt32 {
		return -1
	}
	r.data = r.data[width:]
	return int(count)
}

func (r *reader) take(size int) (data []byte, ok bool) {
	if size < 0 || size > len(r.data) {
		return nil, false
	}
	data, r.data = r.data[:size], r.data[size:]
	return data, true
}

func (r *reader) readWord(n *node, at unsafe.Pointer) error {
	data, ok := r.take(8)
	if !ok {
		return n.refuse(errMalformed)
	}
	bits := binary.LittleEndian.Uint64(data)
	if n.kind == reflect.Int && uint64(int(bits)) != bits || n.kind == reflect.Uint && uint64(uint(bits)) != bits {
		return n.refuse(errTooWide)
	}
	*(*uint)(at) = uint(bits)
	return nil
}

func (r *reader) readBits(n *node, at unsafe.Pointer, size uintptr) error {
	switch data, ok := r.take(int(size)); {
	case !ok || n.kind == reflect.Bool && data[0] > 1:
		return n.refuse(errMalformed)
	case size == 1:
		*(*uint8)(at) = data[0]
	case size == 2:
		*(*uint16)(at) = binary.LittleEndian.Uint16(data)
	case size == 4:
		*(*uint32)(at) = binary.LittleEndian.Uint32(data)
	default:
		*(*uint64)(at) = binary.LittleEndian.Uint64(data)
	}
	return nil
}

func (r *reader) readItems(item *node, first unsafe.Pointer, count int) error {
	for i := range uintptr(count) {
		if err := r.read(item, unsafe.Add(first, i*item.size)); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) readReference(n *node, at unsafe.Pointer) error {
	value, count := reflect.NewAt(n.typ, at).Elem(), r.count()-1
	switch {
	case count == -1:
		return nil
	case count < 0 || n.kind == reflect.Pointer && count != 1:
		return n.refuse(errMalformed)
	}
	defer r.leave()
	if err := r.enter(n, count, n.itemSize()); err != nil {
		return err
	}
	switch n.kind {
	case reflect.Map:
		return r.readEntries(n, value, count)
	case reflect.Slice:
		value.Set(reflect.MakeSlice(n.typ, count, count))
	default:
		value.Set(reflect.New(n.typ.Elem()))
	}
	return r.readItems(n.item, value.UnsafePointer(), count)
}

func (r *reader) readEntries(n *node, value reflect.Value, count int) error {
	value.Set(reflect.MakeMap(n.typ))
	for range count {
		key, item := reflect.New(n.typ.Key()), reflect.New(n.typ.Elem())
		if err := errors.Join(r.read(n.key, key.UnsafePointer()), r.read(n.item, item.UnsafePointer())); err != nil {
			return err
		}
		value.SetMapIndex(key.Elem(), item.Elem())
	}
	return nil
}
