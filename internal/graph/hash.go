package graph

import (
	"encoding/binary"
	"math"
	"math/bits"
	"reflect"

	"github.com/gameloop-go/gameloop/internal/shape"
)

// golden is odd, and multiplying by it stirs every bit into the top ones.
const golden = 0x9e3779b97f4a7c15

// mix adds a value to a hash. Replays hold checksums, so what it gives must never change.
func mix(hash, value uint64) uint64 {
	high, low := bits.Mul64(hash^value, golden)
	return (high ^ low) + golden
}

func hashBytes(hash uint64, data []byte) uint64 {
	hash = mix(hash, uint64(len(data)))
	for ; len(data) >= 8; data = data[8:] {
		hash = mix(hash, binary.LittleEndian.Uint64(data))
	}
	if len(data) == 0 {
		return hash
	}
	var rest uint64
	for _, b := range data {
		rest = rest<<8 | uint64(b)
	}
	return mix(hash, rest)
}

// Processors differ in the bits that they give a NaN, so all count as these.
const (
	oneNaN64 = 0x7ff8000000000000
	oneNaN32 = 0x7fc00000
)

func float64Bits(at address) uint64 {
	if f := *as[float64](at); !math.IsNaN(f) {
		return math.Float64bits(f)
	}
	return oneNaN64
}

func float32Bits(at address) uint64 {
	if f := *as[float32](at); !math.IsNaN(float64(f)) {
		return uint64(math.Float32bits(f))
	}
	return oneNaN32
}

// contentsAt is bitsAt with one NaN.
func contentsAt(at address, plan *shape.Plan) uint64 {
	switch plan.Kind {
	case reflect.Float64:
		return float64Bits(at)
	case reflect.Float32:
		return float32Bits(at)
	}
	return bitsAt(at, plan)
}

// isNumber is true of bools too, and false of complex numbers.
func isNumber(plan *shape.Plan) bool {
	return plan.Role == shape.State && plan.Kind >= reflect.Bool && plan.Kind <= reflect.Float64
}
