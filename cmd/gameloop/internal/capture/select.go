package capture

import (
	"fmt"
	"slices"
	"strings"
)

var compositors = []string{"dwm", "gamescope", "gnome-shell", "kwin_wayland", "kwin_x11", "mutter", "windowserver", "xorg", "xwayland"}

func bareName(process string) string { return strings.TrimSuffix(strings.ToLower(process), ".exe") }

// Select returns the busiest stream of a process, given by name, id or the
// stream's whole name. With no process it returns the busiest stream that is
// not the compositor's, if there is one.
func (c *Capture) Select(process string) (*Stream, error) {
	if process == "" {
		i := slices.IndexFunc(c.Streams, func(s *Stream) bool { return !slices.Contains(compositors, bareName(s.Process)) })
		return c.Streams[max(i, 0)], nil
	}
	var names []string
	for _, s := range c.Streams {
		if bareName(s.Process) == bareName(process) || s.ProcessID == process || strings.EqualFold(s.Name(), process) {
			return s, nil
		}
		if s.Process != "" && len(names) < 10 && !slices.Contains(names, s.Process) {
			names = append(names, s.Process)
		}
	}
	if names == nil {
		return nil, fmt.Errorf("there is no process %q: this %s file names none", process, c.Format)
	}
	return nil, fmt.Errorf("there is no process %q, only %s", process, strings.Join(names, ", "))
}
