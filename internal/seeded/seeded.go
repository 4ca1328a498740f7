// Package seeded makes a package's property tests the same in every run. Pass -rapid.seed=0 to explore.
package seeded

import (
	"errors"
	"flag"
	"strconv"
	"testing"
)

// Main is a TestMain that tries each property on so many cases.
func Main(m *testing.M, cases int) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", strconv.Itoa(cases))); err != nil {
		panic(err)
	}
	m.Run()
}
