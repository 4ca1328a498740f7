package replay

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/input"
	"github.com/gameloop-go/gameloop/internal/codec"
	"github.com/gameloop-go/gameloop/internal/scratch"
	"github.com/gameloop-go/gameloop/looptest"
)

var ntsc = gameloop.Ratio(60000, 1001)

type controls struct {
	Keys input.State[string]
	Aim  float64
	Chat string `json:",omitempty"`
}

type world struct {
	sum   uint64
	timer gameloop.Timer
}

func newWorld() world { return world{timer: gameloop.Repeat(70 * time.Millisecond)} }

func (w *world) update(tick gameloop.Tick, in *controls) {
	w.sum = w.sum*31 + math.Float64bits(in.Aim) + uint64(len(in.Chat)+w.timer.Advance(tick))
	if in.Keys.Pressed("a") || in.Keys.Down("b") {
		w.sum++
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func wantError(tb testing.TB, err error, want string) {
	tb.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		tb.Errorf("got the error %v, want %q", err, want)
	}
}

// play records a player who changes six keys a second, from tick 1000.
func play(t *testing.T, rate gameloop.Rate, length time.Duration) (file []byte, end world) {
	t.Helper()
	var buffer bytes.Buffer
	synctest.Test(t, func(t *testing.T) {
		t.Helper()
		recorder := must(NewRecorder[controls](&buffer, Header{Rate: rate, FirstTick: 1000, Game: map[string]string{"seed": "7"}}))
		var keys input.Buttons[string]
		random := rand.New(rand.NewPCG(1, 2))
		end = newWorld()
		for i := range int64(length / rate.Period()) {
			tick := rate.Tick(1000 + i)
			if key := string("abcdef"[random.IntN(6)]); random.Float64() < 6/rate.Hz() {
				keys.PushNext(key, !keys.Down(key))
			}
			keys.Update(tick)
			in := controls{Keys: keys.State()}
			if i%500 == 100 {
				in.Aim, in.Chat = math.Copysign(0, -1), "héllo\n"
			}
			_ = recorder.Record(tick, &in)
			end.update(tick, &in)
			recorder.RecordChecksum(end.sum)
			if i%int64(rate.Hz()) == 0 {
				time.Sleep(time.Second)
				synctest.Wait()
			}
		}
		check(t, recorder.Close())
	})
	return buffer.Bytes(), end
}

func open(file []byte) *Player[controls] {
	return must(NewPlayer[controls](bytes.NewReader(file)))
}

func playAll(tb testing.TB, p *Player[controls]) world {
	tb.Helper()
	w := newWorld()
	for tick, in := range p.Ticks() {
		w.update(tick, in)
		check(tb, p.Check(tick, w.sum))
	}
	return w
}

func TestReplayEndsInTheSameStateAtAnyPace(t *testing.T) {
	file, want := play(t, ntsc, 20*time.Second)
	p := open(file)
	if h := p.Header(); h.Rate != ntsc || h.FirstTick != 1000 || h.Game["seed"] != "7" || h.Arch != runtime.GOARCH || len(p.Warnings()) > 0 {
		t.Errorf("got %+v, %q", h, p.Warnings())
	}
	if playAll(t, p) != want {
		t.Error("it differs with no loop")
	}
	for fps, speed := range map[float64]float64{7: 1, 144: 0.5, 60: 20} {
		clock, w := new(looptest.Clock), newWorld()
		loop := must(gameloop.New(gameloop.Config{TickRate: p.Header().Rate, FrameRate: gameloop.Hz(fps), Clock: clock}))
		check(t, errors.Join(loop.SeekTick(p.Header().FirstTick), loop.SetSpeed(speed)))
		for range clock.Run(loop, time.Minute) {
			for tick := range loop.Ticks() {
				if in := p.Input(tick); in != nil {
					w.update(tick, in)
				}
			}
		}
		if w != want {
			t.Errorf("it differs at %v FPS", fps)
		}
	}
	if p.Input(ntsc.Tick(999)) != nil || p.Input(ntsc.Tick(1100)).Chat == "" || p.Input(ntsc.Tick(1099)).Chat != "" {
		t.Error("going about in the replay gave the wrong input")
	}
}

func TestCheckNamesTheTickThatDiverges(t *testing.T) {
	var file bytes.Buffer
	recorder := must(NewRecorder[int](&file, Header{FirstTick: 5}))
	for i := range int64(10) {
		_ = recorder.Record(gameloop.Hz(60).Tick(5+i), new(0))
		if i%4 == 3 {
			recorder.RecordChecksum(0)
		}
	}
	check(t, recorder.Close())
	p := must(NewPlayer[int](&file))
	for index := range int64(20) {
		for bit := range 64 {
			err := p.Check(gameloop.Tick{Index: index}, 1<<bit)
			if (err != nil) != (index == 8 || index == 12) || p.Check(gameloop.Tick{Index: index}, 0) != nil {
				t.Fatalf("tick %d, bit %d: %v", index, bit, err)
			}
		}
	}
	wantError(t, p.Check(gameloop.Tick{Index: 8}, 1), "at tick 8")
}

func TestADivergenceInTheFirstTickBlamesTheFirstState(t *testing.T) {
	var file bytes.Buffer
	recorder := must(NewRecorder[int](&file, Header{}))
	check(t, recorder.Record(gameloop.Hz(60).Tick(0), new(0)))
	recorder.RecordChecksum(0)
	check(t, recorder.Close())
	wantError(t, must(NewPlayer[int](&file)).Check(gameloop.Tick{}, 1), "began in another state")
}

func TestAnHourOfKeysIsUnderAMegabyte(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes a few seconds")
	}
	file, want := play(t, gameloop.Hz(60), time.Hour)
	t.Log(len(file), "bytes")
	if len(file) >= 1_000_000 || playAll(t, open(file)) != want {
		t.Error("that is too much, or it differs")
	}
}

func TestEveryVersionOpens(t *testing.T) {
	for v := 1; v <= version; v++ {
		opensWhole(t, must(Open[controls](fmt.Sprintf("testdata/version%d.replay", v))))
	}
}

func opensWhole(t *testing.T, p *Player[controls]) {
	t.Helper()
	if p.Check(ntsc.Tick(1000), 1) == nil || p.Check(ntsc.Tick(1598), 1) == nil {
		t.Error("a checksum is missing")
	}
	_, want := play(t, ntsc, 10*time.Second)
	if playAll(t, p) != want || p.EndTick() != 1599 {
		t.Errorf("it differs, or ends at %d", p.EndTick())
	}
	if warned := len(p.Warnings()) > 0; p.header.Arithmetic == 0 && warned != (runtime.GOARCH != "amd64") {
		t.Errorf("got %q", p.Warnings())
	}
}

func TestAFileCutShortPlaysAsFarAsItGoes(t *testing.T) {
	file, _ := play(t, ntsc, 3*time.Second)
	var end int64
	for length := len(magic); length < len(file); length++ {
		for _, zeros := range []int{0, 100} {
			p, err := NewPlayer[controls](io.MultiReader(bytes.NewReader(file[:length]), bytes.NewReader(make([]byte, zeros))))
			if end == 0 && err != nil {
				wantError(t, err, "cut short before its first tick")
				continue
			}
			if err != nil || p.EndTick() < end || len(p.Warnings()) != 1 {
				t.Fatalf("cut at %d: %v", length, err)
			}
			playAll(t, p)
			end = p.EndTick()
		}
	}
	if end != 1178 {
		t.Errorf("it went only to %d", end)
	}
}

func TestDamageAnywhereIsAnError(t *testing.T) {
	file, _ := play(t, ntsc, 3*time.Second)
	for i := range file {
		damaged := bytes.Clone(file)
		damaged[i] ^= 1 << (i % 8)
		if _, err := NewPlayer[controls](bytes.NewReader(damaged)); err == nil {
			t.Errorf("damage to byte %d went unnoticed", i)
		}
	}
}

type endless byte

func (e endless) Read(p []byte) (int, error) {
	p[0] = byte(e)
	for n := 1; n < len(p); n *= 2 {
		copy(p[n:], p[:n])
	}
	return len(p), nil
}

const plainLines = "gameloop replay 1\n{}\n"

// chained returns a file whose CRCs are right, whatever it holds.
func chained(lines string, chunks ...[]byte) *bytes.Reader {
	file, c := []byte(lines), newChain([]byte(lines))
	for _, data := range chunks {
		file = must(c.appendChunk(file, data))
	}
	return bytes.NewReader(file)
}

func forge[I any](blocks ...block) *bytes.Reader {
	var chunks [][]byte
	packer := newPacker(flate.BestSpeed)
	for _, b := range blocks {
		chunks = append(chunks, bytes.Clone(packer.pack(&b)))
	}
	header := fileHeader{Header: Header{Arch: "z80"}, Layout: must(codec.New[I]("input", 1)).Layout()}
	return chained(string(must(header.encode())), chunks...)
}

func forgeVersion1(inputs, sums []byte) *bytes.Reader {
	var stream bytes.Buffer
	w := must(flate.NewWriter(&stream, flate.BestSpeed))
	head := binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(nil, uint32(len(inputs))), uint32(len(sums)))
	for _, part := range [][]byte{append(head, 1), inputs, sums} {
		must(w.Write(part))
	}
	_ = w.Flush()
	return chained(plainLines, stream.Bytes())
}

func TestBadFilesAreRefusedByName(t *testing.T) {
	good, _ := play(t, ntsc, time.Second)
	text := strings.NewReader
	for want, file := range map[string]io.Reader{
		"not a gameloop replay":     endless('x'),
		"is not a gameloop":         text(""),
		`format version "4"`:        text("gameloop replay 4\n"),
		"line endings":              bytes.NewReader(bytes.ReplaceAll(good, []byte("\n"), []byte("\r\n"))),
		"limit of 1 MiB":            io.MultiReader(text("gameloop replay 1\n"), endless('x')),
		"damaged":                   io.MultiReader(text(plainLines), endless('x')),
		"before its first":          text(plainLines),
		"header is damaged":         text("gameloop replay 1\n[]\n"),
		"no FirstTick -1":           text("gameloop replay 1\n{\"firstTick\":-1}\n"),
		"no FirstTick 9":            text("gameloop replay 1\n{\"firstTick\":9223372036854775807}\n"),
		"Rate of unlimited":         text("gameloop replay 1\n{\"rate\":\"unlimited\"}\n"),
		"is damaged":                forgeVersion1([]byte{9, 1}, nil),
		`unknown field \"Jump\"`:    forgeVersion1(append([]byte{11}, `{"Jump":1}`...), nil),
		"not of type replay.contro": forgeVersion1([]byte{0}, nil),
		`it has "input int"`:        forge[int](),
		"tick 0 is not of type":     forge[controls](block{ticks: 1, changes: []byte{0}}),
		"file is damaged":           forge[controls](block{ticks: 1}),
		"e file is damaged":         forge[controls](block{ticks: 1, changes: []byte{0, 1, 0}}),
		"he file is damaged":        forge[controls](block{undone: 1}),
		"the file is damaged":       forge[controls](block{last: true}, block{}),
		"ile is damaged":            forge[controls](block{load: []byte("[]")}),
		"le is damaged":             forge[controls](block{sums: make([]byte, mostBlockBytes), last: true}),
		"e is damaged":              forge[controls](block{ticks: mostTicks}, block{ticks: 1}),
		"timeout":                   iotest.TimeoutReader(iotest.OneByteReader(text(plainLines))),
	} {
		_, err := NewPlayer[controls](file)
		wantError(t, err, want)
	}
	_, err := NewPlayer[int](bytes.NewReader(good))
	wantError(t, err, `another type, "replay.controls"`)
	_, err = Open[controls](scratch.File(t, "none"))
	wantError(t, err, "none")
	_, err = Open[controls]("replay_test.go")
	wantError(t, err, `"replay_test.go": this is not`)
}

func TestAnotherArchitectureIsWarnedOf(t *testing.T) {
	if got := must(NewPlayer[int](forge[int](block{last: true}))).Warnings(); len(got) != 1 || !strings.Contains(got[0], `"z80"`) {
		t.Errorf("got %q", got)
	}
}

func TestCloseClosesTheFileThatCreateOpened(t *testing.T) {
	recorder := must(Create[int](scratch.File(t, "game"), Header{}))
	check(t, recorder.Close())
	if err := recorder.file.Close(); !errors.Is(err, os.ErrClosed) {
		t.Errorf("closing it again gave %v", err)
	}
}

func TestABombIsRefusedBeforeItIsInflated(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes a second to make")
	}
	_, err := NewPlayer[int](forgeVersion1(make([]byte, mostVersion1Bytes+1), nil))
	wantError(t, err, "limit of 128 MiB")
	full := chain{bytes: mostFileBytes - headBytes}
	_, err = full.appendChunk(nil, []byte{1})
	wantError(t, err, "limit of 1 GiB")
}

// longVersion1 is a file of 100 million ticks, with the input 1 and then 2.
func longVersion1() *bytes.Reader {
	return forgeVersion1(slices.Concat([]byte{2, '1'}, make([]byte, 100e6-2), []byte{2, 1}), nil)
}

func TestASmallFileOfManyTicksTakesLittleMemory(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes a second to make")
	}
	var before, after runtime.MemStats
	file := longVersion1()
	runtime.ReadMemStats(&before)
	p := must(NewPlayer[int](file))
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; used > 8<<20 || *p.Input(gameloop.Tick{Index: 100e6 - 2}) != 1 || *p.Input(gameloop.Tick{Index: 100e6 - 1}) != 2 {
		t.Errorf("it took %d bytes, or has the wrong input", used)
	}
}

func TestAForgedInputBeyondThoseTriedEndsTheReplayWithAnError(t *testing.T) {
	good := block{ticks: 1, changes: []byte{1, 1}, sums: make([]byte, mostBlockBytes/2)}
	for _, bad := range []block{{ticks: 1, changes: []byte{1, 0, 1, 2}}, {ticks: 1}} {
		p, played := must(NewPlayer[bool](forge[bool](append(slices.Repeat([]block{good}, 20), bad)...))), 0
		for range p.Ticks() {
			played++
		}
		if played != 20 || p.Err() == nil {
			t.Errorf("it played %d, %v", played, p.Err())
		}
	}
}

func FuzzNewPlayer(f *testing.F) {
	f.Add(must(os.ReadFile("testdata/version1.replay")), []byte{1, 0})
	f.Add(must(os.ReadFile("testdata/version2.replay")), []byte{})
	f.Add([]byte{42, 42, 7, 42, 3, 1, 9, 38}, []byte{1, 2, 3, 4})
	f.Add([]byte{3, '{', '}', 0}, []byte{1})
	f.Fuzz(func(t *testing.T, data, checksums []byte) {
		for _, file := range []io.Reader{bytes.NewReader(data), forgeVersion1(data, checksums), forge[controls](block{ticks: 300, changes: data, sums: checksums}), forge[controls](block{ticks: 1, load: data})} {
			p, err := NewPlayer[controls](file)
			if err != nil {
				continue
			}
			ticks := p.Header().FirstTick
			for tick, in := range p.Ticks() {
				_ = p.Check(tick, uint64(in.Aim))
				ticks++
			}
			if ticks != p.EndTick() {
				t.Errorf("played to %d of %d", ticks, p.EndTick())
			}
		}
	})
}

func TestOpeningDecodesOnlySoMuch(t *testing.T) {
	var d draft
	for i := range uint64(200) {
		d.add(binary.AppendUvarint(nil, 1e6+i), 1)
	}
	if p := must(NewPlayer[[]struct{}](forge[[]struct{}](d.block))); p.codec.Spent() > checkedAtOpening+2e6 || len(*p.Input(gameloop.Tick{Index: 199})) != 1e6+198 {
		t.Errorf("it decoded %d bytes", p.codec.Spent())
	}
}

func TestVersion1CutShortOrDamaged(t *testing.T) {
	file := must(os.ReadFile("testdata/version1.replay"))
	p := open(file[:len(file)/2])
	if playAll(t, p); p.EndTick() < 1200 || p.EndTick() > 1400 || !strings.Contains(p.Warnings()[0], "cut short") {
		t.Errorf("it ends at %d, with %q", p.EndTick(), p.Warnings())
	}
	deflate := func(data ...byte) []byte {
		var stream bytes.Buffer
		w := must(flate.NewWriter(&stream, flate.BestSpeed))
		must(w.Write(data))
		_ = w.Flush()
		return stream.Bytes()
	}
	for name, file := range map[string]io.Reader{
		"not deflated":        chained(plainLines, []byte{0xff, 0xff}),
		"short of its inputs": chained(plainLines, deflate(9, 0, 0, 0, 0, 0, 0, 0, 1, 2, '1')),
		"short of its sums":   chained(plainLines, deflate(2, 0, 0, 0, 9, 0, 0, 0, 0, 2, '1', 1, 1)),
		"too long an input":   forgeVersion1([]byte{0xff, 0xff, 0x7f}, nil),
	} {
		if _, err := NewPlayer[int](file); !errors.Is(err, errDamaged) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestAChecksumAfterManyTicksWithoutCostsLittle(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var file bytes.Buffer
		r := must(NewRecorder[int](&file, Header{}))
		for i := range int64(100_000) {
			check(t, r.Record(gameloop.Hz(60).Tick(i), new(0)))
		}
		r.RecordChecksum(1)
		check(t, r.Close())
		p := must(NewPlayer[int](&file))
		if wantError(t, p.Check(gameloop.Tick{Index: 99_999}, 2), "diverges"); len(p.tape.sums) != 2 {
			t.Errorf("it has %d bytes of checksums", len(p.tape.sums))
		}
	})
}

func TestOtherArithmeticIsWarnedOfAndBlamed(t *testing.T) {
	file, _ := play(t, ntsc, time.Second)
	p := must(NewPlayer[controls](bytes.NewReader(file)))
	if err := p.Check(ntsc.Tick(p.header.FirstTick), 12345); err == nil || strings.Contains(err.Error(), "arithmetic") {
		t.Errorf("with the same build: %v", err)
	}
	p.header.Arithmetic += 2
	wantError(t, p.Check(ntsc.Tick(p.header.FirstTick), 12345), "arithmetic differently, which is the likely cause")
	if got := p.Warnings(); len(got) != 1 || !strings.Contains(got[0], "gameloop check") {
		t.Errorf("got %q", got)
	}
}
