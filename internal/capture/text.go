package capture

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const sniffBytes = 512

var byteOrderMark = []byte("\uFEFF")

// decode returns the text of r without its byte order mark, from UTF-16 if need be.
func decode(r io.Reader) (*bufio.Reader, error) {
	text := bufio.NewReader(r)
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

// nameOf makes a name of a cell. Bytes that are not UTF-8 are taken for
// Windows-1252, which is what Excel saves in the West.
func nameOf(cell []byte) string {
	if !utf8.Valid(cell) {
		cell, _ = charmap.Windows1252.NewDecoder().Bytes(cell) // Every byte decodes.
	}
	name := strings.ReplaceAll(string(cell), `""`, `"`)
	if runes := []rune(name); len(runes) > longestName {
		return string(runes[:longestName]) + "…"
	}
	return name
}

// lines reads lines that end in LF, CRLF or CR.
type lines struct {
	*bufio.Scanner
	number     int
	terminated bool // the last line read had its ending
}

func newLines(r io.Reader) *lines {
	l := &lines{Scanner: bufio.NewScanner(r)}
	l.Buffer(make([]byte, longestLine), longestLine)
	l.Split(l.split)
	return l
}

func (l *lines) split(data []byte, atEOF bool) (advance int, line []byte, err error) {
	// Looking no further than need be keeps a file of CRs from being quadratic.
	end := bytes.IndexByte(data[:min(len(data), sniffBytes)], '\r')
	if end < 0 {
		end = len(data)
	}
	if feed := bytes.IndexByte(data[:end], '\n'); feed >= 0 {
		end = feed
	}
	if end > sniffBytes {
		if ret := bytes.IndexByte(data[:end], '\r'); ret >= 0 {
			end = ret
		}
	}
	advance = end + 1
	switch {
	case len(data) == 0, !atEOF && (end == len(data) || data[end] == '\r' && advance == len(data)):
		return 0, nil, nil
	case end == len(data):
		advance = end
	case data[end] == '\r' && advance < len(data) && data[advance] == '\n':
		advance++
	}
	l.number, l.terminated = l.number+1, advance > end
	return advance, data[:end], nil
}
