//go:build !linux

package wait

// cpusOverrun is not known here, and only Linux is known to punish spinning.
func cpusOverrun() bool { return false }
