package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/coder/websocket"
)

func savedTick(path string) (int64, error) {
	var saved struct{ NextTick int64 }
	data, err := os.ReadFile(path)
	err = errors.Join(err, json.Unmarshal(data, &saved))
	return saved.NextTick, err
}

func (s gameServer) awaitMetric(want string) {
	s.t.Helper()
	eventually(s.t, func() error {
		_, metrics := s.get("/metrics")
		return unless(strings.Contains(metrics, "\n"+want+"\n"), "no %q in the metrics", want)
	})
}

func TestServerAtItsFileLimitSavesEveryRoom(t *testing.T) {
	saves := t.TempDir()
	p := start(t, "prlimit", "--nofile=128", build(t, "server"), "-listen", "127.0.0.1:0", "-saves", saves, "-notice", "0", "-timeout", "1h", "-snapshot-rate", "2")
	server, admitted := gameServer{p, t, strings.TrimPrefix(p.firstLine(), "listening on ")}, 0
	for i := range 130 {
		if conn, err := server.dial(fmt.Sprint("room", i%30), fmt.Sprint("player", i)); err == nil {
			admitted++
			go conn.readUntil(never) //nolint:errcheck // It ends with the server.
		}
	}
	server.awaitMetric("game_rooms 30")
	if ready, _ := server.get("/readyz"); ready != http.StatusServiceUnavailable || admitted < 100 || admitted > 110 {
		t.Errorf("with %d players, readiness is %d", admitted, ready)
	}
	must(t, server.Process.Signal(syscall.SIGTERM))
	server.finish()
	for i := range 30 {
		_, err := savedTick(filepath.Join(saves, fmt.Sprintf("room%d.json", i)))
		must(t, err)
	}
	if files, _ := os.ReadDir(saves); len(files) != 30 {
		t.Errorf("it left %d files", len(files))
	}
}

func TestServerSavesARoomThatItCloses(t *testing.T) {
	saves := filepath.Join(t.TempDir(), "saves")
	server := startServer(t, "127.0.0.1:0", "-saves", saves, "-linger", "100ms")
	var left roomState
	for visit := range 2 {
		conn, first := server.join("a", "lone")
		if first.Tick < left.Tick {
			t.Errorf("the player left at tick %d, and came back to %d", left.Tick, first.Tick)
		}
		var err error
		left, err = conn.readUntil(func(s roomState) bool { return s.Tick > first.Tick+20 })
		must(t, err)
		if visit == 0 { // The first saves fail.
			must(t, os.Remove(saves))
		}
		must(t, conn.Close(websocket.StatusNormalClosure, ""))
		eventually(t, func() error {
			return unless(strings.Contains(server.errs.String(), "stays open"), "no save has failed")
		})
		must(t, os.MkdirAll(saves, 0o700))
		server.awaitMetric("game_rooms 0")
	}
	if tick, err := savedTick(filepath.Join(saves, "a.json")); err != nil || tick <= left.Tick {
		t.Errorf("it was left at tick %d, and saved before %d: %v", left.Tick, tick, err)
	}
}

func TestARefusedRequestChangesNothing(t *testing.T) {
	server := startServer(t, "127.0.0.1:0", "-timeout", "1h")
	player, first := server.join("a", "token")
	for _, room := range []string{"a", "b"} {
		path := "/play?token=token&room=" + room
		status, _ := server.get(path)
		_, _, err := websocket.Dial(t.Context(), "ws://"+server.address+path, &websocket.DialOptions{HTTPHeader: http.Header{"Origin": {"http://example.com"}}}) //nolint:bodyclose // Dial closes it.
		if status < 400 || err == nil {
			t.Errorf("a plain request got %d, and one from another origin %v", status, err)
		}
	}
	_, err := player.readUntil(func(s roomState) bool { return s.Tick > first.Tick+30 })
	must(t, err)
	server.awaitMetric("game_rooms 1")
}

func TestSilentClientsLoseTheirSeats(t *testing.T) {
	server := startServer(t, "127.0.0.1:0", "-timeout", "4s")
	for i := range 16 {
		_, err := server.dial("a", fmt.Sprint("silent", i))
		must(t, err)
	}
	eventually(t, func() error {
		conn, err := server.dial("a", "silent3")
		must(t, err)
		defer conn.CloseNow() //nolint:errcheck // It has been read.
		state, err := conn.readUntil(func(roomState) bool { return true })
		return unless(err == nil && len(state.Players) == 1, "a player who came back got %+v, %v", state, err)
	})
	if _, state := server.join("a", "new"); state.You != 17 {
		t.Errorf("a new player got %+v", state)
	}
}
