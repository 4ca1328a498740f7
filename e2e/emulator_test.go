package e2e

import (
	"encoding/binary"
	"image/color"
	"os"
	"path/filepath"
	"testing"
	"time"
)

// newSoundServer starts a private PulseAudio with a null sink, and returns the
// setting that leads a program to it.
func newSoundServer(tb testing.TB) string {
	tb.Helper()
	home := tb.TempDir()
	socket := filepath.Join(home, "socket")
	start(tb, "HOME="+home, "XDG_RUNTIME_DIR="+home, "pulseaudio", "-n", "--exit-idle-time=-1", "--use-pid-file=no",
		"-L", "module-null-sink rate=48000 norewinds=1", "-L", "module-native-protocol-unix auth-anonymous=1 socket="+socket)
	eventually(tb, func() error { _, err := os.Stat(socket); return err })
	return "PULSE_SERVER=unix:" + socket
}

// pitch returns the rising zero crossings in the last second of mono sound.
func pitch(sound []byte) (hz int) {
	sound = sound[max(len(sound)/2-48000, 0)*2:]
	for i := 0; i+4 <= len(sound); i += 2 {
		if int16(binary.LittleEndian.Uint16(sound[i:])) < 0 && int16(binary.LittleEndian.Uint16(sound[i+2:])) >= 0 {
			hz++
		}
	}
	return hz
}

func TestEmulatorSoundsAndFastForwards(t *testing.T) {
	server := newSoundServer(t)
	heard := start(t, server, "parec", "--device=null.monitor", "--format=s16le", "--channels=1", "--rate=48000", "--latency-msec=100")
	w := newDesktop(t).open("emulator: ", server, build(t, "emulator"))
	eventually(t, func() error {
		hz := pitch([]byte(heard.out.String()))
		return unless(hz >= 437 && hz <= 443, "the tone is %d Hz", hz)
	})
	w.shows("emulator", color.RGBA{R: 15, G: 56, B: 15})

	w.desktop.run("xdotool", "keydown", "Tab")
	var from, frame int
	w.scan("emulator: speed 8, frame %d", nil, &from)
	began := time.Now()
	w.scan("emulator: speed 8, frame %d", func() bool { return float64(frame-from) > 200+120*time.Since(began).Seconds() }, &frame)
	w.desktop.run("xdotool", "keyup", "Tab")
	w.scan("emulator: speed 1, frame %d", nil, &frame)
	w.press("Escape")
	w.finish()
}
