//go:build !race

// The race detector empties the pool of encoding/json at random.

package replay

import (
	"bytes"
	"testing"
	"testing/synctest"

	"github.com/gameloop-go/gameloop"
)

func TestRecordingAllocatesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := must(NewRecorder[controls](new(bytes.Buffer), Header{}))
		synctest.Wait()
		var in controls
		allocations := testing.AllocsPerRun(100, func() {
			_ = r.Record(gameloop.Hz(60).Tick(int64(in.Aim)), &in)
			r.RecordChecksum(1)
			in.Aim++
		})
		if err := r.Close(); err != nil || allocations > 0 {
			t.Errorf("%v allocations, %v", allocations, err)
		}
	})
}
