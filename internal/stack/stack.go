// Package stack finds out where another goroutine is, cheaply enough for a game that ships.
//
// It reads the goroutine profile, which stops the world only for a moment at its start and
// end. runtime.Stack keeps it stopped throughout, for 68 ms with 10,000 goroutines, and
// the flight recorder costs 1.5% of a core while nothing goes wrong.
package stack

import (
	"fmt"
	"path"
	"reflect"
	"regexp"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
)

const library = "github.com/gameloop-go/gameloop"

// A Call is one level of a stack. File has no directories, which would be the builder's.
type Call struct {
	Function string `json:"function"`
	File     string `json:"file"`
	Line     int    `json:"line"`
}

func (c Call) String() string { return fmt.Sprintf("%s (%s:%d)", c.Function, c.File, c.Line) }

// packagePath is a package's folders, less the last before a major version.
var packagePath = regexp.MustCompile(`^.*/([^/]+)/v\d+\.|^.*/`)

// Short is a function's name as a person would write it, such as "ai.findPath".
func Short(function string) string {
	return strings.TrimPrefix(packagePath.ReplaceAllString(function, "$1."), ".")
}

// A Stack is where a goroutine was, and what it did there.
type Stack struct {
	Function string `json:"function"` // the innermost of the game's own, if any
	State    string `json:"state"`
	Calls    []Call `json:"stack"` // from the innermost
}

func (s Stack) String() string {
	text := strings.TrimPrefix(s.Function+", "+s.State, ", ")
	for _, call := range s.Calls {
		text += "\n\t" + call.String()
	}
	return text
}

const (
	running  = "running"
	runnable = "runnable, but not run"

	uninterruptible = "in code that cannot be interrupted, such as a large copy"
)

// states are told by the functions that the game's own has called. The first to match counts.
var states = []struct {
	name     string
	prefixes []string
}{
	{"collecting garbage", []string{"runtime.GC", "runtime.gcAssistAlloc", "runtime.gcStart"}},
	{"sleeping", []string{"time.Sleep"}},
	{"waiting on a mutex", []string{"internal/sync.runtime_SemacquireMutex", "sync.runtime_SemacquireRWMutex"}},
	{"waiting on a wait group", []string{"sync.runtime_SemacquireWaitGroup"}},
	{"waiting on a condition", []string{"sync.runtime_notifyListWait"}},
	{"waiting on a channel", []string{"runtime.chanrecv", "runtime.chansend", "runtime.selectgo", "runtime.block"}},
	{"waiting for input or output", []string{"internal/poll.runtime_pollWait"}},
	{"in a system call", []string{"syscall.", "golang.org/x/sys/", "internal/syscall/"}},
	{"in a cgo call", []string{"runtime.cgocall"}},
	{"allocating", []string{"runtime.mallocgc", "runtime.growslice", "runtime.makeslice"}},
	{runnable, []string{"runtime.Gosched"}},
}

// loopBody is what the compiler adds to a function's name inside a range over Frames or Ticks.
var loopBody = regexp.MustCompile(`(-range\d+)+$`)

func calls(pcs []uintptr) (all []Call) {
	frames := runtime.CallersFrames(pcs)
	for more := len(pcs) > 0; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if strings.Contains(frame.Function, ".func") && isStandard(frame.File) {
			// A closure of an inlined function is named after the function that it was inlined into.
			frame.Function = closureOwner(frame.Function, frame.File)
		}
		all = append(all, Call{loopBody.ReplaceAllString(frame.Function, ""), path.Base(frame.File), frame.Line})
	}
	return all
}

// isStandard reports whether a file is one of the packages that hand out closures, as their iterators do.
func isStandard(file string) bool {
	folder := path.Dir(file)
	return path.Dir(folder) == standardRoot() && slices.Contains([]string{"maps", "slices", "iter", "strings", "bytes", "sort", "sync"}, path.Base(folder))
}

// standardRoot is the folder of the standard library as the build has it, which under -trimpath is ".".
var standardRoot = sync.OnceValue(func() string {
	f := runtime.FuncForPC(reflect.ValueOf(runtime.GC).Pointer())
	file, _ := f.FileLine(f.Entry())
	return path.Dir(path.Dir(file))
})

func closureOwner(function, file string) string {
	owner := path.Base(path.Dir(file)) + "."
	if strings.HasPrefix(function, owner) {
		return function
	}
	return owner + function[strings.LastIndex(function, ".func")+1:]
}

// describe names the game's function among calls. A crowded process has more goroutines
// waiting for a CPU than on one, so one that could run most likely did not.
func describe(all []Call, crowded bool) Stack {
	s, inner := Stack{State: running}, all
	if own := slices.IndexFunc(all, isOwn); own >= 0 {
		s.Function, inner = all[own].Function, all[:own]
	}
	if crowded {
		s.State = runnable
	}
	for _, state := range slices.Backward(states) {
		if slices.ContainsFunc(inner, func(c Call) bool { return hasAnyPrefix(c.Function, state.prefixes) }) {
			s.State = state.name
		}
	}
	s.Calls = slices.DeleteFunc(slices.Clone(all), func(c Call) bool {
		return hasAnyPrefix(c.Function, []string{"runtime.gopark", "runtime.asyncPreempt", "runtime.goexit", tagPrefix})
	})
	return s
}

func hasAnyPrefix(s string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}

// isOwn is false for the standard library, this one, other dependencies and cgo's stubs.
func isOwn(c Call) bool {
	name := strings.ReplaceAll(c.Function, "%2e", ".")
	switch {
	case strings.Contains(name, "._Cfunc_"), strings.Contains(name, "._C2func_"):
		return false
	case strings.HasPrefix(name, "main."), strings.HasSuffix(c.File, "_test.go"):
		return true
	case inModule(name, library):
		return hasAnyPrefix(name, []string{library + "/cmd/", library + "/examples/"})
	}
	return slices.ContainsFunc(ownModules(), func(module string) bool { return inModule(name, module) })
}

func inModule(function, module string) bool {
	return hasAnyPrefix(function, []string{module + ".", module + "/"})
}

// ownModules are the main one, and those that were built from a folder beside it.
var ownModules = sync.OnceValue(func() (modules []string) {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return nil
	}
	for _, module := range info.Deps {
		if module.Version == "(devel)" || module.Replace != nil && module.Replace.Version == "(devel)" {
			modules = append(modules, module.Path)
		}
	}
	return append(modules, info.Main.Path)
})
