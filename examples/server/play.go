package main

import (
	"context"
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
	r, err := l.open(name)
	if err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
		return
	}
	s := newSession(r.loop)
	defer r.leave(s)
	if err := r.join(token, s); err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
		return
	}

	conn, err := websocket.Accept(w, request, nil)
	if err != nil {
		return // Accept has answered.
	}
	defer conn.CloseNow() //nolint:errcheck // There is no one left to tell.
	conn.SetReadLimit(longestMessage)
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
	send(ctx, conn, r, s)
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
