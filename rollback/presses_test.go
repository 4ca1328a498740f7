package rollback

import (
	"fmt"
	"testing"
	"time"
)

type mixedInput struct {
	Jump    bool // a press
	running bool
	Stick   [2]float32
	Typed   string
	Keys    Buttons
	Since   time.Time
}

// predictionAfter returns what follows a player's true inputs, by default.
func predictionAfter[I any](inputs ...I) I {
	q := must(newQueues[I](1, nil, 0))
	q.startAt(0)
	for _, in := range inputs {
		if err := q.fill(&q.scratch, in); err != nil {
			panic(err)
		}
		q.add(&q.players[0], &q.scratch)
	}
	var given [1]Player[I]
	if err := q.give(int64(len(inputs)), given[:]); err != nil {
		panic(err)
	}
	return given[0].Now
}

func TestTheDefaultPredictionRepeatsWhatIsHeldAndNoPress(t *testing.T) {
	held := mixedInput{running: true, Stick: [2]float32{0.5, 0}, Keys: 3, Since: time.Unix(5, 0).UTC()}
	pressed := held
	pressed.Jump, pressed.Typed, pressed.Stick[1] = true, "a", 1
	for name, c := range map[string]struct {
		inputs []mixedInput
		want   mixedInput
	}{
		"the first press":   {[]mixedInput{held, pressed}, held},
		"a later press":     {[]mixedInput{held, pressed, held, held, pressed}, held},
		"two in a row once": {[]mixedInput{pressed, held, pressed, held, pressed, pressed}, held},
		"the first tick":    {[]mixedInput{pressed}, mixedInput{Keys: 3}},
		"all of it held":    {[]mixedInput{pressed, pressed}, pressed},
	} {
		if got := predictionAfter(c.inputs...); got != c.want {
			t.Errorf("after %s it predicts %+v", name, got)
		}
	}
}

func TestThePredictionFollowsAChangeInHowAFieldIsUsed(t *testing.T) {
	var holding, tapping []bool
	for range 40 {
		holding, tapping = append(holding, true), append(tapping, false, true)
	}
	if predictionAfter(append(holding, tapping[:20]...)...) {
		t.Error("after ten taps it still repeats")
	}
	if !predictionAfter(append(tapping, holding[:10]...)...) {
		t.Error("after ten ticks of holding it does not repeat")
	}
}

func TestAGrowingDelayNeverLetsGoOfAButtonThatIsFirstHeld(t *testing.T) {
	type controls struct {
		Stick int8
		Fire  bool
	}
	for firstHeld := range int64(3 * mostTicksShort) {
		q := must(newQueues[controls](1, nil, 0))
		q.startAt(0)
		l := local[controls]{players: []int{0}, taken: make([]slot[controls], 1), wanted: 4, starved: true}
		p, presses := &q.players[0], 0
		for tick := range int64(4 * mostTicksShort) {
			from := p.known
			must(0, l.add(&q, tick, []controls{{Stick: int8(tick%2 + 1), Fire: tick >= firstHeld}})) // It is never steady.
			for added := from; added < p.known; added++ {
				if p.at(added).value.Fire && !p.at(added-1).value.Fire {
					presses++
				}
			}
		}
		want(t, fmt.Sprint("presses of a hold from tick ", firstHeld), presses, 1)
		want(t, "the delay has grown", l.delay(&q, 4*mostTicksShort) > 0, true)
	}
}

// BenchmarkDefaultPrediction learns from and predicts an input with as many fields as there can be.
func BenchmarkDefaultPrediction(b *testing.B) {
	f, in := newPressFinder[[mostInputBytes]uint8](), [mostInputBytes]uint8{1, 2, 3}
	b.ReportAllocs()
	for b.Loop() {
		f.learn(in, in)
		f.withoutPresses(in)
	}
}
