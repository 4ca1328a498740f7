package input

import (
	"runtime"
	"sync"
	"weak"
)

// parts has a weak pointer to each State that is the More of another, by its value. Package unique does
// the same, but encoders cannot follow its handles.
var parts sync.Map

// intern returns the one pointer for all parts that are equal to this, so that States that overflow still
// compare with ==. The part must not be changed afterwards.
func intern[B comparable](part *State[B]) *State[B] {
	if part == nil {
		return nil
	}
	part.More = intern(part.More)
	value, pointer := *part, weak.Make(part)
	for {
		known, found := parts.LoadOrStore(value, pointer)
		if !found {
			runtime.AddCleanup(part, func(value State[B]) { parts.CompareAndDelete(value, pointer) }, value)
			return part
		}
		if same := known.(weak.Pointer[State[B]]).Value(); same != nil && *same == value {
			return same
		}
		parts.CompareAndDelete(value, known)
	}
}
