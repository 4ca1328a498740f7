package snapshot_test

import (
	"math"
	"slices"
	"testing"
	"unsafe"

	"github.com/gameloop-go/gameloop/snapshot"
)

type fragile struct {
	flag    bool
	numbers [2]int64
	other   float64
	pointer *int64
	slice   []int64
}

func newFragile() *fragile {
	f := &fragile{flag: true}
	f.pointer, f.slice = &f.numbers[0], f.numbers[:]
	return f
}

// isSound reports whether a bool is a bool, and nothing points at a field of another type.
func (f *fragile) isSound() bool {
	other := (*int64)(unsafe.Pointer(&f.other))
	for i := range f.slice[:cap(f.slice)] {
		if &f.slice[:i+1][i] == other {
			return false
		}
	}
	return *(*uint8)(unsafe.Pointer(&f.flag)) <= 1 && f.pointer != other
}

func TestADamagedStateIsRefusedOrKeepsEveryType(t *testing.T) {
	whole := must(saved(auto(newFragile())).AppendBinary(nil))
	refused := 0
	for i := range whole {
		for value := range byte(8) {
			damaged := slices.Clone(whole)
			damaged[i] = value
			var state snapshot.State
			world := newFragile()
			if state.UnmarshalBinary(damaged) != nil || snapshot.Load(auto(world), &state) != nil {
				refused++
			}
			if !world.isSound() {
				t.Fatalf("with byte %d set to %d, the world is %+v", i, value, world)
			}
		}
	}
	equal(t, "some are refused", refused > 0, true)
}

func TestOneSlicePastTheLimitIsRefused(t *testing.T) {
	_, err := snapshot.Auto(&struct{ all []*int }{make([]*int, 10_000)}, still, snapshot.Limit(1000))
	wantError(t, err, "passes the limit of 1000 bytes")
}

func TestAnyNumberOfEmptyValuesIsSummedAtOnce(t *testing.T) {
	sum := func(count int) uint64 { return auto(new(make([]struct{}, count))).Checksum() }
	equal(t, "the length counts", sum(math.MaxInt32) != sum(math.MaxInt32-1), true)
}
