package replay

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/gameloop-go/gameloop"
)

// A trail is the ticks that have run, and their inputs.
type trail struct{ text string }

func (r *trail) Update(tick gameloop.Tick, in int) { r.text += fmt.Sprint(tick.Index, ":", in, " ") }
func (r *trail) Save(into *string)                 { *into = r.text }
func (r *trail) Restore(from *string)              { r.text = *from }
func (r *trail) Checksum() uint64                  { return uint64(len(r.text)) }

func TestJumpsAndRestartsPlayBack(t *testing.T) {
	var file bytes.Buffer
	recorder, game := must(NewRecorder[int](&file, Header{})), new(trail)
	for in, index := range []int64{0, 1, 60, 61, 0, 5} {
		if index == 0 {
			*game = trail{}
		}
		check(t, recorder.Record(gameloop.Hz(60).Tick(index), &in))
		game.Update(gameloop.Hz(60).Tick(index), in)
		recorder.RecordChecksum(game.Checksum())
	}
	check(t, recorder.Close())

	p, runs := must(NewPlayer[int](bytes.NewReader(file.Bytes()))), []string{}
	if got := p.Warnings(); len(got) != 1 || !strings.Contains(got[0], "before tick 4, where Ticks stops") {
		t.Errorf("the warnings are %q", got)
	}
	for more := true; more; more = p.NextRun() {
		*game = trail{}
		for tick, in := range p.Ticks() {
			game.Update(tick, *in)
			check(t, p.Check(tick, game.Checksum()))
		}
		runs = append(runs, fmt.Sprint(game.text, p.Err() != nil, p.Input(gameloop.Tick{Index: 3})))
	}
	if got := fmt.Sprint(runs); got != "[0:0 1:1 60:2 61:3 true <nil> 0:4 5:5 false <nil>]" {
		t.Errorf("the player gave %s", got)
	}
	*game = trail{}
	scrubber := must(NewScrubber(must(NewPlayer[int](&file)), game, 3))
	for tick, want := range map[int64]string{4: "0:0 1:1 60:2 61:3 ", 6: "0:4 5:5 "} {
		if check(t, scrubber.SeekTick(tick)); game.text != want {
			t.Errorf("before tick %d, the scrubber gave %s", tick, game.text)
		}
	}
}
