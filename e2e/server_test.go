package e2e

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image/color"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

var blue = color.RGBA{R: 90, G: 169, B: 255}

type gameServer struct {
	*process
	t       *testing.T
	address string
}

func startServer(t *testing.T, address string, flags ...string) gameServer {
	t.Helper()
	p := start(t, append([]string{build(t, "server"), "-listen", address}, flags...)...)
	return gameServer{p, t, strings.TrimPrefix(p.firstLine(), "listening on ")}
}

func (s gameServer) get(path string) (int, string) {
	s.t.Helper()
	request, err := http.NewRequestWithContext(s.t.Context(), http.MethodGet, "http://"+s.address+path, nil)
	must(s.t, err)
	response, err := http.DefaultClient.Do(request)
	must(s.t, err)
	body, err := io.ReadAll(response.Body)
	must(s.t, err)
	must(s.t, response.Body.Close())
	return response.StatusCode, string(body)
}

// A socket is a player with no window.
type socket struct {
	*websocket.Conn
	ctx context.Context //nolint:containedctx // It bounds every read.
}

type roomState struct {
	Tick    int64
	You     int
	Players []struct{ X float64 }
}

func (s gameServer) dial(room, token string) (socket, error) {
	ctx, cancel := context.WithTimeout(s.t.Context(), 2*patience)
	s.t.Cleanup(cancel)
	conn, _, err := websocket.Dial(ctx, "ws://"+s.address+"/play?room="+room+"&token="+token, nil) //nolint:bodyclose // Dial closes it.
	if err == nil {
		s.t.Cleanup(func() { _ = conn.CloseNow() })
	}
	return socket{conn, ctx}, err
}

// join returns a socket, and the first snapshot on it.
func (s gameServer) join(room, token string) (socket, roomState) {
	s.t.Helper()
	conn, err := s.dial(room, token)
	must(s.t, err)
	first, err := conn.readUntil(func(roomState) bool { return true })
	must(s.t, err)
	return conn, first
}

func (c socket) readUntil(ok func(roomState) bool) (last roomState, err error) {
	for err == nil && (last.You == 0 || !ok(last)) {
		err = wsjson.Read(c.ctx, c.Conn, &last)
	}
	return last, err
}

func never(roomState) bool { return false }

func TestServer(t *testing.T) {
	server := startServer(t, "127.0.0.1:0", "-notice", "0", "-timeout", "1h")
	lone, _ := server.join("a", "lone")
	left, err := lone.readUntil(func(s roomState) bool { return s.Tick > 30 })
	must(t, err)
	must(t, lone.Close(websocket.StatusNormalClosure, ""))
	if _, back := server.join("a", "lone"); back.Tick <= left.Tick || back.You != left.You || back.Players[0] != left.Players[0] {
		t.Errorf("a lone player left at %+v, and came back to %+v", left, back)
	}
	if _, second := server.join("a", "second"); second.You != 2 || len(second.Players) != 2 {
		t.Errorf("the second player got %+v", second)
	}

	stranger, first := server.join("b", "stranger")
	must(t, stranger.Write(stranger.ctx, websocket.MessageText, fmt.Appendf(nil, `{%5000s}`, "")))
	if _, err := stranger.readUntil(never); stranger.ctx.Err() != nil || len(first.Players) != 1 {
		t.Errorf("an oversized message was accepted, or rooms are mixed: %v", err)
	}
	if _, err := server.dial("..%2Fup", "token"); err == nil {
		t.Error("a bad room name was accepted")
	}

	eventually(t, func() error {
		_, metrics := server.get("/metrics")
		for _, want := range []string{"\ngame_rooms 2\n", "\ngame_ticks_total ", "\ngame_dropped_seconds_total ", "duration_seconds_bucket", "lateness_seconds_bucket"} {
			if !strings.Contains(metrics, want) || strings.Contains(metrics, "game_ticks_total 0\n") {
				return fmt.Errorf("no %q in:\n%s", want, metrics)
			}
		}
		return nil
	})
}

func TestServerStopsBeingReadyButStaysLive(t *testing.T) {
	server := startServer(t, "127.0.0.1:0", "-notice", "1h")
	probes := func(want [2]int) {
		eventually(t, func() error {
			ready, _ := server.get("/readyz")
			live, _ := server.get("/healthz")
			return unless([2]int{ready, live} == want, "readiness is %d, and liveness %d", ready, live)
		})
	}
	probes([2]int{200, 200})
	must(t, server.Process.Signal(syscall.SIGTERM))
	probes([2]int{503, 200})
}

func TestClientsCarryOnInASecondServerProcess(t *testing.T) {
	saves, site := t.TempDir(), t.TempDir()
	output(t, "", "cp", build(t, "server/client", "GOOS=js", "GOARCH=wasm"), filepath.Join(site, "main.wasm"))
	output(t, "", "cp", output(t, "", "go", "env", "GOROOT")+"/lib/wasm/wasm_exec.js", "../examples/server/client/index.html", site)
	flags := []string{"-saves", saves, "-web", site, "-notice", "0", "-snapshot-rate", "60", "-timeout", "1h"}
	first := startServer(t, "127.0.0.1:0", flags...)

	w := newDesktop(t).open("arena: ", build(t, "server/client"), "-server", "ws://"+first.address, "-room", "a", "-lag", "100ms", "-loss", "0.1")
	var players, x, tick int
	const title = "arena: player 1 of %d, x %d, tick %d"
	w.scan(title, nil, &players, &x, &tick)
	watcher, _ := first.join("a", "watcher")
	runTo := func(key string, want int) {
		t.Helper()
		w.desktop.run("xdotool", "keydown", key)
		_, err := watcher.readUntil(func(s roomState) bool { return s.Players[0].X == float64(want) })
		must(t, err)
		w.desktop.run("xdotool", "keyup", key)
		w.scan(title, func() bool { return x == want && players > 1 }, &players, &x, &tick)
	}
	runTo("Left", 10)
	w.shows("arena", blue)
	t.Run("browser", func(t *testing.T) {
		openTab(t, "http://"+first.address+"/?room=a&lag=50ms").shows("arena-browser", green)
	})

	must(t, first.Process.Signal(syscall.SIGTERM))
	last, err := watcher.readUntil(never)
	if websocket.CloseStatus(err) != websocket.StatusServiceRestart {
		t.Errorf("the connection ended with %v", err)
	}
	first.finish()
	var saved struct{ NextTick int64 }
	data, err := os.ReadFile(filepath.Join(saves, "a.json"))
	must(t, errors.Join(err, json.Unmarshal(data, &saved)))

	// The window waits until the watcher has seen where the room resumes.
	must(t, w.Process.Signal(syscall.SIGSTOP))
	began := time.Now()
	watcher, resumed := startServer(t, first.address, flags...).join("a", "watcher")
	must(t, w.Process.Signal(syscall.SIGCONT))
	if since := resumed.Tick - saved.NextTick; saved.NextTick <= last.Tick || since < 0 || since > int64(time.Since(began).Seconds()*60) || resumed.You != last.You {
		t.Errorf("it stopped at %+v, was saved before tick %d, and resumed at %+v", last, saved.NextTick, resumed)
	}
	runTo("Right", 470)
	w.press("Escape")
	w.finish()
}
