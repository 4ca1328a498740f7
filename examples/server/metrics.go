package main

import (
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/scheduler"
)

// metrics sums over all rooms. A label for each would swamp Prometheus.
type metrics struct {
	handler            http.Handler
	ticks, dropped     prometheus.Counter
	duration, lateness prometheus.Histogram
}

func newMetrics(rooms *scheduler.Scheduler) *metrics {
	registry := prometheus.NewRegistry()
	with := promauto.With(registry)
	buckets := prometheus.ExponentialBuckets(4e-6, 4, 10) // 4 µs to 1 s
	with.NewGaugeFunc(prometheus.GaugeOpts{Name: "game_rooms", Help: "Rooms open."}, func() float64 { return float64(rooms.Len()) })
	return &metrics{
		handler:  promhttp.HandlerFor(registry, promhttp.HandlerOpts{}),
		ticks:    with.NewCounter(prometheus.CounterOpts{Name: "game_ticks_total", Help: "Ticks run."}),
		dropped:  with.NewCounter(prometheus.CounterOpts{Name: "game_dropped_seconds_total", Help: "Real time that rooms gave up."}),
		duration: with.NewHistogram(prometheus.HistogramOpts{Name: "game_tick_duration_seconds", Help: "Time in a tick.", Buckets: buckets}),
		lateness: with.NewHistogram(prometheus.HistogramOpts{Name: "game_tick_lateness_seconds", Help: "How late a room woke.", Buckets: buckets}),
	}
}

func (m *metrics) observe(frame gameloop.Timing) {
	m.ticks.Add(float64(frame.Ticks))
	m.dropped.Add(frame.Dropped.Seconds())
	m.lateness.Observe(frame.Late.Seconds())
	if frame.Ticks > 0 {
		m.duration.Observe(frame.TickTime.Seconds() / float64(frame.Ticks))
	}
}
