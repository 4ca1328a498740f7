package codec

import (
	"bytes"
	"math/big"
	"reflect"
	"time"
	"unsafe"
)

// compare is reflect.DeepEqual for two addressable values of one type, but with floats compared by
// their bits, and it names the part that differs.
func compare(a, b reflect.Value, depth int) (path string, same bool) {
	if bytes.Equal(memory(a), memory(b)) {
		return "", true
	}
	a, b = unlocked(a), unlocked(b)
	switch kind := a.Kind(); {
	case depth == 0:
		return "", false
	case a.Type() == reflect.TypeFor[time.Time]():
		// Its monotonic reading means nothing outside the process, and its zone is a shared table.
		x, y := (*time.Time)(a.Addr().UnsafePointer()), (*time.Time)(b.Addr().UnsafePointer())
		return "", x.Equal(*y) && x.Location().String() == y.Location().String()
	case isBig(a.Type()):
		return "", sameNumber(a.Addr().Interface(), b.Addr().Interface())
	case kind == reflect.Struct:
		return compareFields(a, b, depth-1)
	case kind == reflect.Array:
		return compareItems(a, b, depth-1)
	case kind == reflect.String:
		return "", a.String() == b.String()
	case kind != reflect.Pointer && kind != reflect.Interface && kind != reflect.Slice && kind != reflect.Map, a.IsNil(), b.IsNil():
		return "", false
	case kind == reflect.Slice:
		return compareItems(a, b, depth-1)
	case kind == reflect.Map:
		return "[]", sameEntries(a, b, depth-1)
	case a.Elem().Type() != b.Elem().Type():
		return "", false
	}
	return compare(addressable(a.Elem()), addressable(b.Elem()), depth-1)
}

// sameNumber compares two pointers to one of package big's types, whose spare storage does not count.
func sameNumber(a, b any) bool {
	switch a := a.(type) {
	case *big.Int:
		return a.Cmp(b.(*big.Int)) == 0
	case *big.Rat:
		return a.Cmp(b.(*big.Rat)) == 0
	}
	x, y := a.(*big.Float), b.(*big.Float)
	return x.Cmp(y) == 0 && x.Prec() == y.Prec() && x.Mode() == y.Mode() && x.Signbit() == y.Signbit()
}

func compareFields(a, b reflect.Value, depth int) (path string, same bool) {
	for i := range a.NumField() {
		if path, same := compare(a.Field(i), b.Field(i), depth); !same && !leftOut(a.Type().Field(i)) {
			return "." + a.Type().Field(i).Name + path, false
		}
	}
	return "", true
}

func compareItems(a, b reflect.Value, depth int) (path string, same bool) {
	if a.Len() != b.Len() {
		return "", false
	}
	for i := range a.Len() {
		if path, same := compare(a.Index(i), b.Index(i), depth); !same {
			return "[]" + path, false
		}
	}
	return "", true
}

func sameEntries(a, b reflect.Value, depth int) bool {
	for key, item := range a.Seq2() {
		other := b.MapIndex(key)
		if !other.IsValid() {
			return false
		}
		if _, same := compare(addressable(item), addressable(other), depth); !same {
			return false
		}
	}
	return a.Len() == b.Len()
}

func memory(v reflect.Value) []byte {
	return unsafe.Slice((*byte)(v.Addr().UnsafePointer()), v.Type().Size())
}

// unlocked lets an unexported field be read as any other.
func unlocked(v reflect.Value) reflect.Value {
	return reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem()
}

func addressable(v reflect.Value) reflect.Value {
	if v.CanAddr() {
		return v
	}
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	return copied
}
