package e2e

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

type roomState struct {
	Tick    int64
	Players []struct{ X float64 }
}

func TestServer(t *testing.T) {
	server := start(t, build(t, "server"), "-listen", "127.0.0.1:0", "-tick-rate", "200")
	address := strings.TrimPrefix(server.firstLine(), "listening on ")
	ctx, cancel := context.WithTimeout(t.Context(), 2*patience)
	defer cancel()

	dial := func(room string) (*websocket.Conn, error) {
		conn, _, err := websocket.Dial(ctx, "ws://"+address+"/play?room="+room, nil) //nolint:bodyclose // Dial closes it.
		if err == nil {
			t.Cleanup(func() { _ = conn.CloseNow() })
		}
		return conn, err
	}
	join := func(room string) *websocket.Conn {
		conn, err := dial(room)
		must(t, err)
		return conn
	}
	readUntil := func(conn *websocket.Conn, ok func(roomState) bool) (state roomState, err error) {
		for err == nil && (state.Players == nil || !ok(state)) {
			err = wsjson.Read(ctx, conn, &state)
		}
		return state, err
	}
	get := func(path string) (int, string) {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+address+path, nil)
		must(t, err)
		response, err := http.DefaultClient.Do(request)
		must(t, err)
		body, err := io.ReadAll(response.Body)
		must(t, err)
		must(t, response.Body.Close())
		return response.StatusCode, string(body)
	}

	// A move shows to the other player, at the server's speed and not the client's.
	mover, watcher, stranger := join("a"), join("a"), join("b")
	join("a") // This one never reads.
	must(t, mover.Write(ctx, websocket.MessageText, []byte(`{"move": 1e9}`)))
	from, err := readUntil(watcher, func(s roomState) bool { return s.Players[0].X > 0 })
	must(t, err)
	to, err := readUntil(watcher, func(s roomState) bool { return s.Tick >= from.Tick+200 })
	must(t, err)
	if moved := to.Players[0].X - from.Players[0].X; moved != float64(to.Tick-from.Tick)/2 {
		t.Errorf("moved %v in %d ticks", moved, to.Tick-from.Tick)
	}
	if other, err := readUntil(stranger, func(s roomState) bool { return s.Tick > 100 }); err != nil || len(other.Players) != 1 || other.Players[0].X != 0 {
		t.Errorf("the other room has %+v, %v", other, err)
	}

	must(t, stranger.Write(ctx, websocket.MessageText, fmt.Appendf(nil, `{"move": 1%1000s}`, "")))
	if _, err := readUntil(stranger, func(roomState) bool { return false }); ctx.Err() != nil {
		t.Errorf("an oversized message was accepted: %v", err)
	}
	if _, err := dial("no%20spaces"); err == nil {
		t.Error("a bad room name was accepted")
	}

	if status, body := get("/healthz"); status != http.StatusOK {
		t.Errorf("/healthz: %d %s", status, body)
	}
	eventually(t, func() error {
		_, metrics := get("/metrics")
		for _, want := range []string{"\ngame_rooms 1\n", "\ngame_ticks_total ", "\ngame_dropped_seconds_total ", "duration_seconds_bucket", "lateness_seconds_bucket"} {
			if !strings.Contains(metrics, want) || strings.Contains(metrics, "game_ticks_total 0\n") {
				return fmt.Errorf("no %q in:\n%s", want, metrics)
			}
		}
		return nil
	})
	must(t, server.Process.Signal(os.Interrupt))
	server.finish()
}
