package table

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
)

const (
	longestLine = 64 << 10
	typicalLine = 512
)

// zeros are what a file has where a crash kept it from being written. No text has so many in a row.
var zeros = make([]byte, 16)

// Lines reads lines that end in LF, CRLF or CR.
type Lines struct {
	*bufio.Scanner
	Number     int  // of the last line read, from 1
	terminated bool // the last line read had its ending
	inZeros    bool
	tally      *Tally
}

func newLines(r io.Reader, tally *Tally) *Lines {
	l := &Lines{Scanner: bufio.NewScanner(r), tally: tally}
	l.Buffer(make([]byte, longestLine), longestLine)
	l.Split(l.split)
	return l
}

type line struct {
	text       []byte
	number     int
	terminated bool
}

func (l *Lines) current() line { return line{l.Bytes(), l.Number, l.terminated} }

// split makes a run of zeros into empty lines, however long it is.
func (l *Lines) split(data []byte, atEOF bool) (advance int, text []byte, err error) {
	if l.inZeros = bytes.HasPrefix(data, zeros) || l.inZeros && bytes.HasPrefix(data, zeros[:1]); !l.inZeros {
		return l.splitLine(data, atEOF)
	}
	l.tally.zerosAt = cmp.Or(l.tally.zerosAt, l.Number+1)
	return len(data) - len(bytes.TrimLeft(data, "\x00")), data[:0], nil
}

func (l *Lines) splitLine(data []byte, atEOF bool) (advance int, text []byte, err error) {
	// Looking no further than need be keeps a file of CRs from being quadratic.
	end := bytes.IndexByte(data[:min(len(data), typicalLine)], '\r')
	if end < 0 {
		end = len(data)
	}
	if feed := bytes.IndexByte(data[:end], '\n'); feed >= 0 {
		end = feed
	}
	if end > typicalLine {
		if ret := bytes.IndexByte(data[:end], '\r'); ret >= 0 {
			end = ret
		}
	}
	advance = end + 1
	switch cut := bytes.Index(data[:end], zeros); {
	case cut >= 0:
		advance, end = cut, cut
	case len(data) == 0, !atEOF && (end == len(data) || data[end] == '\r' && advance == len(data)):
		return 0, nil, nil
	case end == len(data):
		advance = end
	case data[end] == '\r' && advance < len(data) && data[advance] == '\n':
		advance++
	}
	l.Number, l.terminated = l.Number+1, advance > end
	return advance, data[:end], nil
}

// Err returns the error that ended the reading, if any.
func (l *Lines) Err() error {
	if errors.Is(l.Scanner.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("line %d is longer than the limit of %d KiB", l.Number+1, longestLine>>10)
	}
	return l.Scanner.Err()
}
