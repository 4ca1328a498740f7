//go:build unix

package main

import "syscall"

// fileLimit returns how many files and sockets the process may have open.
func fileLimit() int {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) != nil {
		return usualFileLimit
	}
	return int(min(limit.Cur, 1<<20))
}
