package gameloop_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	. "github.com/gameloop-go/gameloop"
)

var queries = []func(*Loop) string{
	func(l *Loop) string { return fmt.Sprint("Due ", l.Due()) },
	func(l *Loop) string { return fmt.Sprint("TimeLeft ", l.TimeLeft()) },
	func(l *Loop) string { return fmt.Sprint("Stats ", l.Stats()) },
	func(l *Loop) string { return fmt.Sprint("Position ", l.Position(l.Now()+ms), l.NextTick()) },
	func(l *Loop) string {
		return fmt.Sprint(l.TickRate(), l.FrameRate(), l.Speed(), l.Paused(), l.VSync(), l.MaxLag(), l.Err())
	},
}

// playWithQueries logs a run in which some queries are noted, and others, chosen by extra, are not.
func playWithQueries(t *testing.T, seed uint64, extra *rand.Rand) string {
	t.Helper()
	var log strings.Builder
	r := newRandomRun(t, seed, &log)
	r.between = func() {
		for extra != nil && extra.IntN(2) == 0 {
			queries[extra.IntN(len(queries))](r.Loop)
		}
	}
	r.more = []func(){
		func() { r.note(pick(r, queries...)(r.Loop)) },
		func() { r.clock.Advance(r.gap()) },
		func() { r.SetVSync(pick(r, true, false)) },
		func() { r.HoldBefore(r.NextTick() + pick[int64](r, 0, 3, 1000)) },
		func() { must(t, r.SeekTick(pick[int64](r, 0, 500))) },
		func() { must(t, r.SetCatchUp(3, time.Second)) },
		func() { must(t, r.Follow(Target{GameTime: r.gap(), ClockTime: r.Now()})) },
		r.Unfollow,
	}
	r.play(300)
	return log.String()
}

func TestQueriesChangeNoFrameAndNoOtherAnswer(t *testing.T) {
	for seed := range uint64(100) {
		plain, asked := strings.Split(playWithQueries(t, seed, nil), "\n"), strings.Split(playWithQueries(t, seed, rand.New(rand.NewPCG(seed, 1))), "\n")
		for i := range plain {
			equal(t, fmt.Sprint("line ", i, " of run ", seed), asked[i], plain[i])
		}
	}
}

func TestWaitUnderACapThatNoFrameSawIsNoStall(t *testing.T) {
	r := started(t, Config{})
	must(t, r.SetFrameRate(Hz(1)))
	r.clock.Advance(900 * ms)
	must(t, r.SetFrameRate(Hz(60)))
	equal(t, "ticks", r.after(0), 54)
	equal(t, "dropped", r.dropped, 0)
}
