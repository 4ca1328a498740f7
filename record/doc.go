// Package record writes a loop's frame times to a CSV file, for "gameloop
// report" to explain and for looptest to replay.
//
//	recorder, err := record.Create("run.csv", loop, "input", "ai", "render")
//	if err != nil {
//		return err
//	}
//	defer func() { err = errors.Join(err, recorder.Close()) }()
//
// Recording allocates nothing in a frame and never waits for the disk: rows
// that the disk cannot keep up with are counted and left out. The file is
// written ten times a second, so little is lost in a crash. docs/recording.md
// describes the format.
package record
