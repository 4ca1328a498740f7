package main

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/scheduler"
)

const (
	mostRooms = 10_000

	// An empty room sleeps, and is closed if nobody has come back after linger.
	linger = 10 * time.Minute
)

// A lobby opens, saves and closes rooms.
type lobby struct {
	scheduler *scheduler.Scheduler
	metrics   *metrics
	options   options

	mu    sync.Mutex
	rooms map[string]*room
}

// open returns the room with a name: running, saved or new.
func (l *lobby) open(name string) (*room, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if r := l.rooms[name]; r != nil {
		return r, nil
	}
	if len(l.rooms) == mostRooms {
		return nil, errors.New("the server is full")
	}
	loop, err := gameloop.New(gameloop.Config{TickRate: l.options.tickRate})
	if err != nil {
		return nil, err
	}
	r := &room{loop: loop, snapshots: gameloop.Repeat(l.options.snapshotRate.Period())}
	r.CoinX, r.CoinY = somewhere()
	if err := l.load(name, &r.game); err != nil {
		return nil, err
	}
	// Clients count on the ticks keeping time, so those of a stall are owed.
	if err := errors.Join(loop.SeekTick(r.NextTick), loop.SetCatchUp(8, 2*time.Second)); err != nil {
		return nil, err
	}
	loop.Observe(l.metrics.observe)
	if r.scheduled, err = l.scheduler.Add(name, loop, r.frame); err != nil {
		return nil, err
	}
	l.rooms[name] = r
	go func() {
		<-r.scheduled.Done()
		l.mu.Lock()
		defer l.mu.Unlock()
		delete(l.rooms, name)
	}()
	return r, nil
}

// join seats a session, and wakes the room for it.
func (r *room) join(token string, s *session) error {
	answer := make(chan error, 1)
	err := r.scheduled.Post(func() {
		r.scheduled.Wake()
		answer <- r.sit(token, s)
	})
	if err != nil {
		return err
	}
	select {
	case err := <-answer:
		return err
	case <-r.scheduled.Done():
		return errors.New("the room has closed")
	}
}

// leave frees a session's seat. Posts fail only once there is no room to tell.
func (r *room) leave(s *session) {
	_ = r.scheduled.Post(func() {
		if r.stand(s); r.deserted() {
			r.emptied = time.Now()
			r.scheduled.Sleep()
			time.AfterFunc(linger, func() { _ = r.scheduled.Post(r.closeIfForsaken) })
		}
	})
}

func (r *room) closeIfForsaken() {
	if r.deserted() && time.Since(r.emptied) >= linger {
		r.scheduled.Remove()
	}
}

func (l *lobby) path(name string) string { return filepath.Join(l.options.saves, name+".json") }

func (l *lobby) load(name string, g *game) error {
	if l.options.saves == "" {
		return nil
	}
	data, err := os.ReadFile(l.path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return json.Unmarshal(data, g)
}

// save is a room's last call.
func (l *lobby) save(scheduled *scheduler.Room) error {
	if l.options.saves == "" {
		return nil
	}
	l.mu.Lock()
	r := l.rooms[scheduled.Name()]
	l.mu.Unlock()
	data, err := json.Marshal(r.game)
	if err != nil {
		return err
	}
	// The next process must never find half a file.
	path := l.path(scheduled.Name())
	if err := os.WriteFile(path+".new", data, 0o600); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}
