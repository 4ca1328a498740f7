package e2e

import (
	"bytes"
	"fmt"
	"image/color"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// A desktop is a private X server with a window manager, which gives the focus
// only when told to.
type desktop struct {
	tb      testing.TB
	display string
}

func newDesktop(tb testing.TB) *desktop {
	tb.Helper()
	server := start(tb, "Xvfb", "-displayfd", "1", "-screen", "0", "1600x1000x24", "-nolisten", "tcp", "-noreset")
	d := &desktop{tb, "DISPLAY=:" + server.firstLine()}
	ready, config := filepath.Join(tb.TempDir(), "ready"), filepath.Join(tb.TempDir(), "rc.xml")
	must(tb, os.WriteFile(config, []byte(`<openbox_config xmlns="http://openbox.org/3.4/rc"><focus><focusNew>no</focusNew></focus></openbox_config>`), 0o600))
	d.start("openbox", "--config-file", config, "--startup", "touch "+ready)
	eventually(tb, func() error { _, err := os.Stat(ready); return err })
	return d
}

func (d *desktop) start(words ...string) *process {
	d.tb.Helper()
	return start(d.tb, append([]string{"-u", "WAYLAND_DISPLAY", d.display}, words...)...)
}

func (d *desktop) run(words ...string) string {
	d.tb.Helper()
	return output(d.tb, "", append([]string{d.display}, words...)...)
}

// A window is a program on a desktop.
type window struct {
	*process
	desktop *desktop
	id      string
}

// open starts a program, and waits until a window whose title matches has the focus.
func (d *desktop) open(title string, words ...string) *window {
	d.tb.Helper()
	w := &window{process: d.start(words...), desktop: d}
	eventually(d.tb, func() error {
		out, err := exec.CommandContext(d.tb.Context(), "env", d.display, "xdotool", "search", "--onlyvisible", "--name", title).Output()
		w.id, _, _ = strings.Cut(string(out), "\n")
		return unless(err == nil, "no window named %q", title)
	})
	w.do("windowactivate", "--sync")
	return w
}

func (w *window) do(command string, args ...string) string {
	w.tb.Helper()
	return w.desktop.run(append(append([]string{"xdotool", command}, args...), w.id)...)
}

// press types real key events, which go to the window with the focus.
func (w *window) press(keys ...string) {
	w.tb.Helper()
	w.desktop.run(append([]string{"xdotool", "key"}, keys...)...)
}

// scan waits until the title fits format and ok, which may be nil, is satisfied.
func (w *window) scan(format string, ok func() bool, values ...any) {
	w.tb.Helper()
	eventually(w.tb, func() error {
		title := w.do("getwindowname")
		_, err := fmt.Sscanf(title+"\n", format+"\n", values...)
		return unless(err == nil && (ok == nil || ok()), "the title is %q, and should fit %q", title, format)
	})
}

// picture saves a screenshot, and returns it.
func (w *window) picture(name string) []byte {
	w.tb.Helper()
	path := screenshotPath(w.tb, name+".png")
	w.desktop.run("import", "-silent", "-window", w.id, path)
	data, err := os.ReadFile(path)
	must(w.tb, err)
	return data
}

// shows waits until the window has a patch of about this color.
func (w *window) shows(name string, want color.RGBA) {
	w.tb.Helper()
	eventually(w.tb, func() error { return hasPatch(w.picture(name), want) })
}

var (
	green       = color.RGBA{R: 79, G: 214, B: 156}
	overlayWait = color.RGBA{R: 102, G: 117, B: 154}
)

func hasPatch(picture []byte, want color.RGBA) error {
	decoded, err := png.Decode(bytes.NewReader(picture))
	if err != nil {
		return err
	}
	near := func(got uint32, want uint8) bool { return int(got>>8) >= int(want)-3 && int(got>>8) <= int(want)+3 }
	pixels := 0
	for y := range decoded.Bounds().Dy() {
		for x := range decoded.Bounds().Dx() {
			if r, g, b, _ := decoded.At(x, y).RGBA(); near(r, want.R) && near(g, want.G) && near(b, want.B) {
				pixels++
			}
		}
	}
	return unless(pixels >= 100, "only %d pixels are %v", pixels, want)
}
