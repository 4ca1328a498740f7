package main

import (
	"errors"
	"log"
	"sync"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/scheduler"
)

const mostRooms = 10_000

var errFull = errors.New("the server is full")

// A lobby opens, saves and closes rooms.
type lobby struct {
	scheduler *scheduler.Scheduler
	metrics   *metrics
	options   options
	store     store
	players   chan struct{} // has one for each connection

	mu    sync.Mutex
	rooms map[string]*room
}

func (l *lobby) checkSpace() error {
	if len(l.players) == cap(l.players) || l.scheduler.Len() >= mostRooms {
		return errFull
	}
	return nil
}

// join seats a session in the room with a name.
func (l *lobby) join(name, token string) (*room, *session, error) {
	for {
		r, err := l.open(name)
		if err != nil {
			return nil, nil, err
		}
		s := newSession(r.loop)
		if err := r.join(token, s); !errors.Is(err, scheduler.ErrRemoved) {
			return r, s, err
		}
		<-r.forgotten // It was closing, and opens again from its save.
	}
}

// open returns the room with a name: running, saved or new.
func (l *lobby) open(name string) (*room, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if r := l.rooms[name]; r != nil {
		return r, nil
	}
	if len(l.rooms) == mostRooms {
		return nil, errFull
	}
	loop, err := gameloop.New(gameloop.Config{TickRate: l.options.tickRate})
	if err != nil {
		return nil, err
	}
	r := &room{loop: loop, snapshots: gameloop.Repeat(l.options.snapshotRate.Period()), forgotten: make(chan struct{})}
	r.CoinX, r.CoinY = somewhere()
	if err := l.store.load(name, &r.game); err != nil {
		return nil, err
	}
	// Clients count on the ticks keeping time, so those of a stall are owed.
	if err := errors.Join(loop.SeekTick(r.NextTick), loop.SetCatchUp(8, 2*time.Second)); err != nil {
		return nil, err
	}
	loop.Observe(l.metrics.observe)
	r.rest = func() { l.rest(r) }
	if r.scheduled, err = l.scheduler.Add(name, loop, r.frame); err != nil {
		return nil, err
	}
	l.rooms[name] = r
	go func() {
		<-r.scheduled.Done()
		l.mu.Lock()
		defer l.mu.Unlock()
		delete(l.rooms, name)
		close(r.forgotten)
	}()
	return r, nil
}

// join seats a session, and wakes the room for it.
func (r *room) join(token string, s *session) error {
	answer := make(chan error, 1)
	err := r.scheduled.Post(func() {
		if r.closed {
			answer <- scheduler.ErrRemoved
			return
		}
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
		return scheduler.ErrRemoved
	}
}

// rest puts an empty room to sleep, and closes it if nobody comes back in time.
func (l *lobby) rest(r *room) {
	l.mu.Lock() // until open has set r.scheduled
	defer l.mu.Unlock()
	r.scheduled.Sleep()
	r.rests++
	l.closeLater(r, r.rests)
}

// closeLater tries again for as long as the room cannot be reached, or cannot be saved.
func (l *lobby) closeLater(r *room, rest int) {
	time.AfterFunc(l.options.linger, func() {
		err := r.scheduled.Post(func() {
			if r.rests != rest || !r.deserted() {
				return
			}
			if err := l.store.save(r.scheduled.Name(), &r.game); err != nil {
				log.Printf("room %s stays open: %v", r.scheduled.Name(), err)
				l.closeLater(r, rest)
				return
			}
			r.closed = true
			r.scheduled.Remove()
		})
		if errors.Is(err, scheduler.ErrMailboxFull) {
			l.closeLater(r, rest)
		}
	})
}

// save is for Drain.
func (l *lobby) save(scheduled *scheduler.Room) error {
	l.mu.Lock()
	r := l.rooms[scheduled.Name()]
	l.mu.Unlock()
	return l.store.save(scheduled.Name(), &r.game)
}
