package scheduler_test

import (
	"context"
	"runtime/pprof"
	"strings"
	"testing"
	"time"

	"github.com/gameloop-go/gameloop"
)

func TestAWorkerThatRelievesAnotherHasTheLabelsOfRun(t *testing.T) {
	pprof.Do(t.Context(), pprof.Labels("service", "rooms"), func(context.Context) {
		withServer(t, func(t *testing.T, s *server) {
			release := make(chan struct{})
			defer close(release)
			for range 20 {
				s.add("blocked", 60, func(gameloop.Tick) error {
					<-release
					return nil
				})
			}
			time.Sleep(time.Second)

			var profile strings.Builder
			must(t, pprof.Lookup("goroutine").WriteTo(&profile, 1))
			rooms := 0
			for group := range strings.SplitSeq(profile.String(), "\n\n") {
				if !strings.Contains(group, "(*server).add") {
					continue
				}
				rooms++
				if !strings.Contains(group, `"service":"rooms"`) {
					t.Errorf("these have lost the label:\n%s", group)
				}
			}
			if rooms == 0 {
				t.Error("no room is in the profile")
			}
		})
	})
}
