// Package floats does arithmetic on the types of gameloop.Floats, and must be given no other.
package floats

import (
	"reflect"
	"unsafe"
)

// Combine returns the vector of f of each number of a and the same one of b.
func Combine[V any](a, b V, f func(a, b float64) float64) V {
	if holdsFloat32(&a) {
		combineAs[float32](&a, &b, f)
	} else {
		combineAs[float64](&a, &b, f)
	}
	return a
}

func holdsFloat32[V any](v *V) bool {
	first := reflect.ValueOf(v).Elem()
	switch first.Kind() {
	case reflect.Array:
		first = first.Index(0)
	case reflect.Struct:
		first = first.Field(0)
	}
	return first.Kind() == reflect.Float32
}

// combineAs writes the result to a. It is safe because each of gameloop.Floats is nothing but numbers of one type.
func combineAs[F float32 | float64, V any](a, b *V, f func(a, b float64) float64) {
	count := unsafe.Sizeof(*a) / unsafe.Sizeof(F(0))
	as, bs := unsafe.Slice((*F)(unsafe.Pointer(a)), count), unsafe.Slice((*F)(unsafe.Pointer(b)), count)
	for i := range as {
		as[i] = F(f(float64(as[i]), float64(bs[i])))
	}
}
