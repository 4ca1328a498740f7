package snapshot_test

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/snapshot"
)

func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "200")); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

type game = gameloop.Simulation[struct{}, snapshot.State]

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func still(gameloop.Tick, struct{}) {}

func auto[W any](world *W, options ...snapshot.Option) game {
	return must(snapshot.Auto(world, still, options...))
}

func saved(g game) *snapshot.State {
	state := new(snapshot.State)
	g.Save(state)
	return state
}

// sent returns a game's state as another process would get it.
func sent(g game) (*snapshot.State, error) {
	data, err := saved(g).AppendBinary(nil)
	if err != nil {
		return nil, err
	}
	state := new(snapshot.State)
	return state, state.UnmarshalBinary(data)
}

func diff(a, b *snapshot.State) string { return fmt.Sprint(snapshot.Diff(a, b)) }

func equal[T comparable](tb testing.TB, what string, got, want T) {
	tb.Helper()
	if got != want {
		tb.Errorf("%s = %v, want %v", what, got, want)
	}
}

func wantError(tb testing.TB, err error, want string) {
	tb.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		tb.Errorf("got the error %v, want %q", err, want)
	}
}

func panicOf(f func()) (err error) {
	defer func() { err, _ = recover().(error) }()
	f()
	return nil
}
