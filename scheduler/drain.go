package scheduler

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
)

// mostNamed keeps the error of a Drain readable.
const mostNamed = 10

// Drain makes Add fail from now on, and ends every room. Each gets one call of save, as
// if it were posted, and runs no frame after that. Saves that block run side by side.
// With a nil save, rooms play on until they end by themselves.
//
// Drain returns once every room has ended, or when ctx does, whatever is stuck. A save
// that has not begun by then never does. The error names the rooms that were not saved,
// and why. Drain may be called again, as with a save after a wait with none, but no room
// is offered a second save.
func (s *Scheduler) Drain(ctx context.Context, save func(*Room) error) error {
	s.mu.Lock()
	if s.stopped {
		s.mu.Unlock()
		return ErrStopped
	}
	s.draining = true
	rooms := slices.Collect(maps.Values(s.rooms))
	for _, room := range rooms {
		if save == nil || room.is(removed) {
			continue
		}
		s.post(room, func() {
			if room.unsaved = ctx.Err(); room.unsaved == nil {
				room.unsaved = save(room)
			}
		})
		s.remove(room, nil)
	}
	s.mu.Unlock()

	var failures []error
	for _, room := range rooms {
		if err := awaitEnd(ctx, room); err != nil {
			failures = append(failures, fmt.Errorf("room %q: %w", room.name, err))
		}
	}
	if len(failures) == 0 {
		return nil
	}
	return fmt.Errorf("scheduler: %d of %d rooms did not end well: %w", len(failures), len(rooms), errors.Join(failures[:min(len(failures), mostNamed)]...))
}

func awaitEnd(ctx context.Context, room *Room) error {
	select {
	case <-room.done:
	case <-ctx.Done():
	}
	select {
	case <-room.done:
		return cmp.Or(room.err, room.unsaved)
	default:
		return ctx.Err()
	}
}
