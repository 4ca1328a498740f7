package capture

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/gameloop-go/gameloop/replay"
)

const replayMagic = "gameloop replay "

// describeReplay returns the error for a replay, which has no frame times.
func describeReplay(r io.Reader) error {
	const what = "this is a replay of a game's input, not a recording of frame times"
	header, ticks, err := replay.Describe(r)
	if err != nil {
		return fmt.Errorf("%s: %w", what, err)
	}
	var metadata strings.Builder
	for _, key := range slices.Sorted(maps.Keys(header.Game)) {
		fmt.Fprintf(&metadata, ", %.64q is %.64q", key, header.Game[key])
	}
	return fmt.Errorf("%s: %d ticks at %v, from %.32q%s", what, ticks, header.Rate, header.Arch, &metadata)
}
