package graph

import (
	"reflect"
	"runtime"
	"unsafe"

	"github.com/gameloop-go/gameloop/internal/shape"
)

// This file has all of the package's use of unsafe. It rests on the layout of slices and interfaces, and
// on the collector not moving objects, but on nothing of maps.

type address = unsafe.Pointer

func add(at address, offset uintptr) address { return unsafe.Add(at, offset) }

// as returns the value at an address. Pointers that are written through it get the collector's write barriers.
func as[T any](at address) *T { return (*T)(at) }

func bytesAt(at address, size uintptr) []byte { return unsafe.Slice((*byte)(at), size) }

func bytesOf(text string) []byte { return unsafe.Slice(unsafe.StringData(text), len(text)) }

func startOf(data []byte) address { return address(unsafe.SliceData(data)) }

// valueAt returns the variable at an address, which may be read and set even if it is an unexported field.
func valueAt(t reflect.Type, at address) reflect.Value { return reflect.NewAt(t, at).Elem() }

type sliceHeader struct {
	first    address
	len, cap int
}

type interfaceHeader struct {
	typ  uintptr // zero for nil
	word address // the value itself if that is one pointer, and otherwise a pointer to it
}

// isBoxed reports whether an interface keeps a value of type t behind a pointer.
func isBoxed(t reflect.Type) bool {
	zero := reflect.Zero(t).Interface()
	return as[interfaceHeader](address(&zero)).word != nil
}

// held returns where the interface at an address keeps its value.
func held(at address, boxed bool) address {
	if boxed {
		return as[interfaceHeader](at).word
	}
	return add(at, shape.WordSize)
}

// IsStatic reports whether a pointer leads into the program: a package's variable, what one was declared to point
// to, a type or a constant. The runtime gives a variable no cleanup, as it is never collected, and panics for any
// other memory outside its heap. Of that, the program's own lies just before its variables, and C's does not.
func IsStatic(pointer unsafe.Pointer) (static bool) {
	defer func() {
		if recover() != nil {
			static = uintptr(address(&errMalformed))-uintptr(pointer) < largestProgram
		}
	}()
	cleanup := runtime.AddCleanup((*byte)(pointer), func(struct{}) {}, struct{}{})
	cleanup.Stop()
	return cleanup == runtime.Cleanup{}
}

const largestProgram = 1 << 30

// bitsAt returns a number or a bool as 64 bits that are the same on every architecture.
func bitsAt(at address, plan *shape.Plan) uint64 {
	switch {
	case plan.Size == 8:
		return *as[uint64](at)
	case plan.Kind == reflect.Int:
		return uint64(*as[int](at))
	case plan.Size == 4:
		return uint64(*as[uint32](at))
	case plan.Size == 2:
		return uint64(*as[uint16](at))
	}
	return uint64(*as[uint8](at))
}

// setBits undoes bitsAt, and cuts off what does not fit.
func setBits(at address, plan *shape.Plan, bits uint64) {
	switch plan.Size {
	case 8:
		*as[uint64](at) = bits
	case 4:
		*as[uint32](at) = uint32(bits)
	case 2:
		*as[uint16](at) = uint16(bits)
	default:
		*as[uint8](at) = uint8(bits)
	}
}
