//go:build !linux && !darwin && !windows

package wait

import (
	"errors"
	"time"
)

// shortSpinLimit is a guess, as these systems have only Go's timers.
const shortSpinLimit = 500 * time.Microsecond

func openSystemAlarm() (alarm, error) { return nil, errors.ErrUnsupported }
