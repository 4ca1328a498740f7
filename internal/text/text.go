// Package text turns the bytes of a saved file into UTF-8.
package text

import (
	"bufio"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// MostBytes is the size of the largest file that is read.
	MostBytes = 16 << 30

	longestName = 200
)

// Decode returns the text of r, as its byte order mark says, or else as it is.
func Decode(r io.Reader) io.Reader {
	return transform.NewReader(bufio.NewReaderSize(Limit(r, MostBytes), 64<<10), unicode.BOMOverride(transform.Nop))
}

// Name makes a name of a cell. Each byte that is not UTF-8 becomes a replacement character.
func Name(cell string) string {
	runes := []rune(cell)
	if len(runes) > longestName {
		return string(runes[:longestName]) + "…"
	}
	return string(runes)
}

// Limit returns a reader that fails past most bytes, where io.LimitReader would
// seem to end.
func Limit(r io.Reader, most int64) io.Reader { return &limitedReader{r, most, most} }

type limitedReader struct {
	source     io.Reader
	left, most int64
}

func (l *limitedReader) Read(p []byte) (int, error) {
	n, err := l.source.Read(p)
	if l.left -= int64(n); l.left < 0 {
		return 0, fmt.Errorf("the file is larger than the limit of %d MiB", l.most>>20)
	}
	return n, err
}
