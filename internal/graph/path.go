package graph

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gameloop-go/gameloop/internal/shape"
)

// A path of more than so many steps has its middle left out.
const mostSteps = 12

// joinPath takes the steps from the last to the first, and returns a path such as "units[3].hp".
func joinPath(steps []string) string {
	steps = slices.DeleteFunc(steps, func(step string) bool { return step == "" })
	slices.Reverse(steps)
	if over := len(steps) - mostSteps; over > 0 {
		steps = slices.Replace(steps, mostSteps/2, mostSteps/2+over, fmt.Sprintf(".(%d more)", over))
	}
	if len(steps) == 0 {
		return "the whole state"
	}
	return strings.TrimPrefix(strings.Join(steps, ""), ".")
}

// pathTo names a value of some plan at an offset in a region. With no plan it names the innermost one there.
func (s *Save) pathTo(index int32, offset uintptr, of *shape.Plan) string {
	var steps []string
	for ; index >= 0; index, offset, of = s.regions[index].parent, s.regions[index].from, nil {
		r := &s.regions[index]
		item := r.plan
		if r.kind == entries {
			item = item.Elem
		}
		size := max(item.Size, 1)
		steps = append(steps, item.Label(offset%size, of))
		switch {
		case r.kind == entries:
			steps = append(steps, "[]")
		case r.kind == items:
			steps = append(steps, fmt.Sprintf("[%d]", offset/size))
		case r.kind == fixed && r.parent < 0:
			steps = append(steps, fmt.Sprintf("included[%d]", offset/size))
		}
	}
	return joinPath(steps)
}
