package main

import (
	"context"
	"errors"
	"net/http"
	"regexp"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/scheduler"
)

const (
	mostRooms      = 10_000
	mostPlayers    = 16
	longestMessage = 256
	writeTimeout   = 5 * time.Second
)

var roomName = regexp.MustCompile(`^[\w-]{1,32}$`)

// A lobby opens a room for its first player, and closes it after its last.
type lobby struct {
	scheduler *scheduler.Scheduler
	metrics   *metrics
	rate      gameloop.Rate

	mu     sync.Mutex
	rooms  map[string]*room
	nextID int64
}

func (l *lobby) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	name := request.URL.Query().Get("room")
	if !roomName.MatchString(name) {
		http.Error(w, "room must be 1 to 32 letters, digits, - or _", http.StatusBadRequest)
		return
	}
	p := &player{latest: make(chan []byte, 1)}
	p.moves.Capacity = queuedMoves
	r, err := l.join(name, p)
	if err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
		return
	}
	defer l.leave(name, r, p)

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
		receive(ctx, conn, r, p)
	}()
	send(ctx, conn, r, p)
}

func receive(ctx context.Context, conn *websocket.Conn, r *room, p *player) {
	for {
		var message struct {
			Move float64 `json:"move"`
		}
		if wsjson.Read(ctx, conn, &message) != nil {
			return
		}
		// The server is the authority: a client chooses a direction, not a speed.
		if !p.moves.Push(r.loop.Now(), min(max(message.Move, -1), 1)) {
			_ = conn.Close(websocket.StatusPolicyViolation, "too many messages")
			return
		}
	}
}

func send(ctx context.Context, conn *websocket.Conn, r *room, p *player) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-r.scheduled.Done():
			return
		case message := <-p.latest:
			writing, cancel := context.WithTimeout(ctx, writeTimeout)
			err := conn.Write(writing, websocket.MessageText, message)
			if cancel(); err != nil {
				return
			}
		}
	}
}

func (l *lobby) join(name string, p *player) (*room, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	r := l.rooms[name]
	if r == nil {
		if len(l.rooms) == mostRooms {
			return nil, errors.New("the server is full")
		}
		loop, err := gameloop.New(gameloop.Config{TickRate: l.rate})
		if err != nil {
			return nil, err
		}
		loop.Observe(l.metrics.observe)
		r = &room{loop: loop}
		if r.scheduled, err = l.scheduler.Add(name, loop, r.frame); err != nil {
			return nil, err
		}
		l.rooms[name] = r
	}
	l.nextID++
	if p.ID = l.nextID; !r.add(p) {
		return nil, errors.New("the room is full")
	}
	return r, nil
}

func (l *lobby) leave(name string, r *room, p *player) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if r.remove(p) {
		r.scheduled.Remove()
		delete(l.rooms, name)
	}
}
