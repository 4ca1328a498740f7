package stack

import "sync"

// A Tag names a goroutine that this library owns. It is written in the goroutine's stack, as a call for each binary
// digit, because a profiler's label would replace the user's own and be replaced by them.
type Tag int

var tags struct {
	sync.Mutex
	made int
	free []Tag
}

// Tagged calls f under a tag that no other goroutine has meanwhile.
func Tagged(f func(Tag)) {
	tags.Lock()
	if len(tags.free) == 0 {
		tags.made++
		tags.free = append(tags.free, Tag(tags.made))
	}
	tag := tags.free[0]
	tags.free = tags.free[1:]
	tags.Unlock()
	defer func() {
		tags.Lock()
		defer tags.Unlock()
		tags.free = append(tags.free, tag)
	}()
	tagDigits(tag, tag, f)
}

func tagDigits(rest, tag Tag, f func(Tag)) {
	switch {
	case rest == 0:
		f(tag)
	case rest%2 == 0:
		tagZero(rest, tag, f)
	default:
		tagOne(rest, tag, f)
	}
}

func tagZero(rest, tag Tag, f func(Tag)) { tagDigits(rest/2, tag, f) }
func tagOne(rest, tag Tag, f func(Tag))  { tagDigits(rest/2, tag, f) }

const tagPrefix = library + "/internal/stack.tag"

func tagOf(all []Call) (tag Tag) {
	for _, call := range all {
		switch call.Function {
		case tagPrefix + "Zero":
			tag *= 2
		case tagPrefix + "One":
			tag = 2*tag + 1
		}
	}
	return tag
}

// Tagged returns the stack of the goroutine with a tag, if it is inside one of the functions, which are named from the
// library's root. A stack that is too deep to show any tag stands in, if there is only one.
func (s *Snapshot) Tagged(tag Tag, functions ...string) (Stack, bool) {
	var cutOff [][]Call
	for _, g := range s.groups {
		all := calls(g.pcs)
		if len(all) >= deepest {
			cutOff = append(cutOff, all)
		} else if tagOf(all) == tag && hasOneOf(all, functions) {
			return s.describe(all), true
		}
	}
	if len(cutOff) == 1 {
		return s.describe(cutOff[0]), true
	}
	return Stack{}, false
}
