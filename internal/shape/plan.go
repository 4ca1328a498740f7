// Package shape says how to walk a Go value. Reflection runs once for each type, and makes a plan that
// saves, checksums, differences and the codec all follow.
package shape

import (
	"fmt"
	"hash/fnv"
	"reflect"
	"slices"
)

// A Role is what a type is to a game's state.
type Role uint8

// The roles.
const (
	State     Role = iota
	LeftAlone      // its insides are never read or written
	Pool           // a sync.Pool, which a restore empties
	Reflected      // a reflect.Value, which stands for what it refers to
	Custom         // the game saves it
	Refused        // it cannot be saved rightly
)

// A Plan describes one type.
type Plan struct {
	Type      reflect.Type
	Kind      reflect.Kind
	Size      uintptr
	Role      Role
	Unchecked bool // it is saved, but left out of checksums and differences

	Number uint32 // among the plans of its planner
	ID     uint64 // the same in every build that has the same type

	Fields []Field
	Elem   *Plan  // of a pointer, slice or array; the entry of a map; what a Custom is saved as
	Saver  *Saver // of a Custom

	Layout // is set once the plans that this one holds are complete
}

// A Field is one of a struct's.
type Field struct {
	Name      string
	Tag       reflect.StructTag
	Offset    uintptr
	Plan      *Plan
	LeftOut   bool
	Unchecked bool
}

// A Saver is the game's own saving of a type. Its functions take pointers.
type Saver struct {
	As            reflect.Type
	Save, Restore func(live, saved reflect.Value)
}

// A Rule is what a game says of a type, or of some of its fields.
type Rule struct {
	Type               reflect.Type
	Fields             []string
	LeftOut, Unchecked bool
	Saver              *Saver
}

// A Planner makes and keeps plans. It is for one goroutine.
type Planner struct {
	rules []Rule
	plans map[reflect.Type]*Plan
	all   []*Plan // in order of Number
}

// NewPlanner returns a planner, or an error for a rule that names no field or would be ignored.
func NewPlanner(rules ...Rule) (*Planner, error) {
	for _, rule := range rules {
		for _, name := range rule.Fields {
			if rule.Type.Kind() != reflect.Struct || !hasField(rule.Type, name) {
				return nil, fmt.Errorf("the type %v has no field %q", rule.Type, name)
			}
		}
	}
	return &Planner{rules: rules, plans: map[reflect.Type]*Plan{}}, nil
}

// Default returns a planner with no rules.
func Default() *Planner { return &Planner{plans: map[reflect.Type]*Plan{}} }

func hasField(t reflect.Type, name string) bool {
	field, found := t.FieldByName(name)
	return found && len(field.Index) == 1
}

// All returns the plans that have been made.
func (p *Planner) All() []*Plan { return p.all }

// Of returns the plan of a type.
func (p *Planner) Of(t reflect.Type) *Plan {
	first := len(p.all)
	plan := p.describe(t)
	for _, made := range p.all[first:] {
		made.lay()
	}
	return plan
}

func (p *Planner) describe(t reflect.Type) *Plan {
	if plan := p.plans[t]; plan != nil {
		return plan
	}
	plan := &Plan{Type: t, Kind: t.Kind(), Size: t.Size(), Role: roleOf(t), Number: uint32(len(p.all)), ID: idOf(t)}
	p.plans[t], p.all = plan, append(p.all, plan)
	for _, rule := range p.rules {
		if rule.Type == t && len(rule.Fields) == 0 {
			plan.obey(rule)
		}
	}
	switch {
	case plan.Role == Custom:
		plan.Elem = p.describe(plan.Saver.As)
	case plan.Role != State:
	case plan.Kind == reflect.Struct:
		plan.Fields = p.fieldsOf(t)
	case plan.Kind == reflect.Pointer, plan.Kind == reflect.Slice, plan.Kind == reflect.Array:
		plan.Elem = p.describe(t.Elem())
	case plan.Kind == reflect.Map:
		plan.Elem = p.describe(reflect.StructOf([]reflect.StructField{
			{Name: "Key", Type: t.Key(), Tag: entryTag}, {Name: "Value", Type: t.Elem()},
		}))
	}
	return plan
}

// entryTag tells the struct that stands for a map's entry from any of a game's.
const entryTag = `gameloop:"entry"`

// IsEntry reports whether the plan is of a map's entry: a struct of its key and its value.
func (p *Plan) IsEntry() bool { return len(p.Fields) == 2 && p.Fields[0].Tag == entryTag }

func (p *Plan) obey(rule Rule) {
	p.Unchecked = p.Unchecked || rule.Unchecked
	switch {
	case rule.LeftOut:
		p.Role = LeftAlone
	case rule.Saver != nil:
		p.Role, p.Saver = Custom, rule.Saver
	}
}

func (p *Planner) fieldsOf(t reflect.Type) (fields []Field) {
	for f := range t.Fields() {
		unchecked := f.Tag.Get("gameloop") == "unchecked"
		field := Field{Name: f.Name, Tag: f.Tag, Offset: f.Offset, LeftOut: LeftOut(f), Unchecked: unchecked}
		for _, rule := range p.rules {
			if rule.Type == t && slices.Contains(rule.Fields, f.Name) {
				field.LeftOut, field.Unchecked = field.LeftOut || rule.LeftOut, field.Unchecked || rule.Unchecked
			}
		}
		if !field.LeftOut {
			field.Plan = p.describe(trueType(t, f))
		}
		fields = append(fields, field)
	}
	return fields
}

// LeftOut reports whether a field is blank, or tagged as not state.
func LeftOut(field reflect.StructField) bool {
	return field.Name == "_" || field.Tag.Get("gameloop") == "-"
}

// idOf hashes a type's name, and the names and types of its own fields.
func idOf(t reflect.Type) uint64 {
	hash := fnv.New64a()
	for ; t.Kind() == reflect.Pointer && t.Name() == ""; t = t.Elem() {
		_, _ = hash.Write([]byte("*")) // A hash takes any bytes.
	}
	_, _ = fmt.Fprint(hash, t.PkgPath(), " ", t, " ", t.Kind())
	if t.Kind() == reflect.Struct && roleOf(t) == State {
		for field := range t.Fields() {
			_, _ = fmt.Fprint(hash, " ", field.Name, " ", field.Type)
		}
	}
	return hash.Sum64()
}
