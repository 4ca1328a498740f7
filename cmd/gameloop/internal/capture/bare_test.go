package capture

import (
	"fmt"
	"strings"
	"testing"
)

func TestAnEmptyCellInABareColumnIsWarnedOf(t *testing.T) {
	for file, want := range map[string]string{
		"ms\n\n16\n17\n\n16\n18\n\n": "[1 cells between frame times are empty, the first at line 5; they were skipped]",
		"16\n\n17\n\n16\n\n":         "[]",
		"\n16\n17\n16\n\n\n":         "[]",
	} {
		if c, err := Read(strings.NewReader(file)); err != nil || fmt.Sprint(c.Warnings) != want {
			t.Errorf("%q gave %v, %v", file, c, err)
		}
	}
}
