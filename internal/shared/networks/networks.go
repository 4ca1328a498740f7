// Package networks reads the traces of round trips that tests and benchmarks replay.
package networks

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gameloop-go/gameloop/internal/shared"
	"github.com/gameloop-go/gameloop/looptest"
)

// A Trace is one link.
type Trace struct {
	Name   string
	Probes []looptest.Probe
}

// Scored is the part of a trace that counts: not its first 5 s, nor its last one.
func (t Trace) Scored() time.Duration { return t.Probes[len(t.Probes)-1].Sent - 6*time.Second }

// All reads the CSV files of $GAMELOOP_NETWORKS, or of ../shared/networks.
func All(tb testing.TB) []Trace {
	tb.Helper()
	folder := os.Getenv("GAMELOOP_NETWORKS")
	if folder == "" {
		folder = shared.Path(tb, "networks")
	}
	return read(tb, folder)
}

// FiveG reads further runs on 5G, for judging whether a rule helps in general.
func FiveG(tb testing.TB) []Trace {
	tb.Helper()
	return read(tb, filepath.Join(shared.Path(tb, "networks"), "5g"))
}

func read(tb testing.TB, folder string) (all []Trace) {
	tb.Helper()
	paths, _ := filepath.Glob(filepath.Join(folder, "*.csv")) // A bad pattern finds none.
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			tb.Fatal(err)
		}
		probes, err := looptest.ReadTrace(bytes.NewReader(data))
		if err != nil {
			tb.Fatalf("%s: %v", path, err)
		}
		all = append(all, Trace{strings.TrimSuffix(filepath.Base(path), ".csv"), probes})
	}
	if len(all) == 0 {
		tb.Fatalf("no CSV files in %s", folder)
	}
	return all
}
