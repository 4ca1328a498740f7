package capture

import (
	"fmt"
	"strings"
	"testing"
)

func TestAnEmptyCellInABareColumnIsWarnedOf(t *testing.T) {
	for file, want := range map[string]string{
		"ms\n\n16\n17\n\n16\n18\n\n": "[empty cells between frame times: 1; the first is at line 5] +Inf",
		"16\n\n17\n\n16\n\n":         "[] 0",
		"\n16\n17\n16\n\n\n":         "[] 0",
	} {
		if c, err := Read(strings.NewReader(file)); err != nil || fmt.Sprint(c.Streams[0].Warnings, " ", c.Streams[0].Gaps.Longest) != want {
			t.Errorf("%q gave %v, %v", file, c, err)
		}
	}
}
