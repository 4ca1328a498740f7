package codec

import (
	"flag"
	"os"
	"testing"
)

// TestMain seeds the property tests, so that every run is the same. Pass -rapid.seed=0 to explore.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}
