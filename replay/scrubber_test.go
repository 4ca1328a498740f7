package replay

import (
	"bytes"
	"io"
	"math/rand/v2"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"github.com/gameloop-go/gameloop"
)

// A stirrer's state depends on every tick's index and input.
type stirrer struct {
	state          uint64
	updates, saves int
}

func (s *stirrer) Update(tick gameloop.Tick, in uint8) {
	s.state, s.updates = (s.state+uint64(tick.Index))*31+uint64(in), s.updates+1
}

func (s *stirrer) Save(into *uint64)    { *into, s.saves = s.state, s.saves+1 }
func (s *stirrer) Restore(from *uint64) { s.state = *from }
func (s *stirrer) Checksum() uint64     { return s.state }

// A session records a stirrer, and remembers its state before each tick of the replay.
type session struct {
	stirrer
	file     bytes.Buffer
	recorder *Recorder[uint8]
	next     int64
	loaded   uint64
	states   []uint64
}

func newSession(first int64) *session {
	s := &session{next: first, states: []uint64{0}}
	s.recorder = must(NewRecorder[uint8](&s.file, Header{FirstTick: first}))
	return s
}

func (s *session) run(ticks int, input func() uint8) {
	for range ticks {
		tick, in := gameloop.Hz(60).Tick(s.next), input()
		_ = s.recorder.Record(tick, &in)
		s.Update(tick, in)
		s.recorder.RecordChecksum(s.state)
		s.next, s.states = s.next+1, append(s.states, s.state)
	}
}

func (s *session) open() *Player[uint8] {
	if err := s.recorder.Close(); err != nil {
		panic(err)
	}
	return must(NewPlayer[uint8](&s.file))
}

func TestAnyOrderOfPlayLoadsAndSeeksGivesTheSameStates(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		first, sinceLoad := int64(random.IntN(3)), 0
		s := newSession(first)
		for _, action := range rapid.SliceOfN(rapid.IntRange(0, 3), 0, 10).Draw(t, "actions") {
			switch back := random.IntN(sinceLoad + 1); action {
			case 0: // a quick-load
				if back < sinceLoad || back == 1 { // Otherwise it is a restart, which keeps the run before.
					s.states = s.states[:len(s.states)-back]
				}
				s.next, sinceLoad = s.next-int64(back), sinceLoad-back
				if s.state = s.states[len(s.states)-1]; sinceLoad == 0 {
					s.state = s.loaded
				}
			case 1:
				s.state, s.next, sinceLoad = random.Uint64(), random.Int64N(1000), 0
				s.loaded = s.state
				_ = RecordLoad(s.recorder, &s.state)
				s.recorder.RecordChecksum(s.state)
			case 2:
				s.recorder.mu.Lock()
				s.recorder.seal() // as each second does
				s.recorder.mu.Unlock()
			}
			ticks := 1 + random.IntN(1+random.IntN(600))
			s.run(ticks, func() uint8 { return uint8(random.IntN(2)) })
			sinceLoad += ticks
		}
		p, game := s.open(), new(stirrer)
		scrubber := must(NewScrubber(p, game, rapid.IntRange(3, 50).Draw(t, "states")))
		if p.EndTick() != first+int64(len(s.states)-1) || len(p.Warnings()) > 0 {
			t.Fatalf("it ends at %d, with %q", p.EndTick(), p.Warnings())
		}
		for range 20 {
			to := []int64{random.Int64N(p.EndTick()+9) - 4, scrubber.NextTick() - 1, p.EndTick()}[random.IntN(3)]
			err := scrubber.SeekTick(to)
			if to = min(max(to, first), p.EndTick()); err != nil || scrubber.NextTick() != to || game.state != s.states[to-first] {
				t.Fatalf("tick %d differs: %v", to, err)
			}
			if to == p.EndTick() && to > first && scrubber.Frame(gameloop.Frame{}).NextTick != s.next {
				t.Fatalf("the game's next tick is %d, not %d", s.next, scrubber.Frame(gameloop.Frame{}).NextTick)
			}
			if to > first && p.Check(gameloop.Tick{Index: to - 1}, game.state+1) == nil && p.Check(gameloop.Tick{Index: to - 1}, game.state+2) == nil {
				t.Fatalf("tick %d has no checksum", to-1)
			}
		}
	})
}

func TestAChecksumThatComesAfterItsBlockWasWrittenIsKept(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSession(0)
		for i := range int64(3) {
			check(t, s.recorder.Record(gameloop.Hz(60).Tick(i), new(uint8)))
			time.Sleep(3 * time.Second / 2)
			s.recorder.RecordChecksum(uint64(i))
			time.Sleep(time.Duration(i) * time.Second)
		}
		p := s.open()
		for tick := range p.Ticks() {
			check(t, p.Check(tick, uint64(tick.Index)))
			wantError(t, p.Check(tick, 99), "diverges")
		}
	})
}

func TestScrubbingCostsLittleAnywhere(t *testing.T) {
	const hour, states = 216_000, 300
	s, game := newSession(0), new(stirrer)
	s.run(hour, func() uint8 { return uint8(s.next / 10) })
	scrubber := must(NewScrubber(s.open(), game, states))
	check(t, scrubber.SeekTick(hour))
	if game.saves > states {
		t.Errorf("%d saves on the way to the end", game.saves)
	}
	game.updates = 0
	for range 5000 {
		check(t, scrubber.SeekTick(scrubber.NextTick()-1))
	}
	if game.updates > 2*5000 {
		t.Errorf("5000 steps back ran %d ticks", game.updates)
	}
	for to := int64(hour); to > 0; to -= 9973 {
		game.updates = 0
		if check(t, scrubber.SeekTick(to)); game.updates > hour/100 {
			t.Errorf("a seek to %d ran %d ticks", to, game.updates)
		}
	}
}

func TestLoadsFailLoudly(t *testing.T) {
	s := newSession(0)
	s.run(5, func() uint8 { return 1 })
	s.next = 2 // with no load
	s.run(5, func() uint8 { return 1 })
	check(t, RecordLoad(s.recorder, new("another type")))
	s.run(1, func() uint8 { return 1 })
	p := s.open()
	played := 0
	for range p.Ticks() {
		played++
	}
	if wantError(t, p.Err(), "before tick 7, which only a Scrubber plays"); played != 7 {
		t.Errorf("%d ticks were played with no scrubber", played)
	}
	scrubber := must(NewScrubber(p, new(stirrer), 3))
	wantError(t, scrubber.SeekTick(7), "at tick 2; if it had gone back")
	wantError(t, scrubber.SeekTick(8), `the state loaded before tick 7: it has "state string"`)
	_, err := NewScrubber(p, new(stirrer), 2)
	wantError(t, err, "at least 3")

	s = newSession(0)
	s.run(5, func() uint8 { return 1 })
	check(t, RecordLoad(s.recorder, &s.state))
	s.run(5, func() uint8 { return 1 })
	wantError(t, s.recorder.Record(gameloop.Hz(60).Tick(4), new(uint8)), "call RecordLoad")
	wantError(t, s.recorder.Close(), "tick 10 was expected")

	s = newSession(0)
	wantError(t, RecordLoad(s.recorder, new(io.Reader)), "state: the interface")
	wantError(t, s.recorder.Close(), "state: the interface")
}

// recordFloats records four floats that change in every tick.
func recordFloats(tb testing.TB, length time.Duration) []byte {
	tb.Helper()
	var file bytes.Buffer
	recorder, random := must(NewRecorder[[4]float64](&file, Header{})), rand.New(rand.NewPCG(1, 2))
	for i := range int64(length * 60 / time.Second) {
		check(tb, recorder.Record(gameloop.Hz(60).Tick(i), &[4]float64{random.Float64(), random.Float64(), random.Float64(), random.Float64()}))
		recorder.RecordChecksum(random.Uint64())
	}
	check(tb, recorder.Close())
	return file.Bytes()
}

func BenchmarkSeek(b *testing.B) {
	for _, length := range []time.Duration{time.Minute, time.Hour} {
		p := must(NewPlayer[[4]float64](bytes.NewReader(recordFloats(b, length))))
		for name, stride := range map[string]int64{"back": 1, "anywhere": 1013} {
			b.Run(name+"/"+length.String(), func(b *testing.B) {
				for index := int64(0); b.Loop(); {
					index = (index + p.EndTick() - stride) % p.EndTick()
					p.Input(gameloop.Tick{Index: index})
				}
			})
		}
	}
}

func BenchmarkOpen(b *testing.B) {
	for name, build := range map[string]func() *bytes.Reader{
		"small file of version 1": longVersion1,
		"busy file of version 1": func() *bytes.Reader {
			return forgeVersion1(append([]byte{2, '1'}, bytes.Repeat([]byte{2, 1, 2, 255}, 30e6)...), nil)
		},
	} {
		b.Run(name, func(b *testing.B) {
			for file := build(); b.Loop(); {
				must(NewPlayer[int](io.NewSectionReader(file, 0, file.Size())))
			}
		})
	}
	b.Run("a day of floats", func(b *testing.B) {
		file := recordFloats(b, 24*time.Hour)
		for b.Loop() {
			must(NewPlayer[[4]float64](bytes.NewReader(file)))
		}
		b.ReportMetric(float64(len(file))/1e6, "MB")
	})
}
