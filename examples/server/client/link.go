package main

import (
	"context"
	"log"
	"math/rand/v2"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/gameloop-go/gameloop/examples/server/arena"
)

// A link is a connection that keeps coming back, with lag and loss added.
type link struct {
	lag      time.Duration // each way
	loss     float64
	outgoing chan arena.ToServer
}

// spoil runs deliver late, or not at all.
func (l *link) spoil(deliver func()) {
	if rand.Float64() >= l.loss {
		time.AfterFunc(l.lag, deliver)
	}
}

func (l *link) send(packet arena.ToServer) { l.spoil(func() { offer(l.outgoing, packet) }) }

func offer[T any](to chan T, value T) {
	select {
	case to <- value:
	default:
	}
}

func (l *link) run(url string, receive func(arena.ToClient)) {
	for {
		log.Print(l.connect(url, receive))
		time.Sleep(time.Second / 2)
	}
}

func (l *link) connect(url string, receive func(arena.ToClient)) error {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	conn, _, err := websocket.Dial(ctx, url, nil)
	if err != nil {
		return err
	}
	defer conn.CloseNow() //nolint:errcheck // There is no one left to tell.
	for len(l.outgoing) > 0 {
		<-l.outgoing // These stamps would pass for a very slow network.
	}
	go func() {
		for ctx.Err() == nil {
			select {
			case packet := <-l.outgoing:
				_ = wsjson.Write(ctx, conn, packet) // Reading fails too.
			case <-ctx.Done():
			}
		}
	}()
	for {
		var packet arena.ToClient
		if err := wsjson.Read(ctx, conn, &packet); err != nil {
			return err
		}
		l.spoil(func() { receive(packet) })
	}
}
