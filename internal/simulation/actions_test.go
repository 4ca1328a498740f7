package simulation

import (
	"maps"
	"slices"
	"time"

	"github.com/gameloop-go/gameloop"
)

// actions are what a script can do, between two frames or inside a tick.
var actions = map[string]func(*player){
	"pause":        func(p *player) { p.loop.Pause() },
	"resume":       func(p *player) { p.loop.Resume() },
	"resume again": func(p *player) { p.loop.Resume() },
	"step":         func(p *player) { p.loop.Step() },
	"hold":         func(p *player) { p.loop.HoldBefore(p.loop.NextTick() + pick[int64](p.t, "ticks", 0, 3, 50)) },
	"release":      func(p *player) { p.loop.ReleaseHold() },
	"unfollow":     func(p *player) { p.loop.Unfollow() },
	"resync":       func(p *player) { p.loop.Resync() },
	"hit-stop":     func(p *player) { p.loop.HitStop(80 * ms) },
	"speed":        func(p *player) { p.check(p.loop.SetSpeed(pick(p.t, "speed", 1, 1, 0, 0.5, 2))) },
	"low latency":  func(p *player) { p.loop.SetLowLatency(!p.loop.LowLatency()) },
	"request":      func(p *player) { p.loop.RequestFrame(pick(p.t, "after", 0, 40*ms, time.Second)) },
	"on demand":    func(p *player) { p.loop.SetOnDemand(pick(p.t, "on", true, true, false)) },
	"slow motion":  slowMotion,
	"restart":      restart,
	"stall":        stall,
	"tick rate":    changeTickRate,
	"frame rate":   changeFrameRate,
	"display":      changeDisplay,
	"song":         start("song", newSong),
	"client":       start("client", newClient),
	"match":        start("match", newMatch),
	"loader":       start("loader", newLoader),
	"recorder":     start("recorder", newRecorder),
	"replay":       start("replay", newReplay),
	"end":          func(p *player) { p.end(p.pickFeature()) },
	"forget":       forget,
}

func start(name string, begin func(*player) *feature) func(*player) {
	return func(p *player) {
		p.end(name)
		p.features[name] = begin(p)
	}
}

func (p *player) pickFeature() string {
	return pick(p.t, "feature", append(slices.Sorted(maps.Keys(p.features)), "none")...)
}

// forget stops calling a feature that has promised to let go by itself.
func forget(p *player) {
	name := p.pickFeature()
	if f := p.features[name]; f != nil && f.party != "" {
		delete(p.features, name)
		p.witness.forgotten[f.party] = p.witness.now
	}
}

func slowMotion(p *player) {
	if err := p.loop.SlowMotion(0.25, 300*ms); err != nil && p.loop.Stats().Follows == "" {
		p.t.Fatal(err)
	}
}

func restart(p *player) {
	p.witness.sought = true
	p.check(p.loop.Restart(pick[int64](p.t, "tick", 0, 1000)))
	if follows := p.loop.Stats().Follows; follows != "" {
		p.t.Fatalf("after a restart it follows %s", follows)
	}
}

func stall(p *player) {
	p.witness.mayDrop = true
	p.network.Run(pick(p.t, "length", 40*ms, 400*ms, 3*time.Second))
}

func changeTickRate(p *player) {
	p.end("replay") // A replay has one rate.
	p.witness.retimed = true
	p.check(p.loop.SetTickRate(gameloop.Hz(pick[float64](p.t, "rate", 60, 60, 30, 120))))
}

func changeFrameRate(p *player) {
	p.check(p.loop.SetFrameRate(pick(p.t, "cap", gameloop.Rate{}, gameloop.Hz(25), gameloop.Hz(144))))
}

func changeDisplay(p *player) {
	p.refresh = pick(p.t, "refresh", 0, time.Second/60, time.Second/144)
	p.loop.SetVSync(p.refresh > 0)
}
