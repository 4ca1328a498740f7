// Server is an authoritative game server: rooms over WebSocket, ticked by one
// scheduler. Its client is in the folder client.
//
//	/play?room=NAME&token=SECRET   the game; a token gets its seat back
//	/healthz                       liveness: fails when ticking has stopped
//	/readyz                        readiness: fails while it is full, and from SIGTERM on
//	/metrics                       for Prometheus
//
// On SIGTERM it stops being ready, saves its rooms, closes its clients and exits. The
// next process with the same -saves folder resumes each room at the same tick.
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
	"sync"
	"syscall"
	"time"

	"golang.org/x/net/netutil"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/scheduler"
)

type options struct {
	address, saves, web    string
	tickRate, snapshotRate gameloop.Rate
	notice, grace          time.Duration
	linger, timeout        time.Duration
}

// Sockets must leave files to spare, or rooms could not be saved.
const (
	usualFileLimit = 1024
	ownFiles       = 12 // the standard streams, the listener and the runtime's
	probeSockets   = 6  // beyond the players'
	leastFileLimit = 32
)

func main() {
	o := options{tickRate: gameloop.Hz(60), snapshotRate: gameloop.Hz(20)}
	flag.StringVar(&o.address, "listen", "127.0.0.1:8080", "`address` to listen on")
	flag.StringVar(&o.saves, "saves", "", "keep rooms in this `folder` between runs")
	flag.StringVar(&o.web, "web", "", "serve the browser client from this `folder`")
	flag.Var(&o.tickRate, "tick-rate", "ticks a second in each room")
	flag.Var(&o.snapshotRate, "snapshot-rate", "snapshots a second to each client")
	flag.DurationVar(&o.notice, "notice", time.Second, "time from SIGTERM to saving, for a load balancer to notice")
	flag.DurationVar(&o.grace, "grace", 20*time.Second, "the most time for saving and closing")
	flag.DurationVar(&o.linger, "linger", 10*time.Minute, "time from a room's last player to saving and closing it")
	flag.DurationVar(&o.timeout, "timeout", 20*time.Second, "the longest that a dead connection keeps its seat")
	flag.Parse()
	if err := run(o); err != nil {
		log.Fatal(err)
	}
}

func run(o options) error {
	if o.tickRate.Tick(0).Delta == 0 || o.snapshotRate.Period() == 0 {
		return errors.New("-tick-rate and -snapshot-rate must be between one an hour and 1 MHz")
	}
	files := fileLimit()
	if o.linger <= 0 || o.timeout <= 0 || files < leastFileLimit {
		return fmt.Errorf("-linger and -timeout must be positive, and the limit of open files at least %d", leastFileLimit)
	}
	saveFiles := min(files/32, 64)
	sockets := files - ownFiles - saveFiles
	if o.web != "" {
		sockets /= 2 // Each may have a file open.
	}
	if o.saves != "" {
		if err := os.MkdirAll(o.saves, 0o700); err != nil {
			return err
		}
	}
	serving, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	rooms, err := scheduler.New(scheduler.Config{})
	if err != nil {
		return err
	}
	// Run outlives the signal, for the rooms to save. Nothing waits for it, in case one is stuck.
	go rooms.Run(context.Background()) //nolint:errcheck // It fails only if it is called twice.

	l := &lobby{
		scheduler: rooms, metrics: newMetrics(rooms), options: o, rooms: map[string]*room{},
		store: store{o.saves, make(chan struct{}, saveFiles)}, players: make(chan struct{}, sockets-probeSockets),
	}
	var players connections
	listener, err := new(net.ListenConfig).Listen(serving, "tcp", o.address)
	if err != nil {
		return err
	}
	fmt.Println("listening on", listener.Addr())
	server := &http.Server{Handler: l.routes(serving, &players), ReadTimeout: 5 * time.Second, WriteTimeout: time.Minute, MaxHeaderBytes: 8 << 10}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(netutil.LimitListener(listener, sockets)) }()
	select {
	case err = <-failed:
	case <-serving.Done():
		stop() // A second signal ends the process at once.
		time.Sleep(o.notice)
	}

	ctx, cancel := context.WithTimeout(context.Background(), o.grace)
	defer cancel()
	for unsaved := rooms.Drain(ctx, l.save); unsaved != nil && ctx.Err() == nil; unsaved = rooms.Drain(ctx, l.save) {
		log.Print(unsaved)
		time.Sleep(time.Second) // A disk that was full may have room again.
	}
	for room, reason := range rooms.Unsaved() {
		err = errors.Join(err, fmt.Errorf("room %s is unsaved: %w", room.Name(), reason))
	}
	return errors.Join(err, server.Shutdown(ctx), players.wait(ctx))
}

func (l *lobby) routes(serving context.Context, players *connections) http.Handler {
	mux := http.NewServeMux()
	probe := func(pattern string, check func() error) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) {
			if err := check(); err != nil {
				http.Error(w, err.Error(), http.StatusServiceUnavailable)
			}
		})
	}
	probe("GET /healthz", l.scheduler.Health)
	probe("GET /readyz", func() error { return errors.Join(context.Cause(serving), l.scheduler.Health(), l.checkSpace()) })
	mux.Handle("GET /metrics", l.metrics.handler)
	mux.HandleFunc("GET /play", func(w http.ResponseWriter, request *http.Request) {
		players.Add(1)
		defer players.Done()
		l.play(w, request)
	})
	if l.options.web != "" {
		mux.Handle("GET /", http.FileServer(http.Dir(l.options.web)))
	}
	return mux
}

// connections counts WebSockets, which http.Server.Shutdown does not wait for.
type connections struct{ sync.WaitGroup }

func (c *connections) wait(ctx context.Context) error {
	closed := make(chan struct{})
	go func() {
		c.Wait()
		close(closed)
	}()
	select {
	case <-closed:
		return nil
	case <-ctx.Done():
		return fmt.Errorf("closing clients: %w", ctx.Err())
	}
}
