package capture

import (
	"math"
	"slices"
	"strings"

	"github.com/gameloop-go/gameloop/internal/table"
)

// isGenerated reports whether a FrameType names a generator, such as "AMD AFMF" or "Intel XeSS-FG".
func isGenerated(frameType string) bool {
	return slices.ContainsFunc([]string{"amd", "intel", "nvidia"}, func(maker string) bool {
		return len(frameType) > len(maker) && strings.EqualFold(frameType[:len(maker)], maker)
	})
}

// generatedRows are those of the frames that a driver made up. Some drivers present each,
// and then its time is part of the game's next frame. With others it is zero, or a copy of the game's.
type generatedRows struct {
	rows      []generatedRow
	inGroup   int // rows since the game's last, under a multiplier
	presented bool
}

type generatedRow struct {
	next   int // the game's frame that follows it
	length float64
}

// multiplied counts a row under FrameView's multiplier, and reports whether it is not the last of its group.
func (g *generatedRows) multiplied(multiplier float64) bool {
	if g.inGroup++; float64(g.inGroup) < min(multiplier, 16) {
		g.presented = true
		return true
	}
	g.inGroup = 0
	return false
}

func (g *generatedRows) add(s *Stream, length float64) {
	if s.Generated++; length > 0 && length <= table.LongestFrame {
		g.rows = append(g.rows, generatedRow{len(s.Lengths), length})
	}
}

// merge adds the rows' time to the game's frames, if it is their own. The clock knows best, if there is one.
func (g *generatedRows) merge(s *Stream, clock *clockLog) {
	if len(g.rows) == 0 || len(s.Lengths) == 0 {
		return
	}
	merged := append(slices.Clone(s.Lengths), 0)
	for _, row := range g.rows {
		merged[row.next] = min(merged[row.next]+row.length, table.LongestFrame)
		inside, beside := row.next > 0 && row.next < len(s.Lengths), s.Lengths[max(row.next-1, 0):min(row.next+1, len(s.Lengths))]
		g.presented = g.presented || inside && !slices.Contains(beside, row.length)
	}
	merged, trailing := merged[:len(s.Lengths)], merged[len(s.Lengths)]
	if span := sum(clock.steps(s.Lengths)); span > 0 && g.inGroup == 0 {
		g.presented = math.Abs(span-sum(merged[1:])) < math.Abs(span-sum(s.Lengths[1:]))
	}
	if g.presented {
		s.Lengths = merged
	}
	for _, row := range g.rows {
		s.Gaps.Hide(row.length, "a generated frame took that long")
	}
	if g.presented {
		s.Gaps.Hide(trailing, "the generated frames at the end took that long")
	}
}
