package compare

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/cmd/gameloop/internal/quantile"
	"github.com/gameloop-go/gameloop/internal/wait"
)

const neighbourTurn = 2 * time.Second

// TestHTTPClient is the other process of BenchmarkNeighbours. It prints the
// microseconds that each request took.
func TestHTTPClient(t *testing.T) {
	url := os.Getenv("COMPARE_TEST_URL")
	if url == "" {
		t.Skip("only BenchmarkNeighbours runs this")
	}
	var took []string
	for end := time.Now().Add(neighbourTurn); time.Now().Before(end); time.Sleep(rand.N(4 * time.Millisecond)) {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
		began := time.Now()
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		_, _ = io.Copy(io.Discard, response.Body)
		_ = response.Body.Close()
		took = append(took, fmt.Sprint(time.Since(began).Microseconds()))
	}
	fmt.Println(strings.Join(took[1:], " "))
}

// A tally is what happened beside one contender.
type tally struct {
	errors, requests []float64
	used             usage
}

func (t *tally) takeTurn(b *testing.B, contender Contender, precision gameloop.Precision, loops int, l *load, url string) {
	b.Helper()
	scenes, began := make([]*Scene, loops), l.readClocks()
	var running sync.WaitGroup
	for i := range scenes {
		scenes[i] = newScene(Options{Rate: gameloop.Hz(60), Precision: precision}, wait.Now)
		running.Go(func() {
			time.Sleep(rand.N(time.Second / 60))
			_ = takeTurn(context.Background(), contender, scenes[i], neighbourTurn, l)
		})
	}
	if url != "" {
		client := exec.CommandContext(b.Context(), os.Args[0], "-test.run=^TestHTTPClient$")
		client.Env = append(os.Environ(), "COMPARE_TEST_URL="+url)
		out, err := client.Output()
		if err != nil {
			b.Fatal(err)
		}
		for word := range strings.FieldsSeq(string(out)) {
			if micros, err := strconv.ParseFloat(word, 64); err == nil {
				t.requests = append(t.requests, micros)
			}
		}
	}
	running.Wait()
	t.used.add(l.readClocks(), began)
	for _, scene := range scenes {
		t.errors = append(t.errors, scene.errors...)
	}
	slices.Sort(t.errors)
	slices.Sort(t.requests)
}

// BenchmarkNeighbours shows what default loops cost the rest of a process, and what it
// costs them, as ratios to Tickers. An iteration is a turn of each: use -benchtime 8x.
func BenchmarkNeighbours(b *testing.B) {
	for _, c := range []struct {
		name       string
		load       Load
		busy       int // goroutines, besides the load
		httpServer bool
	}{
		{"goroutines", Goroutines, 0, false}, {"gc", GC, 0, false}, {"http", NoLoad, 0, true}, {"http+goroutine", NoLoad, 1, true},
	} {
		for _, loops := range []int{1, 4} {
			b.Run(fmt.Sprintf("%s/loops=%d", c.name, loops), func(b *testing.B) {
				l, err := startLoad(b.Context(), c.load, nil)
				if err != nil {
					b.Fatal(err)
				}
				defer l.stop()
				for range c.busy {
					l.running.Go(func() { spin(&l.stopped, func() { l.done.Add(1) }) })
				}
				var url string
				if c.httpServer {
					server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
					defer server.Close()
					url = server.URL
				}
				var both [2]tally
				for b.Loop() {
					for i, contender := range Contenders(tickerName, ourName) {
						both[i].takeTurn(b, contender, gameloop.Balanced, loops, l, url)
					}
				}
				reportRatios(b, &both[1], &both[0])
			})
		}
	}
}

func reportRatios(b *testing.B, ours, ticker *tally) {
	b.Helper()
	ratio := func(name string, ours, ticker float64) {
		if ticker > 0 {
			b.ReportMetric(ours/ticker, name)
			b.Logf("%s: %.1f, against %.1f", name, ours, ticker)
		}
	}
	b.ReportMetric(0, "ns/op")
	ratio("work", ours.used.loadRate(), ticker.used.loadRate())
	ratio("p50", quantile.Of(ours.errors, 0.5), quantile.Of(ticker.errors, 0.5))
	ratio("p90", quantile.Of(ours.errors, 0.9), quantile.Of(ticker.errors, 0.9))
	ratio("p99", quantile.Of(ours.errors, 0.99), quantile.Of(ticker.errors, 0.99))
	ratio("http-p50", quantile.Of(ours.requests, 0.5), quantile.Of(ticker.requests, 0.5))
	ratio("http-p99", quantile.Of(ours.requests, 0.99), quantile.Of(ticker.requests, 0.99))
}

// BenchmarkOwnP is an Exclusive loop with a P of its own, and a busy goroutine on each of the others.
func BenchmarkOwnP(b *testing.B) {
	l, err := startLoad(b.Context(), Goroutines, nil)
	if err != nil {
		b.Fatal(err)
	}
	defer l.stop()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + 1))
	var both [2]tally
	for b.Loop() {
		for i, contender := range Contenders(tickerName, ourName) {
			both[i].takeTurn(b, contender, gameloop.Exclusive, 1, l, "")
		}
	}
	reportRatios(b, &both[1], &both[0])
}
