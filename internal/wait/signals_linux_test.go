package wait

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"runtime/pprof"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func TestSignalsAndTheProfilerEndNoWaitEarly(t *testing.T) {
	if pprof.StartCPUProfile(io.Discard) == nil {
		defer pprof.StopCPUProfile()
	}
	signal.Notify(make(chan os.Signal, 1), syscall.SIGUSR1)
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	thread, done := unix.Gettid(), make(chan struct{})
	defer close(done)
	go func() {
		for {
			select {
			case <-done:
				return
			case <-time.After(100 * us):
				_ = unix.Tgkill(os.Getpid(), thread, syscall.SIGUSR1)
			}
		}
	}()
	sleepsFully(t, NewSleeper(), 100)
}

// inChild runs the calling test again in a new process, and reports whether
// this is that process. meddle runs in the parent until the child ends.
func inChild(t *testing.T, meddle func(*os.Process)) bool {
	t.Helper()
	if os.Getenv("WAIT_TEST_CHILD") != "" {
		return true
	}
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env, child.Stdout, child.Stderr = append(os.Environ(), "WAIT_TEST_CHILD=1"), t.Output(), t.Output()
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	ended := make(chan error)
	go func() { ended <- child.Wait() }()
	for {
		select {
		case err := <-ended:
			if err != nil {
				t.Fatal(err)
			}
			return false
		case <-time.After(5 * time.Millisecond):
			meddle(child.Process)
		}
	}
}

func TestStopAndContinueEndNoWaitEarly(t *testing.T) {
	if inChild(t, func(child *os.Process) {
		_ = child.Signal(syscall.SIGSTOP) // It fails only once the child has ended.
		time.Sleep(2 * time.Millisecond)
		_ = child.Signal(syscall.SIGCONT)
	}) {
		sleepsFully(t, NewSleeper(), 100)
	}
}

func TestSleepsWithNoFreeDescriptor(t *testing.T) {
	if !inChild(t, func(*os.Process) {}) {
		return
	}
	time.Sleep(time.Millisecond) // Go's own timers need its poller.
	if err := unix.Setrlimit(unix.RLIMIT_NOFILE, &unix.Rlimit{}); err != nil {
		t.Fatal(err)
	}
	s := NewSleeper()
	if sleepsFully(t, s, 10); s.bell.system {
		t.Error("a timerfd was opened past the limit")
	}
}

func TestALargeTimerSlackRulesOutTheKernelSleep(t *testing.T) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		runtime.LockOSThread() // The thread ends with the goroutine, and its slack with it.
		for slack, want := range map[time.Duration]bool{50 * us: true, 40 * time.Millisecond: false} {
			if err := unix.Prctl(unix.PR_SET_TIMERSLACK, uintptr(slack), 0, 0, 0); err != nil || canHold() != want {
				t.Errorf("with a slack of %v, canHold is %v: %v", slack, !want, err)
			}
		}
	}()
	<-done
}

func TestOverrunIsJudgedByTheProcesssOwnCPUs(t *testing.T) {
	// In each second, CPU 0 is idle and CPU 1 is full.
	stat := func(steps int) []byte {
		return fmt.Appendf(nil, "cpu  %[1]d 0 0 %[1]d 0 0 0 0 0 0\ncpu0 0 0 0 %[1]d 0 0 0 0 0 0\ncpu1 %[1]d 0 0 0 0 0 0 0 0 0\nprocs_running 90\n", steps)
	}
	for cpu, want := range []bool{false, true} {
		var own unix.CPUSet
		var l load
		own.Set(cpu)
		l.update(stat(100), &own)
		// The second reading is too soon to tell anything new.
		if got, soon := l.update(stat(200), &own), l.update(stat(200), &own); got != want || soon != want {
			t.Errorf("on CPU %d: %v, then %v", cpu, got, soon)
		}
	}
}
