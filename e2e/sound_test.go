package e2e

import (
	"encoding/binary"
	"io"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gameloop-go/gameloop/audiosync"
)

// listen calls hear with each millisecond of sound that the null sink plays, and when that came.
func listen(tb testing.TB, server string, length time.Duration, hear func(sound []byte, at time.Time)) {
	tb.Helper()
	parec := exec.CommandContext(tb.Context(), "env", server, "parec", "--device=null.monitor", "--format=s16le", "--channels=1", "--rate=48000", "--latency-msec=2")
	out, err := parec.StdoutPipe()
	must(tb, err)
	must(tb, parec.Start())
	defer parec.Wait()         //nolint:errcheck // It was killed.
	defer parec.Process.Kill() //nolint:errcheck // Likewise.
	for sound, end := make([]byte, 96), time.Now().Add(length); time.Now().Before(end); hear(sound, time.Now()) {
		_, err := io.ReadFull(out, sound)
		must(tb, err)
	}
}

func loud(sound []byte) bool { return int16(binary.LittleEndian.Uint16(sound[len(sound)-2:])) > 8000 }

// BenchmarkSong times each click at the sink against its beat in game time, with Ebitengine's own player. The
// clicks of a first run are the taps that calibrate a second.
func BenchmarkSong(b *testing.B) {
	server, desktop := newSoundServer(b), newDesktop(b)
	lateness := func(offset time.Duration) (late []time.Duration) {
		w := desktop.open("metronome", server, build(b, "metronome"), "-offset", offset.String())
		var clicks []time.Time
		listen(b, server, 20*time.Second, func(sound []byte, at time.Time) {
			if loud(sound) && (clicks == nil || at.Sub(clicks[len(clicks)-1]) > 100*time.Millisecond) {
				clicks = append(clicks, at)
			}
		})
		must(b, unless(w.errs.String() == "", "%s", &w.errs))
		must(b, w.Process.Kill())
		for _, line := range strings.Fields(w.out.String())[10:] {
			beat, err := strconv.ParseInt(line, 10, 64)
			must(b, err)
			for _, click := range clicks {
				if d := click.Sub(time.Unix(0, beat)); d.Abs() < 240*time.Millisecond {
					late = append(late, d)
				}
			}
		}
		slices.Sort(late)
		return late
	}
	for b.Loop() {
		taps := audiosync.NewCalibration(time.Second / 2)
		for _, late := range lateness(0) {
			taps.Tap(late)
		}
		offset, _ := taps.Late()
		late := lateness(offset)
		b.ReportMetric(offset.Seconds()*1000, "offset-ms")
		b.ReportMetric(late[len(late)/2].Seconds()*1000, "then-median-ms")
		b.ReportMetric((late[len(late)-1]-late[0]).Seconds()*1000, "then-range-ms")
	}
}

// BenchmarkEmulator times a press of Tab until the sink plays the higher tone, before and after
// earlier fast-forwards, and counts the milliseconds of silence.
func BenchmarkEmulator(b *testing.B) {
	server := newSoundServer(b)
	w := newDesktop(b).open("emulator: ", server, build(b, "emulator"))
	var lags []time.Duration
	silent := 0
	count := func(sound []byte, _ time.Time) {
		if !slices.ContainsFunc(sound, func(b byte) bool { return b != 0 }) {
			silent++
		}
	}
	time.Sleep(3 * time.Second)
	for b.Loop() {
		var pressed time.Time
		began, heard := time.Now(), false
		listen(b, server, 4*time.Second, func(sound []byte, at time.Time) {
			switch count(sound, at); {
			case pressed.IsZero() && at.Sub(began) > 3*time.Second:
				w.desktop.run("xdotool", "keydown", "Tab")
				pressed = time.Now()
			case !pressed.IsZero() && !heard && pitch(sound) >= 2:
				lags, heard = append(lags, at.Sub(pressed)), true
			}
		})
		w.desktop.run("xdotool", "keyup", "Tab")
	}
	b.ReportMetric(lags[0].Seconds()*1000, "first-lag-ms")
	b.ReportMetric(slices.Max(lags).Seconds()*1000, "worst-lag-ms")
	b.ReportMetric(float64(silent), "silent-ms")
}
