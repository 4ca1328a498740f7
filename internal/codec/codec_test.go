package codec

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"net/netip"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
	"unsafe"

	"pgregory.net/rapid"
)

// Types with coders of their own.
type (
	honest  struct{ n uint8 }
	lossy   struct{ kept, lost uint8 }
	oneWay  struct{ N int }
	wrapped struct { // It has no fields to fall back on.
		kept, lost uint8
		event      error
	}
	command struct{ event error }
)

func (h honest) AppendBinary(data []byte) ([]byte, error)  { return append(data, h.n), nil }
func (h *honest) UnmarshalBinary(data []byte) error        { return first(data, &h.n) }
func (l lossy) AppendBinary(data []byte) ([]byte, error)   { return append(data, l.kept), nil }
func (l *lossy) UnmarshalBinary(data []byte) error         { return first(data, &l.kept) }
func (w wrapped) AppendBinary(data []byte) ([]byte, error) { return append(data, w.kept), nil }
func (w *wrapped) UnmarshalBinary(data []byte) error       { return first(data, &w.kept) }
func (oneWay) MarshalJSON() ([]byte, error)                { return []byte(`"gone"`), nil }
func (c command) MarshalText() ([]byte, error)             { return []byte(c.event.Error()), nil }

func (c *command) UnmarshalText(text []byte) error {
	c.event = errors.New(string(text))
	return nil
}

func first(data []byte, into *uint8) error {
	if len(data) != 1 {
		return errors.New("one byte, please")
	}
	*into = data[0]
	return nil
}

type (
	left  struct{ X int }
	right struct{ X int }
	twins struct {
		*left
		*right
	}
	promoted struct {
		honest
		Fire bool
	}
	tree struct{ kids []tree }
)

var leaves = []reflect.Type{
	reflect.TypeFor[bool](), reflect.TypeFor[int](), reflect.TypeFor[int8](), reflect.TypeFor[int32](), reflect.TypeFor[uint](),
	reflect.TypeFor[uint16](), reflect.TypeFor[uint64](), reflect.TypeFor[float32](), reflect.TypeFor[float64](),
	reflect.TypeFor[complex64](), reflect.TypeFor[complex128](), reflect.TypeFor[string](), reflect.TypeFor[honest](),
	reflect.TypeFor[lossy](), reflect.TypeFor[oneWay](), reflect.TypeFor[twins](), reflect.TypeFor[promoted](), reflect.TypeFor[tree](),
	reflect.TypeFor[wrapped](), reflect.TypeFor[any](), reflect.TypeFor[func()](),
}

func drawType(t *rapid.T, depth int) reflect.Type {
	switch rapid.IntRange(0, min(depth, 1)*7).Draw(t, "kind") {
	case 0:
		return rapid.SampledFrom(leaves).Draw(t, "leaf")
	case 1:
		return reflect.PointerTo(drawType(t, depth-1))
	case 2:
		return reflect.SliceOf(drawType(t, depth-1))
	case 3:
		return reflect.ArrayOf(rapid.IntRange(0, 3).Draw(t, "length"), drawType(t, depth-1))
	case 4:
		return reflect.MapOf(rapid.SampledFrom(leaves[:14]).Draw(t, "key"), drawType(t, depth-1))
	}
	fields := make([]reflect.StructField, rapid.IntRange(0, 4).Draw(t, "fields"))
	for i := range fields {
		tag := rapid.SampledFrom([]reflect.StructTag{``, `json:"F0"`, `json:",omitempty"`}).Draw(t, "tag")
		if fields[i] = (reflect.StructField{Name: "F" + strconv.Itoa(i), Type: drawType(t, depth-1), Tag: tag}); rapid.Bool().Draw(t, "hidden") {
			fields[i].Name, fields[i].PkgPath = "f"+strconv.Itoa(i), "codec"
		}
	}
	return reflect.StructOf(fields)
}

// fill sets a value from a seed, so that a twin can be made which the codec has not touched.
func fill(v reflect.Value, random *rand.Rand, depth int) {
	count := min(random.IntN(4)-1, depth)
	switch v = unlocked(v); v.Kind() {
	case reflect.Interface, reflect.Func:
	case reflect.Bool:
		v.SetBool(count > 0)
	case reflect.String:
		v.SetString([]string{"", "é", "\xff\x00", "<\u2028>"}[random.IntN(4)])
	case reflect.Struct:
		for i := range v.NumField() {
			fill(v.Field(i), random, depth)
		}
	case reflect.Pointer:
		if count > 0 {
			v.Set(reflect.New(v.Type().Elem()))
			fill(v.Elem(), random, depth-1)
		}
	case reflect.Map:
		if count >= 0 {
			v.Set(reflect.MakeMap(v.Type()))
		}
		for range count {
			key, item := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
			fill(key, random, depth-1)
			fill(item, random, depth-1)
			v.SetMapIndex(key, item)
		}
	case reflect.Slice:
		if count >= 0 {
			v.Set(reflect.MakeSlice(v.Type(), count, count))
		}
		fallthrough
	case reflect.Array:
		for i := range v.Len() {
			fill(v.Index(i), random, depth-1)
		}
	default: // These are 0, -0, and a signalling NaN of each width.
		bits := []uint64{0, 1 << 63, 1 << 31, 0x7ff0000000000001, 0x7f800001, random.Uint64()}[random.IntN(6)]
		copy(memory(v), bytes.Repeat(unsafe.Slice((*byte)(unsafe.Pointer(&bits)), 8), 2))
	}
}

// describe is an oracle that shares no code with the codec.
func describe(v reflect.Value) string {
	var parts []string
	switch v = unlocked(addressable(v)); v.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Map, reflect.Interface, reflect.Func:
		if v.IsNil() {
			return "nil"
		}
	}
	switch v.Kind() {
	case reflect.Pointer:
		return "&" + describe(v.Elem())
	case reflect.String:
		return strconv.Quote(v.String())
	case reflect.Struct:
		for i := range v.NumField() {
			parts = append(parts, describe(v.Field(i)))
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			parts = append(parts, describe(v.Index(i)))
		}
	case reflect.Map:
		for key, item := range v.Seq2() {
			parts = append(parts, describe(key)+":"+describe(item))
		}
		slices.Sort(parts)
	default:
		return fmt.Sprintf("%x", memory(v))
	}
	return fmt.Sprint(parts)
}

func TestAnyValueIsRefusedByNameOrComesBackEqual(t *testing.T) {
	cameBack := 0
	rapid.Check(t, func(t *rapid.T) {
		typ, seed := drawType(t, 3), rapid.Uint64().Draw(t, "seed")
		root, err := (&planner{open: map[reflect.Type]*node{}}).plan(typ, "input")
		for i := uint64(0); i < 10 && err == nil; i++ {
			value, twin, back := reflect.New(typ), reflect.New(typ), reflect.New(typ)
			fill(value.Elem(), rand.New(rand.NewPCG(seed, i)), 4)
			fill(twin.Elem(), rand.New(rand.NewPCG(seed, i)), 4)
			w := writer{budget: budget{limit: 1 << 20}, end: 1 << 20}
			if err = w.write(root, value.UnsafePointer()); err != nil {
				break
			}
			r := reader{budget: budget{limit: 1 << 20}, data: w.data}
			if err := r.read(root, back.UnsafePointer()); err != nil || len(r.data) > 0 || describe(back) != describe(twin) {
				t.Fatalf("%v: %s came back as %s, %v", typ, describe(twin), describe(back), err)
			}
			cameBack++
		}
		name := typ.String()
		if err != nil && (!strings.HasPrefix(err.Error(), "input") || !strings.Contains(name, "wrapped") && !strings.Contains(name, "interface") && !strings.Contains(name, "func")) {
			t.Fatalf("%v was refused: %v", typ, err)
		}
	})
	if cameBack == 0 {
		t.Error("every value was refused")
	}
}

func roundTrip[T any](value T) (back T, err error) {
	c, err := New[T]("input", 1<<16)
	if err != nil {
		return back, err
	}
	data, err := c.Append(nil, &value)
	if err != nil {
		return back, err
	}
	c = must(ForLayout[T]("input", 1<<16, c.Layout()))
	err = c.Decode(data, &back)
	return back, err
}

func comesBack[T any](t *testing.T, value T) {
	t.Helper()
	if back, err := roundTrip(value); err != nil || !reflect.DeepEqual(back, value) {
		t.Errorf("%v came back as %v, %v", value, back, err)
	}
}

func refused[T any](t *testing.T, value T, want string) {
	t.Helper()
	if _, err := roundTrip(value); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %.300v, want %q", err, want)
	}
}

func TestTypesOfTheStandardLibraryComeBack(t *testing.T) {
	comesBack(t, time.Unix(5, 6).UTC())
	comesBack(t, time.Unix(5, 6).In(time.FixedZone("named", 3600)))
	comesBack(t, map[netip.Addr]*big.Int{netip.MustParseAddr("::1"): big.NewInt(-7)})
	comesBack(t, rand.NewPCG(1, 2))
	comesBack(t, json.RawMessage(" 1"))
	comesBack(t, command{errors.New("by its text")})
	if now := time.Now(); !must(roundTrip(now)).Equal(now) {
		t.Error("the time differs")
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type ring struct{ next *ring }

// A bag has a coder that keeps nothing, and no fields to fall back on.
type bag struct {
	Thing any
	Cache int `json:"-"`
}

func (bag) AppendBinary(data []byte) ([]byte, error) { return data, nil }

func (b *bag) UnmarshalBinary([]byte) error {
	b.Thing = map[int][]float64{1: {0}}
	return nil
}

func TestRefusalsNameTheFieldAndTheReason(t *testing.T) {
	loop := new(ring)
	loop.next = loop
	refused(t, loop, "points to itself")
	refused(t, struct{ A []struct{ Event error } }{}, "input.A[].Event: the interface error")
	refused(t, map[*int]int{new(1): 1}, "input[key]: it would come back as another key")
	refused(t, map[time.Time]int{time.Now(): 1}, "another key")
	refused(t, map[struct {
		A int `json:"-"`
	}]int{{1}: 1}, "another key")
	refused(t, struct {
		*command
		Event error
	}{}, "input.Event: the interface")
	refused(t, struct{ W wrapped }{wrapped{lost: 1}}, "input.W.lost: the methods of codec.wrapped")
	refused(t, command{errors.ErrUnsupported}.withEvent(), "input.event")
	refused(t, struct{ Chat string }{strings.Repeat("x", 1<<16)}, "input.Chat: with it the value is too large")
	refused(t, make([]struct{}, 1<<21), "in memory")
	type things = map[int][]float64
	for _, thing := range []any{nil, 1, things{}, things{2: {0}}, things{1: {}}, things{1: {math.Copysign(0, -1)}}, things{1: {0}, 2: nil}} {
		refused(t, bag{Thing: thing}, "input.Thing")
	}
	if back, err := roundTrip(bag{things{1: {0}}, 5}); err != nil || back.Cache != 0 {
		t.Errorf("got %v, %v", back, err)
	}
}

func (c command) withEvent() command { return command{fmt.Errorf("%w", c.event)} }

func TestATypeMayGainFieldsAndMoveThem(t *testing.T) {
	type before struct {
		Jump bool
		Aim  []struct{ X float32 }
	}
	type after struct {
		Aim        []struct{ Y, X float32 }
		Fire, Jump bool
	}
	old := must(New[before]("input", 100))
	var got after
	data := must(old.Append(nil, &before{true, []struct{ X float32 }{{2}}}))
	if err := must(ForLayout[after]("input", 100, old.Layout())).Decode(data, &got); err != nil || fmt.Sprint(got) != "{[{0 2}] false true}" {
		t.Errorf("got %v, %v", got, err)
	}
	if _, err := ForLayout[before]("input", 100, must(New[after]("input", 100)).Layout()); err == nil || !strings.Contains(err.Error(), "input.Aim[].Y float32") {
		t.Errorf("a lost field gave %v", err)
	}
}

func TestPlainDataAllocatesNothing(t *testing.T) {
	type plain struct {
		axes [4]float32
		own  honest
	}
	c, data := must(New[plain]("input", 100)), make([]byte, 100)
	if n := testing.AllocsPerRun(10, func() {
		var value plain
		_ = c.Decode(must(c.Append(data[:0], &value)), &value)
	}); n > 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestAChangeGivesTheSameBytes(t *testing.T) {
	someBytes := rapid.SliceOfN(rapid.SampledFrom([]byte{0, 0, 0, 1, 255}), 0, 300)
	rapid.Check(t, func(t *rapid.T) {
		before, after := someBytes.Draw(t, "before"), someBytes.Draw(t, "after")
		change := AppendChange(nil, before, after)
		if got, rest, ok := ApplyChange(nil, before, append(change, 9), 300); !ok || !bytes.Equal(got, after) || len(rest) != 1 {
			t.Fatalf("got %v, %v", got, ok)
		}
		_, _, short := ApplyChange(nil, before, change[:len(change)-1], 300)
		if _, _, long := ApplyChange(nil, before, change, len(after)-1); short || long {
			t.Fatal("a change was taken that is cut short, or too long")
		}
	})
}

func FuzzDecode(f *testing.F) {
	type everything struct {
		Tree  tree
		Map   map[string]*twins
		Own   []lossy
		Flag  bool
		Wave  complex64
		Count uint
	}
	c := must(New[everything]("input", 1<<10))
	var seed everything
	for i := range uint64(10) {
		fill(reflect.ValueOf(&seed).Elem(), rand.New(rand.NewPCG(i, 0)), 3)
		data := must(c.Append(nil, &seed))
		f.Add(data)
		f.Add(data[:len(data)*int(i)/10])
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _, _ = ApplyChange(nil, data, data, 1<<10)
		var value everything
		if len(data) > 100 || c.Decode(data, &value) != nil {
			return
		}
		if back, err := roundTrip(value); err != nil || describe(reflect.ValueOf(back)) != describe(reflect.ValueOf(value)) {
			t.Errorf("%v came back as %v, %v", value, back, err)
		}
	})
}

func TestBytesThatAreCutShortOrRunOnAreRefused(t *testing.T) {
	type value struct {
		Count   int
		Lossy   lossy
		Honest  honest
		Pointer *bool
		Map     map[uint8]string
	}
	c := must(New[value]("input", 100))
	data := must(c.Append(nil, &value{1, lossy{1, 2}, honest{3}, new(true), map[uint8]string{4: "five"}}))
	bad := [][]byte{append(slices.Clone(data), 0)}
	for i := range data {
		bad = append(bad, data[:i])
	}
	// These are the length of Honest, the sum of Lossy's fields, and the count and value of Pointer.
	for _, at := range []int{8, 11, len(data) - 2, len(data) - 1} {
		bad = append(bad, slices.Clone(data))
		bad[len(bad)-1][at]++
	}
	for _, data := range bad {
		if c.Decode(data, new(value)) == nil {
			t.Errorf("%v was read", data)
		}
	}
}

type monster struct{ HP int }

var goblin = &monster{}

func TestAStateWhosePointersWouldComeBackAsCopiesIsRefused(t *testing.T) {
	type state struct {
		Hero     *monster
		Monsters []*monster
		Pack     []monster
		Own      monster
		A, B     map[int]int
	}
	one, pack, scores := new(monster), make([]monster, 2), map[int]int{}
	inside := new(state)
	inside.Hero = &inside.Own
	for want, s := range map[string]*state{
		"":                                  {Hero: one, Monsters: []*monster{{}}, Pack: pack, A: scores},
		"state.Monsters[]: it shares":       {Hero: one, Monsters: []*monster{one}},
		"state.Hero: it shares":             {Hero: &pack[1], Pack: pack},
		"state.B: it shares":                {A: scores, B: scores},
		"state.Hero: it points to a packag": {Hero: goblin},
		"shares memory with state,":         inside,
	} {
		_, err := must(New[state]("state", 1000)).KeepIdentity().Append(nil, s)
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestPrivateLayoutsAreNotCoded(t *testing.T) {
	type account struct {
		Lock  sync.Mutex
		Coins *big.Int
		Cache int `gameloop:"-"`
	}
	rich := &account{Coins: big.NewInt(10_000_000_000), Cache: 1}
	rich.Lock.Lock()
	current := must(New[account]("state", 1000))
	if got := fmt.Sprint(current.Layout()); got != "[state struct state.Coins ptr state.Coins* json]" || current.HasWords() {
		t.Errorf("the layout is %s", got)
	}
	// As the last release laid it out.
	older := must(ForLayout[account]("state", 1000, []string{
		"state struct", "state.Cache int", "state.Coins ptr", "state.Coins* struct", "state.Coins*.abs slice", "state.Coins*.abs[] uint",
		"state.Coins*.neg bool", "state.Lock struct", "state.Lock.mu struct", "state.Lock.mu.sema uint32", "state.Lock.mu.state int32",
	}))
	for _, c := range []*Codec[account]{current, older} {
		var back account
		if err := c.Decode(must(c.Append(nil, rich)), &back); err != nil || !back.Lock.TryLock() || back.Coins.Cmp(rich.Coins) != 0 {
			t.Errorf("it came back as %v, or locked: %v", back.Coins, err)
		}
	}
	comesBack(t, new(big.Int))
	if _, err := roundTrip(new(big.Int).Sub(rich.Coins, rich.Coins)); err != nil || !older.HasWords() {
		t.Errorf("zero was refused, or the older layout has no words: %v", err)
	}
}
