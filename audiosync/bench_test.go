package audiosync_test

import (
	"math/rand/v2"
	"testing"
	"time"
)

// BenchmarkDisturbance reports how often, and by how much, game time is more than 3 ms off the song a second later.
func BenchmarkDisturbance(b *testing.B) {
	between := func(g *gig, least, most time.Duration) time.Duration {
		return least + time.Duration(g.random.Int64N(int64(most-least)))
	}
	seek := func(least, most time.Duration) func(*gig) {
		return func(g *gig) { g.seek(between(g, least, most) * time.Duration(1-2*g.random.IntN(2))) }
	}
	changeSpeed := func(g *gig) {
		speed := 0.5 + 0.8*g.random.Float64()
		g.run(20*ms, func() { _ = g.loop.SetSpeed(speed) })
	}
	for name, disturb := range map[string]func(*gig){
		"slip":       seek(ms, 20*ms),
		"short seek": seek(20*ms, 350*ms),
		"long seek":  seek(350*ms, time.Minute),
		"speed":      changeSpeed,
		"wrong":      func(g *gig) { g.wrong = between(g, -time.Second, time.Second) },
		"hitch":      func(g *gig) { g.clock.Advance(between(g, 20*ms, time.Second)) },
		"stall": func(g *gig) {
			g.stalled = true
			g.run(between(g, 10*ms, 1900*ms), nil)
			g.stalled = false
		},
	} {
		b.Run(name, func(b *testing.B) {
			random, missed, worst := rand.New(rand.NewPCG(1, 2)), 0, time.Duration(0)
			for b.Loop() {
				g := newGig(b, time.Duration(5+random.IntN(126))*ms, random.IntN(2) == 0, random.Uint64())
				g.drift = (2*random.Float64() - 1) * 300e-6
				changeSpeed(g)
				g.run(3*time.Second, nil)
				disturb(g)
				g.run(time.Second, nil)
				off := g.run(2*time.Second, nil)
				if worst = max(worst, off); off > 3*ms {
					missed++
				}
				if g.wentBack {
					b.Fatal("game time went back")
				}
			}
			b.ReportMetric(100*float64(missed)/float64(b.N), "%missed")
			b.ReportMetric(float64(worst)/float64(ms), "worst-ms")
		})
	}
}
