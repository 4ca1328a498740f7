package smooth

import (
	"math"
	"time"
)

const (
	noiseMemory = 48

	// Around a true grid, misses are independent, and their mean size is 0.7
	// of the mean change between them. Without one they add up, and it grows.
	strictRatio  = 0.9
	lenientRatio = 1.5
	unlockFactor = 1.55
	mostGrowth   = 1.15

	// Misses that nearly all fall on one side mean that the rate has changed a little.
	mostBias = 0.8

	// Timestamps unrelated to a grid miss it by a quarter period on average.
	widestScatter = 0.19

	// Past this share of a period, misses that add up are soon counted as
	// another refresh, and so can look independent for a while.
	wideScatter = 0.08

	// A strike is a miss far outside the usual scatter. A run of them is a new
	// monitor; a few are hiccups.
	strikeScatters = 6
	mostStrikes    = 8
)

// noise judges whether timestamps scatter around a grid or wander off it.
type noise struct {
	frames  int
	scatter float64 // mean size of a miss
	change  float64 // mean change from one miss to the next
	bias    float64 // mean miss
	last    float64
	strikes int

	// floor is the scatter that rounding alone can cause. It drifts slowly
	// rather than at random, so it would otherwise pass for wandering.
	floor float64

	// Intervals in a row that were whole multiples of 1 ms and of 100 µs.
	wholeMillis, wholeTenths uint8
}

func (n *noise) reset() { n.frames, n.scatter, n.change, n.last, n.strikes = 0, 0, 0, 0, 0 }

// gauge notices a coarse clock, such as a browser's.
func (n *noise) gauge(interval time.Duration) {
	// Browsers give milliseconds as floats, which convert a nanosecond or so off.
	const slop = 8
	rounded := uint64(interval + slop)
	n.floor = float64(time.Microsecond)
	if rounded%uint64(100*time.Microsecond) > 2*slop {
		n.wholeTenths, n.wholeMillis = 0, 0
		return
	}
	if n.wholeTenths = min(n.wholeTenths+1, seedFrames); n.wholeTenths == seedFrames {
		n.floor = float64(40 * time.Microsecond)
	}
	if n.wholeMillis = min(n.wholeMillis+1, seedFrames); rounded%uint64(time.Millisecond) > 2*slop {
		n.wholeMillis = 0
	} else if n.wholeMillis == seedFrames {
		n.floor = float64(400 * time.Microsecond)
	}
}

func (n *noise) add(miss float64) {
	n.frames = min(n.frames+1, math.MaxInt32/2)
	weight := 1.0 / noiseMemory
	if n.frames < noiseMemory {
		weight = 1 / float64(n.frames)
	}
	n.blend(miss, weight)
}

func (n *noise) blend(miss, weight float64) {
	n.scatter += (math.Abs(miss) - n.scatter) * weight
	n.change += (math.Abs(miss-n.last) - n.change) * weight
	n.bias += (miss - n.bias) * weight
	n.last = miss
}

// deviation is the standard deviation, if the scatter were normal.
func (n *noise) deviation() float64 { return 1.25 * n.scatter }

// clip keeps one very late frame from pulling the line.
func (n *noise) clip(miss float64) float64 {
	if n.frames < seedFrames {
		return miss
	}
	return clamp(miss, -n.widestPull(), n.widestPull())
}

func (n *noise) widestPull() float64 { return 2.5*n.deviation() + n.floor }

func (n *noise) wandering(ratio float64) bool { return n.scatter > ratio*n.change+n.floor }

func (n *noise) drifting() bool { return math.Abs(n.bias) > mostBias*n.scatter+n.floor }

// forgive starts the test for wandering afresh.
func (n *noise) forgive() { n.scatter, n.bias = min(n.scatter, n.change), 0 }

func (n *noise) offGrid(miss, period float64) bool {
	if size := math.Abs(miss); size > period/16 && size > strikeScatters*min(n.scatter, n.change)+3*n.floor {
		n.strikes += 2
	} else {
		n.strikes = max(n.strikes-1, 0)
	}
	return n.strikes >= mostStrikes || miss < -period || n.scatter > widestScatter*period
}
