package scheduler_test

import (
	"syscall"
	"time"
)

func blockThread(d time.Duration) {
	for left := syscall.NsecToTimespec(int64(d)); syscall.Nanosleep(&left, &left) != nil; {
	}
}
