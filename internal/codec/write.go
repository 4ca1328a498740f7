package codec

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"unsafe"
)

// A writer appends values. Numbers are little-endian and of fixed width, so that a field
// keeps its place from one value to the next. It goes by address, to reach unexported fields
// and to leave the bits of a NaN alone.
type writer struct {
	budget
	data   []byte
	end    int     // of the room in data
	claims []claim // nil unless identity is kept
}

func (w *writer) write(n *node, at unsafe.Pointer) error {
	if err := w.writeParts(n, at); err != nil || len(w.data) <= w.end {
		return err
	}
	return n.refuse(fmt.Errorf("with it the value is too large: the limit is %d bytes", w.limit))
}

func (w *writer) writeParts(n *node, at unsafe.Pointer) error {
	if n.own != nil {
		return n.own.write(w, n, at)
	}
	switch n.kind {
	case reflect.Invalid: // The type holds itself.
		return w.write(n.item, at)
	case reflect.Struct:
		for _, field := range n.fields {
			if err := w.write(field, unsafe.Add(at, field.offset)); err != nil {
				return err
			}
		}
	case reflect.Array:
		return w.writeItems(n.item, at, n.typ.Len())
	case reflect.Pointer, reflect.Slice, reflect.Map:
		return w.writeReference(n, at)
	case reflect.String:
		text := *(*string)(at)
		w.data = append(binary.AppendUvarint(w.data, uint64(len(text))), text...)
	case reflect.Int:
		w.data = binary.LittleEndian.AppendUint64(w.data, uint64(*(*int)(at)))
	case reflect.Uint:
		w.data = binary.LittleEndian.AppendUint64(w.data, uint64(*(*uint)(at)))
	case reflect.Complex64, reflect.Complex128:
		w.writeBits(at, n.size/2)
		w.writeBits(unsafe.Add(at, n.size/2), n.size/2)
	default:
		w.writeBits(at, n.size)
	}
	return nil
}

func (w *writer) writeBits(at unsafe.Pointer, size uintptr) {
	switch size {
	case 1:
		w.data = append(w.data, *(*uint8)(at))
	case 2:
		w.data = binary.LittleEndian.AppendUint16(w.data, *(*uint16)(at))
	case 4:
		w.data = binary.LittleEndian.AppendUint32(w.data, *(*uint32)(at))
	default:
		w.data = binary.LittleEndian.AppendUint64(w.data, *(*uint64)(at))
	}
}

func (w *writer) writeItems(item *node, first unsafe.Pointer, count int) error {
	for i := range uintptr(count) {
		if err := w.write(item, unsafe.Add(first, i*item.size)); err != nil {
			return err
		}
	}
	return nil
}

// writeReference writes zero for nil, or else the number of items plus one, and those.
func (w *writer) writeReference(n *node, at unsafe.Pointer) error {
	value, count := reflect.NewAt(n.typ, at).Elem(), 1
	if value.IsNil() {
		w.data = append(w.data, 0)
		return nil
	}
	if n.kind != reflect.Pointer {
		count = value.Len()
	}
	w.data = binary.AppendUvarint(w.data, uint64(count)+1)
	defer w.leave()
	if err := w.enter(n, count, n.itemSize()); err != nil {
		return err
	}
	if err := w.note(n, value, count); err != nil {
		return err
	}
	if n.kind == reflect.Map {
		return w.writeEntries(n, value)
	}
	return w.writeItems(n.item, value.UnsafePointer(), count)
}

func (n *node) itemSize() uintptr {
	if n.key != nil {
		return n.key.size + n.item.size
	}
	return n.item.size
}

// writeEntries sorts them, so that equal maps have equal bytes.
func (w *writer) writeEntries(n *node, value reflect.Value) error {
	key, item := reflect.New(n.typ.Key()), reflect.New(n.typ.Elem())
	start, entries := len(w.data), make([][]byte, 0, value.Len())
	for entry := value.MapRange(); entry.Next(); {
		key.Elem().SetIterKey(entry)
		item.Elem().SetIterValue(entry)
		from := len(w.data)
		if err := w.write(n.key, key.UnsafePointer()); err != nil {
			return err
		}
		if !sameKey(n, w.data[from:], key.Elem(), w.limit) {
			return n.key.refuse(errors.New("it would come back as another key, as a pointer does"))
		}
		if err := w.write(n.item, item.UnsafePointer()); err != nil {
			return err
		}
		entries = append(entries, w.data[from:])
	}
	slices.SortFunc(entries, bytes.Compare)
	w.data = append(w.data[:start], bytes.Join(entries, nil)...)
	return nil
}

// sameKey reports whether data is read back as a key that is == to this one, or as like it as a NaN can be.
func sameKey(n *node, data []byte, key reflect.Value, limit int) bool {
	r, back := reader{data: data, budget: budget{limit: limit}}, reflect.New(n.typ.Key())
	return r.read(n.key, back.UnsafePointer()) == nil && (key.Equal(back.Elem()) || bytes.Equal(memory(key), memory(back.Elem())))
}
