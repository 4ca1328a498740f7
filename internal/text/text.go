// Package text turns the bytes of a saved file into UTF-8.
package text

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// MostBytes is the size of the largest file that is read.
	MostBytes = 16 << 30

	sniffBytes  = 512
	longestName = 200
)

var byteOrderMark = []byte("\uFEFF")

// Decode returns the text of r without its byte order mark, from UTF-16 if need be.
func Decode(r io.Reader) (*bufio.Reader, error) {
	text := bufio.NewReader(Limit(r, MostBytes))
	start, err := text.Peek(sniffBytes)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case len(start) == 0:
		return nil, errors.New("the file is empty")
	case bytes.HasPrefix(start, []byte("PK\x03\x04")):
		return nil, errors.New("this is a zip archive or a spreadsheet workbook; unpack it, or save it as CSV")
	case bytes.HasPrefix(start, []byte("\x1f\x8b")):
		return nil, errors.New("this is gzip data; unpack it first")
	}
	if order, is16 := utf16Order(start); is16 {
		text = bufio.NewReader(transform.NewReader(text, unicode.UTF16(order, unicode.UseBOM).NewDecoder()))
		start, _ = text.Peek(sniffBytes) // An error comes again with the next read.
	}
	if bytes.IndexByte(bytes.TrimRight(start, "\x00"), 0) >= 0 || len(start) > 0 && start[0] == 0 {
		return nil, errors.New("this is binary data, not UTF-8 or UTF-16 text")
	}
	if bytes.HasPrefix(start, byteOrderMark) {
		_, _ = text.Discard(len(byteOrderMark)) // They were just peeked.
	}
	return text, nil
}

// utf16Order goes by the mark, or else by the zero beside an ASCII character.
func utf16Order(start []byte) (order unicode.Endianness, is16 bool) {
	switch {
	case len(start) < 2:
		return order, false
	case start[0] == 0xff && start[1] == 0xfe, start[0] != 0 && start[1] == 0:
		return unicode.LittleEndian, true
	}
	return unicode.BigEndian, start[0] == 0xfe && start[1] == 0xff || start[0] == 0 && start[1] != 0
}

// Name makes a name of a cell. Bytes that are not UTF-8 are taken for
// Windows-1252, which is what Excel saves in the West.
func Name(cell []byte) string {
	if !utf8.Valid(cell) {
		cell, _ = charmap.Windows1252.NewDecoder().Bytes(cell) // Every byte decodes.
	}
	name := strings.ReplaceAll(string(cell), `""`, `"`)
	if runes := []rune(name); len(runes) > longestName {
		return string(runes[:longestName]) + "…"
	}
	return name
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
