// Package recording is the format of the files that package record writes, as
// docs/recording.md describes it.
package recording

import (
	"bytes"
	"strings"
)

// Name is what reports call the format.
const Name = "gameloop recording"

const (
	version    = 2
	mostPhases = 16
)

// The columns that are read back.
const (
	applicationColumn = "Application"
	processColumn     = "ProcessID"
	versionColumn     = "GameloopFormat"
	endColumn         = "TimeInSeconds"
	lengthColumn      = "MsBetweenPresents"
	ticksColumn       = "MsInTicks"
	drawColumn        = "MsInDraw"
	waitColumn        = "MsInWait"
	lateColumn        = "MsLate"
	droppedColumn     = "MsDropped"
	gcColumn          = "MsGCCPU"
	lostColumn        = "RowsLost"
	stateColumn       = "State" // from version 2
	phasePrefix       = "Phase:"
	lastColumn        = "Last"
)

// columns begin every header. The phases and lastColumn follow.
var columns = []string{
	applicationColumn, processColumn, versionColumn, "Frame", endColumn, lengthColumn, "MsGameDelta", "Ticks",
	ticksColumn, drawColumn, waitColumn, lateColumn, droppedColumn, "GCs", gcColumn, lostColumn, stateColumn,
}

// The values of stateColumn.
const (
	playing    = "playing"
	paused     = "paused"
	held       = "held"
	background = "background"
)

// Begins reports whether data is the start of a recording as it was written.
func Begins(data []byte) bool {
	return bytes.HasPrefix(data, []byte(strings.Join(columns[:3], ",")+","))
}
