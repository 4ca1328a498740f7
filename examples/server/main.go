// Server is an authoritative game server: rooms over WebSocket, ticked by one
// scheduler.
//
//	/play?room=NAME   send {"move": -1, 0 or 1}; receive the room's state each tick
//	/healthz          fails when ticking has stopped
//	/metrics          for Prometheus
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/scheduler"
)

func main() {
	address := flag.String("listen", "127.0.0.1:8080", "`address` to listen on")
	rate := gameloop.Hz(30)
	flag.Var(&rate, "tick-rate", "ticks a second in each room")
	flag.Parse()
	if err := run(*address, rate); err != nil {
		log.Fatal(err)
	}
}

func run(address string, rate gameloop.Rate) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if _, err := gameloop.New(gameloop.Config{TickRate: rate}); err != nil {
		return err
	}
	rooms, err := scheduler.New(scheduler.Config{})
	if err != nil {
		return err
	}
	metrics := newMetrics(rooms)

	mux := http.NewServeMux()
	mux.Handle("GET /play", &lobby{scheduler: rooms, metrics: metrics, rate: rate, rooms: map[string]*room{}})
	mux.Handle("GET /metrics", metrics.handler)
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) {
		if err := rooms.Health(); err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
		}
	})
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return err
	}
	fmt.Println("listening on", listener.Addr())
	server := &http.Server{Handler: mux, ReadHeaderTimeout: 5 * time.Second, IdleTimeout: time.Minute, MaxHeaderBytes: 8 << 10}
	served := make(chan error, 1)
	go func() {
		served <- server.Serve(listener)
		stop()
	}()

	// Run returns once the ticks in flight have ended.
	err = errors.Join(rooms.Run(ctx), server.Close())
	if failure := <-served; !errors.Is(failure, http.ErrServerClosed) {
		return errors.Join(err, failure)
	}
	return err
}
