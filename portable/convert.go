package portable

import "math"

type integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64
}

// Int is the conversion T(x), with one result on every machine where Go leaves it open: a number that is too large or
// too small gives the nearest T, and NaN gives 0. For example, Int[uint8](300) is 255. Use a T of a fixed size,
// as int has only 32 bits on some systems.
func Int[T integer](x float64) T {
	least, most := limits[T]()
	switch {
	case math.IsNaN(x):
		return 0
	case x <= float64(least):
		return least
	case x >= float64(most):
		return most
	}
	return T(x)
}

func limits[T integer]() (least, most T) {
	if ^T(0) > 0 {
		return 0, ^T(0)
	}
	for least = ^T(0); least<<1 != 0; {
		least <<= 1
	}
	return least, ^least
}
