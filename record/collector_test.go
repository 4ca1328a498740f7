package record

import (
	"runtime/metrics"
	"testing"
	"time"
)

func TestMarkingByIdleCoresIsNotCounted(t *testing.T) {
	var c collector
	c.start()
	c.advance(10, 5, 2)
	if collections, cpu := c.advance(11, 5.5, 2.25); collections != 1 || cpu != 250*time.Millisecond {
		t.Errorf("got %d and %v", collections, cpu)
	}
	for _, sample := range c.samples {
		if sample.Value.Kind() == metrics.KindBad {
			t.Errorf("this Go has no %s", sample.Name)
		}
	}
}
