package main

import (
	"context"
	"log"
	"net/http"
	"regexp"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/gameloop-go/gameloop/examples/server/arena"
)

const (
	longestMessage = 4096
	writeTimeout   = 5 * time.Second
)

var validName = regexp.MustCompile(`^[\w-]{1,32}$`)

// play serves one player for as long as they are connected.
func (l *lobby) play(w http.ResponseWriter, request *http.Request) {
	name, token := request.URL.Query().Get("room"), request.URL.Query().Get("token")
	if !validName.MatchString(name) || !validName.MatchString(token) {
		http.Error(w, "room and token must each be 1 to 32 letters, digits, - or _", http.StatusBadRequest)
		return
	}
	select {
	case l.players <- struct{}{}:
		defer func() { <-l.players }()
	default:
		w.Header().Set("Connection", "close")
		http.Error(w, errFull.Error(), http.StatusServiceUnavailable)
		return
	}

	// The handshake comes first, so that a request which is refused changes nothing.
	conn, err := websocket.Accept(w, request, nil)
	if err != nil {
		return // Accept has answered.
	}
	defer conn.CloseNow() //nolint:errcheck // There is no one left to tell.
	conn.SetReadLimit(longestMessage)
	r, s, err := l.join(name, token)
	if err != nil {
		log.Printf("room %s: %v", name, err)
		_ = conn.Close(websocket.StatusTryAgainLater, "there is no seat now")
		return
	}
	defer s.ended.Store(true)

	ctx, cancel := context.WithCancel(request.Context())
	defer cancel()
	go func() {
		defer cancel()
		for {
			var packet arena.ToServer
			if wsjson.Read(ctx, conn, &packet) != nil {
				return
			}
			s.receive(packet)
		}
	}()
	go func() {
		defer cancel()
		keepAlive(ctx, conn, l.options.timeout)
	}()
	send(ctx, conn, r, s)
}

// keepAlive returns once the client does not answer a ping. A browser answers for a hidden tab too.
func keepAlive(ctx context.Context, conn *websocket.Conn, timeout time.Duration) {
	for err := error(nil); err == nil; {
		round, cancel := context.WithTimeout(ctx, timeout/2)
		if err = conn.Ping(round); err == nil {
			<-round.Done()
		}
		cancel()
	}
}

func send(ctx context.Context, conn *websocket.Conn, r *room, s *session) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-s.replaced:
			_ = conn.Close(websocket.StatusNormalClosure, "the player has connected again")
			return
		case <-r.scheduled.Done():
			_ = conn.Close(websocket.StatusServiceRestart, "the room has closed; connect again")
			return
		case packet := <-s.latest:
			packet.Report = s.remote.Report()
			writing, cancel := context.WithTimeout(ctx, writeTimeout)
			err := wsjson.Write(writing, conn, packet)
			if cancel(); err != nil {
				return
			}
		}
	}
}
