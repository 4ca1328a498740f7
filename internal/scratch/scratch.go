// Package scratch gives tests a file to write.
package scratch

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"testing"
)

// File returns an unused path that ends in name, and removes the file after the test.
// It avoids TempDir, whose cleanup needs a call that Wine 8 lacks.
func File(tb testing.TB, name string) string {
	tb.Helper()
	path := filepath.Join(os.TempDir(), rand.Text()+"-"+name)
	tb.Cleanup(func() { _ = os.Remove(path) })
	return path
}
