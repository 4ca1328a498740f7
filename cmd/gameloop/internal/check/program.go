package check

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A Finding is a line that can make a tick come out differently, or all such lines of one dependency.
type Finding struct {
	Position
	Kind       Kind   `json:"kind"`
	Cause      string `json:"cause"`
	Cure       string `json:"cure"`
	Calls      []Step `json:"calls"`                // from a tick
	Dependency string `json:"dependency,omitempty"` // its module
	Fixable    bool   `json:"fixable"`

	edits []edit
}

// A Step is a function on the way from a tick, and the line at which it goes on.
type Step struct {
	Function string `json:"function"`
	Position
}

func (f Finding) text() string {
	var calls []string
	for _, step := range f.Calls {
		calls = append(calls, fmt.Sprintf("%s (line %d)", step.Function, step.Line))
	}
	return fmt.Sprintf("%s\n\tcure: %s\n\tfrom: %s", f.Cause, f.Cure, strings.Join(calls, " > "))
}

func (f Finding) String() string { return fmt.Sprint(f.Position, ": ", f.text()) }

// A program is the call graph of all summaries.
type program struct {
	Options
	nodes     map[string][]part
	ticks     []string
	types     []methodSet
	stored    map[string]bool
	writes    map[string][]string
	unmatched []string // names among Options.Ticks
}

// A part is what one package adds to a node.
type part struct {
	*node
	*summary
}

func newProgram(fact *programFact, options Options) *program {
	p := &program{Options: options, nodes: map[string][]part{}, stored: map[string]bool{}, writes: map[string][]string{}}
	p.unmatched = slices.Clone(options.Ticks)
	for _, path := range slices.Sorted(maps.Keys(fact.Packages)) {
		s := fact.Packages[path]
		for key, n := range s.Nodes {
			p.nodes[key] = append(p.nodes[key], part{n, s})
			for _, name := range options.Ticks {
				if strings.HasSuffix("."+n.Name, "."+strings.NewReplacer("(", "", ")", "", "*", "").Replace(name)) && !strings.Contains(n.Name, " ") && s.Own {
					p.ticks = append(p.ticks, key)
					p.unmatched = slices.DeleteFunc(p.unmatched, func(other string) bool { return other == name })
				}
			}
		}
		for key, conditions := range s.Writes {
			p.writes[key] = append(p.writes[key], conditions...)
		}
		if s.Own {
			p.ticks = append(p.ticks, s.Ticks...)
		}
		p.types = append(p.types, s.Types...)
		maps.Copy(p.stored, s.Stored)
	}
	slices.Sort(p.ticks)
	return p
}

// A route is how the search came to a node.
type route struct {
	key   string
	steps []Step
	entry Position // the last line of the game's own on the way
}

// findings searches breadth first, so that each has the shortest way from a tick.
func (p *program) findings() []Finding {
	var found collection
	var queue []route
	seen := map[string]bool{}
	visit := func(r route) {
		if !seen[r.key] {
			seen[r.key], queue = true, append(queue, r)
		}
	}
	for _, tick := range p.ticks {
		visit(route{key: tick})
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, n := range p.nodes[queue[0].key] {
			for _, h := range n.Hazards {
				if p.counts(h) {
					found.add(h, n.summary, queue[0].through(n, h.At))
				}
			}
			for _, c := range n.Calls {
				next := queue[0].through(n, c.At)
				for _, next.key = range p.targetsOf(c) {
					visit(next)
				}
			}
		}
	}
	return found.sorted()
}

func (r route) through(n part, at Position) route {
	if n.Name != "" {
		r.steps = append(slices.Clip(r.steps), Step{n.Name, at})
		if n.Own {
			r.entry = at
		}
	}
	return r
}

func (p *program) counts(h hazard) bool {
	if p.NoFloats && (h.Kind == Math || h.Kind == Fused) {
		return false
	}
	return len(h.IfWrites) == 0 || p.writesAny(h.IfWrites, map[string]bool{})
}

func (p *program) writesAny(conditions []string, seen map[string]bool) bool {
	return slices.ContainsFunc(conditions, func(condition string) bool {
		if seen[condition] {
			return false
		}
		seen[condition] = true
		return condition == surely || p.writesAny(p.writes[condition], seen)
	})
}

func (p *program) targetsOf(c call) (keys []string) {
	switch {
	case p.stored[c.Unless]:
		return nil
	case c.Interface == nil:
		return []string{c.To}
	}
	for _, methods := range p.types {
		if !slices.ContainsFunc(c.Interface, methods.lacks) {
			keys = append(keys, methods[c.To].Node)
		}
	}
	slices.Sort(keys)
	return keys
}

func (methods methodSet) lacks(wanted method) bool {
	m, found := methods[wanted.Name]
	return !found || m.Signature != wanted.Signature && m.Signature != "" && wanted.Signature != ""
}

// A collection has each of the game's findings once, and sums up those of each dependency.
type collection struct {
	own          []Finding
	dependencies []*dependency
}

type dependency struct {
	Finding
	lines map[Kind][]Position
}

func (c *collection) add(h hazard, in *summary, way route) {
	f := Finding{Position: h.At, Kind: h.Kind, Cause: h.Cause, Cure: h.Cure, Calls: way.steps, Fixable: h.Edits != nil && h.At.Offset != unknownOffset, edits: h.Edits}
	if in.Own {
		// Nested products begin at the same place, and are told apart by their edits.
		if !slices.ContainsFunc(c.own, func(o Finding) bool {
			return o.Position == f.Position && o.Kind == f.Kind && slices.Equal(o.edits, f.edits)
		}) {
			c.own = append(c.own, f)
		}
		return
	}
	i := slices.IndexFunc(c.dependencies, func(d *dependency) bool { return d.Dependency == in.Module })
	if i < 0 {
		i = len(c.dependencies)
		first := Finding{Position: way.entry, Kind: "dependency", Calls: way.steps, Dependency: in.Module}
		c.dependencies = append(c.dependencies, &dependency{first, map[Kind][]Position{}})
	}
	if lines := c.dependencies[i].lines; !slices.Contains(lines[h.Kind], h.At) {
		lines[h.Kind] = append(lines[h.Kind], h.At)
	}
}

func (c *collection) sorted() []Finding {
	all := c.own
	for _, d := range c.dependencies {
		var kinds, cures []string
		for _, kind := range slices.Sorted(maps.Keys(d.lines)) {
			kinds = append(kinds, fmt.Sprintf("\n\t%s: %d, the first at %v", kind, len(d.lines[kind]), d.lines[kind][0]))
		}
		if len(d.lines[Fused]) > 0 {
			cures = append(cures, "for fused, "+noFusing)
		}
		if len(cures) < len(kinds) {
			cures = append(cures, "no flag cures the other kinds, so copy the module, name the copy with replace in go.mod, and check again")
		}
		d.Cause = fmt.Sprintf("this leads into %s, which has lines that can make a tick come out differently%s", d.Dependency, strings.Join(kinds, ""))
		d.Cure = strings.Join(cures, "; ")
		all = append(all, d.Finding)
	}
	slices.SortStableFunc(all, func(a, b Finding) int { return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, a.Column-b.Column) })
	return all
}
