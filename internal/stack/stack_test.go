package stack

import (
	"path"
	"runtime"
	"sync"
	"testing"
	"time"
)

func stackOf(functions ...string) (all []Call) {
	for _, function := range functions {
		all = append(all, Call{Function: function})
	}
	return all
}

func TestTheInnermostOfTheGamesOwnIsNamed(t *testing.T) {
	for _, c := range []struct {
		calls           []Call
		crowded         bool
		function, state string
	}{
		{stackOf("sort.Slice", "main.findPath", library+".(*Loop).runTicks", "main.main"), false, "main.findPath", running},
		{stackOf("main.findPath"), true, "main.findPath", runnable},
		{stackOf("runtime.cgocall", "main._Cfunc_load", "main.load"), true, "main.load", "in a cgo call"},
		{stackOf("syscall.Syscall", "os.ReadFile", "example.com/engine.Load", "main.load"), false, "main.load", "in a system call"},
		{stackOf("runtime.gcAssistAlloc", "runtime.mallocgc", "main.spawn"), false, "main.spawn", "collecting garbage"},
		{stackOf("runtime.mallocgc", "main.spawn"), false, "main.spawn", "allocating"},
		{stackOf("main.less", "runtime.cgocall", "main.sort"), false, "main.less", running},
		{stackOf("time.Sleep", "example.com/engine.Run"), false, "", "sleeping"},
	} {
		if got := describe(c.calls, c.crowded); got.Function != c.function || got.State != c.state {
			t.Errorf("%v: got %s, %s", c.calls, got.Function, got.State)
		}
	}
}

func TestSnapshotsTakeAtMostTheirShare(t *testing.T) {
	const cost, run = 7 * time.Millisecond, time.Minute
	var b budget
	var spent time.Duration
	for at := time.Duration(0); at < run; at += 10 * time.Millisecond {
		if b.allows(time.Unix(0, 0).Add(at), true) {
			b.spent, spent = b.spent+cost, spent+cost
		}
	}
	if share := spent.Seconds() / run.Seconds(); share < 0.009 || share > 0.011 {
		t.Errorf("snapshots took %.2f%% of the time", 100*share)
	}
	if b.spent = mostSaved * 3 / 4; b.allows(b.at, false) || !b.allows(b.at, true) {
		t.Error("nothing is kept for a hitch's first sample")
	}
}

func FuzzParse(f *testing.F) {
	f.Add("goroutine profile: total 2\n1 @ 0x47f2ae 0x4c01d1\n# labels: {\"a\":\"b\"}\n#\t0x4c01d0\tmain.f+0x1\ta @ b.go:1\n")
	f.Fuzz(func(t *testing.T, profile string) {
		if groups := parse(profile); len(groups) > len(profile)/3 {
			t.Errorf("%d groups", len(groups))
		}
	})
}

func TestShortNames(t *testing.T) {
	for long, want := range map[string]string{"main.f": "main.f", "example.com/game/ai.(*T).f": "ai.(*T).f", "example.com/engine/v2.Run": "engine.Run"} {
		if got := Short(long); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAClosureOfTheStandardLibraryIsNotTheGames(t *testing.T) {
	if !isStandard(path.Join(standardRoot(), "maps/iter.go")) || isStandard("example.com/game/maps/iter.go") {
		t.Errorf("with the root %q, a file is misjudged", standardRoot())
	}
	if got := closureOwner("main.tick.Keys[...].func1", "maps/iter.go"); got != "maps.func1" {
		t.Errorf("got %s", got)
	}
}

func TestASnapshotThatWasHeldUpNamesNoFunction(t *testing.T) {
	s := &Snapshot{heldUp: true}
	if got := s.describe(stackOf("main.next")); got.Function != "" || got.State != uninterruptible {
		t.Errorf("got %v", got)
	}
	if got := s.describe(stackOf("time.Sleep", "main.load")); got.Function != "main.load" {
		t.Errorf("got %v", got)
	}
}

func TestATagIsReadFromTheStackAndUsedAgain(t *testing.T) {
	var nest func(depth int)
	nest = func(depth int) {
		var group sync.WaitGroup
		defer group.Wait()
		group.Go(func() {
			Tagged(func(tag Tag) {
				pcs := make([]uintptr, deepest)
				if got := tagOf(calls(pcs[:runtime.Callers(0, pcs)])); got != tag || tag > 40 {
					t.Errorf("the tag %d reads as %d", tag, got)
				}
				if depth > 0 {
					nest(depth - 1)
				}
			})
		})
	}
	for range 20 {
		nest(9)
	}
}
