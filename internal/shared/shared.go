// Package shared finds the third-party traces and captures that some tests
// read. They live beside the checkout, in ../shared, and are not distributed.
package shared

import (
	"os"
	"path/filepath"
	"testing"
)

// Path returns the path of a file or folder under ../shared. Without it the
// test is skipped, or fails if CI is "true".
func Path(tb testing.TB, name string) string {
	tb.Helper()
	root, err := os.Getwd()
	if err != nil {
		tb.Fatal(err)
	}
	for root != filepath.Dir(root) {
		if _, err := os.Stat(filepath.Join(root, "go.mod")); err == nil {
			break
		}
		root = filepath.Dir(root)
	}
	path := filepath.Join(root, "..", "shared", name)
	if _, err := os.Stat(path); err != nil {
		if os.Getenv("CI") == "true" {
			tb.Fatalf("CI needs the outside test data: %v", err)
		}
		tb.Skipf("no outside test data at ../shared/%s", name)
	}
	return path
}
