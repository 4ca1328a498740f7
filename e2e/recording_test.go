package e2e

import (
	"encoding/csv"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// A recording is a file that a program is still writing.
type recording struct {
	tb   testing.TB
	path string
	seen int
}

// A frame gives a row's number in the named column.
type frame func(column string) float64

// frames returns the rows that are complete.
func (r *recording) frames() (frames []frame) {
	r.tb.Helper()
	data, err := os.ReadFile(r.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	must(r.tb, err)
	rows, err := csv.NewReader(strings.NewReader(string(data[:strings.LastIndex(string(data), "\n")+1]))).ReadAll()
	must(r.tb, err)
	for i := 1; i < len(rows); i++ {
		frames = append(frames, func(column string) float64 {
			value, err := strconv.ParseFloat(rows[i][slices.Index(rows[0], column)], 64)
			must(r.tb, err)
			return value
		})
	}
	return frames
}

// await waits for count new frames in a row of which ok holds.
func (r *recording) await(what string, count int, ok func(frame) bool) {
	r.tb.Helper()
	eventually(r.tb, func() error {
		frames := r.frames()
		for i, streak := r.seen, 0; i < len(frames); i++ {
			if streak++; !ok(frames[i]) {
				streak = 0
			}
			if streak == count {
				r.seen = i + 1
				return nil
			}
		}
		return unless(false, "the recording does not show %s", what)
	})
}
