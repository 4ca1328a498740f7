// Package arithmetic tells apart builds and CPUs that give different results for the same floating-point code.
package arithmetic

import (
	"encoding/binary"
	"hash/crc32"
	"math"
	"sync"
)

// Advice says what to do about a desync between machines whose fingerprints differ.
const Advice = "the two builds do floating-point arithmetic differently, which is the likely cause; " +
	"run \"gameloop check --fix\" on the game, and see docs/determinism.md"

// Fingerprint is a hash of results that are known to differ between builds. It is never zero.
var Fingerprint = sync.OnceValue(func() uint32 {
	var results []byte
	for i := 1; i <= 500; i++ {
		x := float64(i) / 37
		for _, result := range []float64{
			x*x + 0.1, // which some builds fuse
			math.Sin(x), math.Exp(x), math.Log(x), math.Pow(x, 0.3), math.Hypot(x, 0.7), math.Atan2(x, 0.9),
		} {
			results = binary.LittleEndian.AppendUint64(results, math.Float64bits(result))
		}
	}
	return crc32.ChecksumIEEE(results) | 1
})
