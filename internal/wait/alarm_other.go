//go:build !linux && !darwin && !windows

package wait

import "errors"

// coarseness scales the spin to how late this system's timer tends to be.
const coarseness = 1

func openSystemAlarm() (alarm, error) { return nil, errors.ErrUnsupported }
