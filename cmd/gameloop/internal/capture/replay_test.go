package capture

import (
	"bytes"
	"os"
	"strings"
	"testing"
)

func TestAReplayIsCalledOne(t *testing.T) {
	data, err := os.ReadFile("../../../../replay/testdata/version2.replay")
	if err != nil {
		t.Fatal(err)
	}
	for want, file := range map[string][]byte{"not a recording of frame times: 599 ticks at": data, "frame times: replay: ": data[:20]} {
		if _, err := Read(bytes.NewReader(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
