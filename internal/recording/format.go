// Package recording is the format of the files that package record writes, as
// docs/recording.md describes it. Its reader is package parse, which a game need not link.
package recording

import (
	"bytes"
	"strings"
)

// Name is what reports call the format.
const Name = "gameloop recording"

// The version that is written, and its limits.
const (
	Version    = 4
	MostPhases = 16
)

// The columns that are read back.
const (
	ApplicationColumn = "Application"
	ProcessColumn     = "ProcessID"
	VersionColumn     = "GameloopFormat"
	IndexColumn       = "Frame"
	EndColumn         = "TimeInSeconds"
	LengthColumn      = "MsBetweenPresents"
	TicksColumn       = "MsInTicks"
	DrawColumn        = "MsInDraw"
	WaitColumn        = "MsInWait"
	LateColumn        = "MsLate"
	DroppedColumn     = "MsDropped"
	GCColumn          = "MsGCCPU"
	LostColumn        = "RowsLost"
	PhasePrefix       = "Phase:"
	LastColumn        = "Last"

	StateColumn = "State" // from version 2

	// From version 3.
	FirstTickColumn = "FirstTick"
	PresentColumn   = "MsPresenting"
	PlannedColumn   = "MsPlanned"
	MarksColumn     = "Marks"
	SamplingColumn  = "Sampling"
	SamplesColumn   = "Samples"
	LeftOutColumn   = "SamplesLeftOut"

	IdleColumn = "MsIdle" // from version 4
)

// columns begin every header. The phases and LastColumn follow.
var columns = []string{
	ApplicationColumn, ProcessColumn, VersionColumn, IndexColumn, EndColumn, LengthColumn, "MsGameDelta", "Ticks",
	TicksColumn, DrawColumn, WaitColumn, LateColumn, DroppedColumn, "GCs", GCColumn, LostColumn, StateColumn,
	FirstTickColumn, PresentColumn, PlannedColumn, MarksColumn, SamplingColumn, SamplesColumn, LeftOutColumn, IdleColumn,
}

// The values of StateColumn.
const (
	Playing    = "playing"
	Paused     = "paused"
	Held       = "held"
	Background = "background"
)

// The values of SamplingColumn, which is otherwise empty.
const (
	SamplingOn          = "on"
	SamplingUnsupported = "unsupported"
)

// Begins reports whether data is the start of a recording as it was written.
func Begins(data []byte) bool {
	return bytes.HasPrefix(data, []byte(strings.Join(columns[:3], ",")+","))
}
