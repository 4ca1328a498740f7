package snapshot_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log"
	"log/slog"
	"math"
	"math/big"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
	"unsafe"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/looptest"
	"github.com/gameloop-go/gameloop/replay"
	"github.com/gameloop-go/gameloop/snapshot"
)

type unit struct {
	hp     int
	name   string
	target *unit
}

type socket struct{ sent int }

func (*socket) Close() error                    { return nil }
func (*socket) SetReadDeadline(time.Time) error { return nil }

// A client embeds a connection, and is still state.
type client struct {
	*socket
	score int
}

func TestWhatIsNotStateIsLeftAlone(t *testing.T) {
	type foreign struct{ cache, kept int }
	type texture struct{ uploads int }
	var logged bytes.Buffer
	ctx, cancel := context.WithCancel(t.Context())
	w := struct {
		lock    sync.Mutex
		loop    *gameloop.Loop
		file    *os.File
		logger  *log.Logger
		slogger *slog.Logger
		events  chan int
		ctx     context.Context //nolint:containedctx // A game may well do so.
		client  client
		texture *texture
		foreign foreign
		sounds  int `gameloop:"-"`
		sparks  int `gameloop:"unchecked"`
	}{
		loop: must(gameloop.New(gameloop.Config{})), file: os.Stdin, logger: log.New(&logged, "", 0), slogger: slog.Default(),
		events: make(chan int, 1), ctx: ctx, client: client{socket: new(socket)}, texture: new(texture),
	}
	g, first := auto(&w, snapshot.Ignore[*texture](), snapshot.Ignore[foreign]("cache"), snapshot.Option{}), w.texture
	before, sum := saved(g), g.Checksum()
	w.lock.Lock()
	w.loop.Pause()
	w.logger.Print("x")
	w.events <- 1
	cancel()
	w.client.sent, w.texture.uploads, w.foreign.cache, w.sounds, w.sparks = 1, 1, 1, 1, 1
	w.texture, w.file = nil, nil
	equal(t, "the checksum", g.Checksum(), sum)
	equal(t, "Diff", diff(before, saved(g)), "[]")

	w.client.score, w.foreign.kept = 1, 1
	g.Restore(before)
	got := fmt.Sprint(w.lock.TryLock(), w.loop.Paused(), logged.Len(), len(w.events), w.ctx.Err() != nil, w.client.sent, first.uploads, w.foreign.cache, w.sounds)
	equal(t, "what is left alone", got, "false true 2 1 true 1 1 1 1")
	equal(t, "what is restored", fmt.Sprint(w.texture == first, w.file == os.Stdin, w.client.score, w.foreign.kept, w.sparks), "true true 0 0 0")
}

func TestTypesOfTheStandardLibraryAreRestored(t *testing.T) {
	numbers := []int{1}
	w := struct {
		pool    sync.Pool
		once    sync.Once
		current atomic.Pointer[unit]
		text    strings.Builder
		column  reflect.Value
		view    reflect.Value
		raw     unsafe.Pointer
		byNaN   map[float64]int
		born    time.Time
	}{column: reflect.New(reflect.TypeFor[[4]int]()).Elem(), view: reflect.ValueOf(numbers), byNaN: map[float64]int{math.NaN(): 1}, born: time.Now()}
	w.raw = w.column.Index(2).Addr().UnsafePointer()
	w.current.Store(&unit{hp: 5})
	w.text.WriteString("a")
	g := auto(&w)
	before := saved(g)
	w.pool.Put(new(unit))
	w.once.Do(func() { w.current.Load().hp, *(*int)(w.raw), numbers[0] = 0, 7, 2 })
	w.text.WriteString("b")
	w.byNaN[math.NaN()] = 2
	equal(t, "Diff", strings.Contains(diff(before, saved(g)), "column[2]: 0 and 7"), true)

	g.Restore(before)
	again := false
	w.once.Do(func() { again = true })
	got := fmt.Sprint(w.pool.Get(), again, w.current.Load().hp, w.text.String(), w.column, numbers, len(w.byNaN))
	equal(t, "afterwards", got, "<nil> true 5a[0 0 0 0] [1] 1")
}

func TestWhatCannotBeSavedIsAnErrorThatNamesThePath(t *testing.T) {
	type holder struct {
		cache *sync.Map
		raw   unsafe.Pointer
		pools map[int]sync.Pool
		thing any
	}
	for want, h := range map[string]*holder{
		"all[1].cache: a sync.Map cannot be walked": {cache: new(sync.Map)},
		"all[1].raw: an unsafe.Pointer":             {raw: unsafe.Pointer(new(int))},
		"all[1].pools[]: a sync.Pool in a map":      {pools: map[int]sync.Pool{1: {}}},
		"all[1].thing.raw: an unsafe":               {thing: holder{raw: unsafe.Pointer(new(int))}},
		"all[1].thing[0]: with it the state passes": {thing: new([1 << 20]byte)},
	} {
		w := struct{ all []*holder }{[]*holder{nil, h}}
		_, err := snapshot.Auto(&w, still, snapshot.Limit(1<<20))
		wantError(t, err, want)

		w.all[1] = nil
		g := auto(&w, snapshot.Limit(1<<20))
		w.all[1] = h
		later := saved(g)
		_, err = later.AppendBinary(nil)
		for _, err := range []error{later.Err(), err, snapshot.Load(g, later), panicOf(func() { g.Restore(later) })} {
			wantError(t, err, want)
		}
	}
}

func TestMisuseIsAnError(t *testing.T) {
	for want, option := range map[string]snapshot.Option{
		`has no field "mana"`: snapshot.Ignore[unit]("mana"), `int has no field`: snapshot.Unchecked[int]("hp"), "is left alone": snapshot.Ignore[unit](),
		"must be positive": snapshot.Limit(0), "needs both": snapshot.Custom[unit, int](nil, nil), "is nil": snapshot.IncludeEach(nil),
	} {
		_, err := snapshot.Auto(new(unit), still, option)
		wantError(t, err, want)
	}
	_, err := snapshot.Auto((*unit)(nil), still)
	wantError(t, err, "needs a world")
	g, empty := auto(new(unit)), new(snapshot.State)
	wantError(t, panicOf(func() { g.Restore(empty) }), "nothing has been saved")
	_, err = empty.AppendBinary(nil)
	wantError(t, err, "nothing has been saved")
	wantError(t, empty.UnmarshalBinary([]byte{9}), "later release")
	wantError(t, snapshot.Load(g, must(sent(auto(new(int))))), "other types")
	equal(t, "Diff", diff(saved(g), empty), "[the whole state: a save and nothing has been saved into this State]")
	equal(t, "differences of two that are empty", len(snapshot.Diff(empty, empty)), 1)
}

func TestTheGameSavesWhatCannotBeWalked(t *testing.T) {
	type engine struct{ handle unsafe.Pointer }
	inC, captured := 1, 1
	w := struct{ engine *engine }{&engine{unsafe.Pointer(&inC)}}
	g := auto(&w, snapshot.Include(&captured), snapshot.Custom(
		func(from *engine, into *int) { *into = *(*int)(from.handle) },
		func(into *engine, from *int) { *(*int)(into.handle) = *from },
	))
	before, sum := saved(g), g.Checksum()
	inC = 2
	equal(t, "the checksum has changed", g.Checksum() != sum, true)
	captured = 3
	equal(t, "Diff", diff(before, saved(g)), "[engine: 1 and 2 included[0]: *int 1 and *int 3]")
	g.Restore(before)
	equal(t, "restored", [2]int{inC, captured}, [2]int{1, 1})
}

type portrait struct {
	small  int8
	wide   int
	scale  float64
	units  []*unit
	byUnit map[*unit]string
	thing  any
}

func newPortrait(capacity int, nan uint64) *portrait {
	p := &portrait{small: -1, wide: -5, scale: math.Float64frombits(nan), units: make([]*unit, 0, capacity), byUnit: map[*unit]string{}}
	for i := range 20 {
		p.units = append(p.units, &unit{hp: 50})
		p.byUnit[p.units[i]], p.byUnit[&unit{}] = fmt.Sprint(i), "stray"
	}
	p.units[3].target, p.thing = p.units[4], unit{name: "boxed"}
	return p
}

// Replays hold checksums, so this number is the same in every release, and on every system.
func TestTheChecksumIsOfContentsAlone(t *testing.T) {
	const want = 5713650253661485234
	equal(t, "the checksum", auto(newPortrait(20, 0x7ff8000000000001)).Checksum(), want)
	equal(t, "with more capacity, and another NaN", auto(newPortrait(99, 0xfff8000000000000)).Checksum(), want)
}

func TestDiffAndTheChecksumSeeEachChange(t *testing.T) {
	for want, change := range map[string]func(*portrait){
		"[units[3].hp: 50 and 42]": func(p *portrait) { p.units[3].hp = 42 },
		"[small: -1 and -2]":       func(p *portrait) { p.small-- },
		"[units[3].target: the object at units[4] and the object at units[5]]": func(p *portrait) { p.units[3].target = p.units[5] },
		"[units[3].target: the object at units[4] and nil]":                    func(p *portrait) { p.units[3].target = nil },
		`[byUnit[units[1]]: "1" and "2" byUnit[units[2]]: "2" and "1"]`:        func(p *portrait) { p.byUnit[p.units[1]], p.byUnit[p.units[2]] = "2", "1" },
		`[byUnit: length 40 and length 39 byUnit[units[7]]: "7" and nothing]`:  func(p *portrait) { delete(p.byUnit, p.units[7]) },
		"[units: length 20 and length 21 units[20]: nothing and nil]":          func(p *portrait) { p.units = append(p.units, nil) },
		"[thing: snapshot_test.unit and int 1]":                                func(p *portrait) { p.thing = 1 },
		`[thing.name: "boxed" and "\x1b"]`:                                     func(p *portrait) { p.thing = unit{name: "\x1b"} },
	} {
		p, other := newPortrait(20, 0), auto(newPortrait(20, 0))
		change(p)
		equal(t, "Diff", diff(saved(other), saved(auto(p))), want)
		equal(t, want+" changes the checksum", auto(p).Checksum() != other.Checksum(), true)
	}
}

func TestALargeDifferenceIsBrief(t *testing.T) {
	w := struct {
		story string
		tiles []uint8
	}{strings.Repeat("a", 5000), make([]uint8, 1<<20)}
	g := auto(&w)
	before := saved(g)
	w.story, w.tiles = w.story+"b"+w.story, bytes.Repeat([]byte{1}, 1<<20)
	got := diff(before, saved(g))
	if len(got) > 400 || !strings.Contains(got, `aaab`) || !strings.HasSuffix(got, "tiles[8]: 0 and 1]") {
		t.Errorf("got %s", got)
	}
}

func TestAListAMillionLongOverflowsNoStack(t *testing.T) {
	length := 1_000_000
	if testing.Short() {
		length /= 20
	}
	type link struct {
		value int32
		next  *link
	}
	last := new(link)
	first := last
	for range length {
		first = &link{next: first}
	}
	g := auto(first)
	before, sum := saved(g), g.Checksum()
	last.value = 1
	equal(t, "the checksum has changed", g.Checksum() != sum, true)
	want := fmt.Sprintf("[next.next.next.next.next.next.(%d more).next.next.next.next.next.value: 0 and 1]", length-11)
	equal(t, "Diff", diff(before, must(sent(g))), want)
	g.Restore(before)
	equal(t, "restored", last.value, 0)
}

func TestSlicesOfOneArrayAreSavedOnce(t *testing.T) {
	arena := make([]int64, 10_000)
	var rows [][]int64
	for i := range arena {
		rows = append(rows, arena[len(arena)-1-i:][:1])
	}
	equal(t, "the error", saved(auto(&rows, snapshot.Limit(1<<20))).Err(), nil)
}

func TestRestoreDoesNotWriteWhatIsSharedAndUnchanged(t *testing.T) {
	type table struct {
		byName map[string]*unit
		title  []byte
	}
	const readOnly = "in the binary"
	shared := &table{map[string]*unit{"orc": {hp: 9}}, unsafe.Slice(unsafe.StringData(readOnly), len(readOnly))}
	var rooms sync.WaitGroup
	for range 4 {
		rooms.Go(func() {
			g := auto(&struct{ *table }{shared})
			state := saved(g)
			for range 1000 {
				g.Restore(state)
			}
			equal(t, "the differences", diff(state, saved(g)), "[]")
		})
	}
	rooms.Wait()
}

var goblin, orc = &unit{name: "goblin"}, &unit{name: "orc"}

func wave()  {}
func shout() {}

type stage struct {
	hero, kind *unit
	units      []*unit
	act        func()
	out        io.Writer
	thing      any
	coins      *big.Int
	address    uintptr
	cache      []int `gameloop:"unchecked"`
}

func newStage(options ...snapshot.Option) (*stage, game) {
	s := &stage{hero: &unit{hp: 9}, kind: goblin, act: wave, out: os.Stdout, coins: big.NewInt(1)}
	return s, auto(s, options...)
}

func TestAStateThatLeavesTheProcessKeepsIdentityOrNamesTheField(t *testing.T) {
	later := snapshot.Include(orc, shout, os.Stderr, client{})
	here, g := newStage(later)
	there, other := newStage(later)
	hero := there.hero
	here.hero.hp, here.units, here.kind, here.act, here.out, here.thing = 3, []*unit{here.hero, goblin}, orc, shout, os.Stderr, client{score: 4}
	other.Restore(saved(g))
	got := fmt.Sprint(there.hero == hero, hero.hp, there.units[0] == hero, there.units[1] == goblin, there.kind == orc,
		reflect.ValueOf(there.act).Pointer() == reflect.ValueOf(shout).Pointer(), there.out == os.Stderr, there.thing)
	equal(t, "there", got, "true 3 true true true true true {<nil> 4}")

	for want, change := range map[string]func(*stage){
		"kind cannot leave the process: it points to a package's": func(s *stage) { s.kind = orc },
		"act cannot leave the process: it is a func()":            func(s *stage) { s.act = shout },
		"out cannot leave the process: it is a *os.File":          func(s *stage) { s.out = os.Stderr },
		"thing cannot leave the process: the world had no":        func(s *stage) { s.thing = new(client) },
		"address cannot leave the process: it holds an address":   func(s *stage) { s.address = 1 },
		"cache cannot leave the process: it is unchecked":         func(s *stage) { s.cache = []int{1} },
		"thing cannot leave the process: it has interfaces more":  func(s *stage) { s.thing = nested(2000) },
	} {
		s, g := newStage(snapshot.Include([1]any{}))
		change(s)
		_, err := sent(g)
		wantError(t, err, want)
	}
}

func nested(depth int) (value any) {
	for range depth {
		value = [1]any{value}
	}
	return value
}

func TestAReplayPlaysThroughALoad(t *testing.T) {
	play := func() (*stage, game) {
		s, _ := newStage()
		return s, must(snapshot.Auto(s, func(gameloop.Tick, struct{}) {
			s.units = append(s.units, &unit{hp: len(s.units), target: s.hero})
			s.units[0].target.hp++
		}))
	}
	var file bytes.Buffer
	recorder := must(replay.NewRecorder[struct{}](&file, replay.Header{}))
	recorded, g := play()
	for index := range int64(20) {
		if index == 10 {
			recorded.units = recorded.units[:2]
			equal(t, "the error", replay.RecordLoad(recorder, saved(g)), nil)
		}
		equal(t, "the error", recorder.Record(gameloop.Hz(60).Tick(index), new(struct{})), nil)
		g.Update(gameloop.Tick{}, struct{}{})
		recorder.RecordChecksum(g.Checksum())
	}
	equal(t, "the error", recorder.Close(), nil)

	watched, g := play()
	scrubber := must(replay.NewScrubber(must(replay.NewPlayer[struct{}](bytes.NewReader(file.Bytes()))), g, 6))
	for _, tick := range []int64{20, 5, 12, 20} {
		equal(t, "the error", scrubber.SeekTick(tick), nil)
	}
	equal(t, "at the end", fmt.Sprint(len(watched.units), watched.hero.hp), "12 29")

	player := must(replay.NewPlayer[struct{}](&file))
	wantError(t, must(replay.NewScrubber(player, auto(new(int)), 3)).SeekTick(20), "other types")
}

func TestNothingAllocatesOnceTheWorldHasStoppedGrowing(t *testing.T) {
	w := newCrowd(200)
	g := auto(w)
	var state snapshot.State
	cycle := func() {
		g.Save(&state)
		w.step()
		g.Checksum()
		g.Restore(&state)
	}
	cycle()
	equal(t, "allocations", testing.AllocsPerRun(20, cycle), 0)
}

func TestALoadKeepsTheSlicesMapsAndPoolsThatTheWorldBeganWith(t *testing.T) {
	type kind uintptr
	type world struct {
		rows []struct {
			hp   int
			view *int `gameloop:"-"`
		}
		byName map[string]int
		pool   sync.Pool
		kind   kind
	}
	build := func() (*world, game) {
		w := &world{byName: map[string]int{"old": 1}}
		w.rows = slices.Grow(w.rows, 2)[:2]
		w.rows[1].view = new(int)
		return w, auto(w)
	}
	here, there := build()
	w, g := build()
	row, byName := &w.rows[1], w.byName
	here.rows[1].hp, here.byName["new"], here.kind = 5, 2, 3
	delete(here.byName, "old")
	w.pool.Put(new(int))
	equal(t, "the error", snapshot.Load(g, must(sent(there))), nil)
	equal(t, "afterwards", fmt.Sprint(row.hp, row.view != nil, byName, w.pool.Get(), w.kind), "5 true map[new:2] <nil> 3")
}

func TestEveryCheckNamesWhatCannotBeSaved(t *testing.T) {
	build := func() gameloop.Simulation[int, snapshot.State] {
		w := new(struct{ cache *sync.Map })
		return must(snapshot.Auto(w, func(gameloop.Tick, int) { w.cache = new(sync.Map) }))
	}
	rate, none := gameloop.Hz(60), func(gameloop.Tick) int { return 0 }
	for _, err := range []error{
		looptest.CheckDeterminism(build(), rate, 5, none), looptest.CheckTwins(build(), build(), rate, 5, none),
		looptest.CheckDraw(build(), func() {}, rate, 5, none),
	} {
		equal(t, fmt.Sprint(err), strings.Contains(fmt.Sprint(err), "before tick 1 cannot be saved: cache: a sync.Map"), true)
	}
}
