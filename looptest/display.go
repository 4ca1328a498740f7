package looptest

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/internal/estimate"
)

// settlingFrames are left out of the score, while the loop finds the rhythm.
const settlingFrames = 60

// DisplayConfig describes a simulated screen. The zero value is a perfect 60 Hz.
type DisplayConfig struct {
	_ struct{}

	// Rate is the refresh rate. The default is 60.
	Rate gameloop.Rate

	// Jitter is the most by which the game wakes after a refresh.
	Jitter time.Duration

	// Missed is the share of frames, from 0 to 1, that miss their refresh.
	Missed float64

	// Late is the share of frames, from 0 to 1, after which the game wakes a
	// further LateBy after the refresh, as when the machine is busy.
	Late   float64
	LateBy time.Duration

	// Buffers is the depth of the swap chain, from 2, the default, to 4. Each
	// beyond 2 lets a finished picture wait in a queue, which hides a late start.
	Buffers int

	// VariableRefresh shows each frame as soon as it is ready, but no faster
	// than Rate.
	VariableRefresh bool

	// IgnoreVSync shows each frame at once and never blocks, as some drivers do.
	IgnoreVSync bool

	// Seed chooses the jitter, the late frames and the missed refreshes.
	Seed uint64
}

// A Display is a simulated screen on a virtual clock, for one goroutine.
type Display struct {
	config DisplayConfig
	clock  *Clock
	random *rand.Rand
	origin time.Duration

	queued         []time.Duration // when the pictures in the swap chain will show
	frames         int
	shown, content time.Duration // of the last frame
	errors         []time.Duration
}

// NewDisplay returns a screen that has just refreshed.
func NewDisplay(clock *Clock, config DisplayConfig) (*Display, error) {
	config.Rate, config.Buffers = cmp.Or(config.Rate, gameloop.Hz(60)), cmp.Or(config.Buffers, 2)
	if err := checkRate(config.Rate); err != nil {
		return nil, err
	}
	switch {
	case clock == nil:
		return nil, errors.New("looptest: a display needs a clock")
	case config.Jitter < 0 || config.Jitter > time.Second:
		return nil, fmt.Errorf("looptest: Jitter must be between 0 and 1s, not %v", config.Jitter)
	case !(config.Missed >= 0 && config.Missed <= 1):
		return nil, fmt.Errorf("looptest: Missed must be between 0 and 1, not %v", config.Missed)
	case !(config.Late >= 0 && config.Late <= 1):
		return nil, fmt.Errorf("looptest: Late must be between 0 and 1, not %v", config.Late)
	case config.LateBy < 0 || config.LateBy > time.Second:
		return nil, fmt.Errorf("looptest: LateBy must be between 0 and 1s, not %v", config.LateBy)
	case config.Buffers < 2 || config.Buffers > 4:
		return nil, fmt.Errorf("looptest: Buffers must be between 2 and 4, not %d", config.Buffers)
	}
	random := rand.New(rand.NewPCG(config.Seed, 0))
	return &Display{config: config, clock: clock, random: random, origin: clock.Now(), shown: clock.Now()}, nil
}

func checkRate(rate gameloop.Rate) error {
	if hz := rate.Hz(); hz >= 1 && hz <= 10_000 {
		return nil
	}
	return fmt.Errorf("looptest: Rate must be between 1 and 10,000 Hz, not %v", rate)
}

// SetRate changes the refresh rate from the last picture on, as a phone does to
// save power.
func (d *Display) SetRate(rate gameloop.Rate) error {
	if err := checkRate(rate); err != nil {
		return err
	}
	d.config.Rate, d.origin = rate, d.shown
	return nil
}

// Present stands in for a buffer swap: it moves the clock on until a buffer is
// free, and returns when the frame reaches the screen. With two buffers, those
// are the same refresh. gameTime is the moment that the picture shows: Frame.Time
// if the game interpolates, and otherwise the Time of its last tick.
func (d *Display) Present(gameTime time.Duration) (shown time.Duration) {
	shown = d.nextRefresh()
	if !d.config.IgnoreVSync {
		d.awaitBuffer(shown)
	}
	if d.frames++; d.frames > settlingFrames {
		d.errors = append(d.errors, (gameTime - d.content - (shown - d.shown)).Abs())
	}
	d.shown, d.content = shown, gameTime
	return shown
}

func (d *Display) awaitBuffer(shown time.Duration) {
	d.queued = append(d.queued, shown)
	if len(d.queued) < d.config.Buffers-1 {
		return
	}
	wake := d.queued[0] + time.Duration(d.random.Int64N(int64(d.config.Jitter)+1))
	d.queued = slices.Delete(d.queued, 0, 1)
	if d.config.Late > 0 && d.random.Float64() < d.config.Late {
		wake += d.config.LateBy
	}
	d.clock.reach(wake)
}

func (d *Display) nextRefresh() time.Duration {
	now := d.clock.Now()
	if d.config.IgnoreVSync {
		return now
	}
	period, missed := float64(time.Second)/d.config.Rate.Hz(), 0.0
	if d.random.Float64() < d.config.Missed {
		missed = 1
	}
	if d.config.VariableRefresh {
		return max(now, d.shown+d.config.Rate.Period()) + time.Duration(missed*period)
	}
	// The extra nanosecond keeps a rounded-down refresh from counting twice.
	next := math.Floor(float64(max(now, d.shown)-d.origin+1)/period) + 1 + missed
	return d.origin + time.Duration(math.Round(next*period))
}

// AnimationError returns a percentile, from 0 to 100, of how far the game time
// between two pictures was from the time between their showing. It leaves out
// the first 60 frames. Motion looks smooth when AnimationError(95) is well under
// a millisecond. A pause, or a speed other than 1, counts as error too.
//
// It panics if the percentile is out of range, or if no more than 60 frames have
// been presented, so that a test cannot pass on no evidence.
func (d *Display) AnimationError(percentile float64) time.Duration {
	if math.IsNaN(percentile) || percentile < 0 || percentile > 100 {
		panic(fmt.Sprintf("looptest: a percentile must be between 0 and 100, not %v", percentile))
	}
	if len(d.errors) == 0 {
		panic(fmt.Sprintf("looptest: AnimationError needs more than %d frames, not %d", settlingFrames, d.frames))
	}
	slices.Sort(d.errors)
	return estimate.Quantile(d.errors, percentile/100)
}
