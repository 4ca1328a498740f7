package capture

import (
	"errors"

	"github.com/gameloop-go/gameloop/internal/table"
)

// fraps reads a frametimes file. Its times are cumulative, so N rows are N-1 frames.
func (c *Capture) fraps(h table.Header) *table.Format {
	index, clock := h.Find("frame"), h.Find("time(ms)")
	if index < 0 || clock < 0 {
		return nil
	}
	stream := c.newStream()
	var lastIndex, lastTime float64
	started := false
	return &table.Format{Name: "Fraps", Numbers: []int{clock}, Others: []int{index}, Read: func(r *table.Row) error {
		now, err := r.Number(clock)
		if err != nil {
			return err
		}
		number, err := r.Whole(index)
		if err != nil {
			return err
		}
		first, follows, length := !started, number == lastIndex+1, now-lastTime
		started, lastIndex, lastTime = true, number, now
		switch {
		case first:
			return nil
		case !follows:
			// The difference would read as one long frame.
			return errors.New("the frame before this one is missing")
		}
		return c.add(stream, length)
	}}
}
