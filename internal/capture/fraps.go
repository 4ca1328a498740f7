package capture

import "errors"

// fraps reads a frametimes file. Its times are cumulative, so N rows are N-1 frames.
func (c *Capture) fraps(h header) *format {
	index, clock := h.find("frame"), h.find("time(ms)")
	if index < 0 || clock < 0 {
		return nil
	}
	stream := c.newStream()
	var lastIndex, lastTime float64
	started := false
	return &format{name: "Fraps", columns: []int{index, clock}, read: func(r *row) error {
		now, err := r.number(clock)
		if err != nil {
			return err
		}
		number, err := r.whole(index)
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
