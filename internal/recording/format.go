// Package recording is the format of the files that package record writes, as
// docs/recording.md describes it.
package recording

// Name is what reports call the format.
const Name = "gameloop recording"

const (
	version    = 1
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
	phasePrefix       = "Phase:"
	lastColumn        = "Last"
)

// columns begin every header. The phases and lastColumn follow.
var columns = []string{
	applicationColumn, processColumn, versionColumn, "Frame", endColumn, lengthColumn, "MsGameDelta", "Ticks",
	ticksColumn, drawColumn, waitColumn, lateColumn, droppedColumn, "GCs", gcColumn, lostColumn,
}
