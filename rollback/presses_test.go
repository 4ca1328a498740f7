package rollback

import (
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
