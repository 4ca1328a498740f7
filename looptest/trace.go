package looptest

import (
	"encoding/csv"
	"io"
	"time"
)

// A Probe is one measurement of a network.
type Probe struct {
	_ struct{}

	Sent, RTT time.Duration
	Lost      bool
}

// ReadTrace reads
func ReadTrace(r io.Reader) (t []Probe, err error) {
	rows, err := csv.NewReader(r).ReadAll()
	for _, row := range rows[1:] {
		s, _ := time.ParseDuration(row[0] + "ms")
		d, _ := time.ParseDuration(row[1] + "ms")
		t = append(t, Probe{Sent: s, RTT: d, Lost: row[1] == ""})
	}
	return t, err
}
