package capture

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
)

const bareFormat = "milliseconds"

var (
	errUnknownFormat = fmt.Errorf("the format is not known: the first %d lines have no frame-time column "+
		"(MsBetweenPresents, FrameTime, or Frame and Time (ms)), and are not one column of milliseconds", mostPreamble)

	otherUnit      = regexp.MustCompile(`(?i)(^|[^\pL])(fps|hz|[unµμ]s|s|sec|secs|seconds|microseconds|nanoseconds)[^\pL]*$`)
	severalColumns = regexp.MustCompile(`^[^,]*[^,\s],[^,\s][^,]*$`)
)

// namedColumn reads the one column of a table that says it is milliseconds.
func (c *Capture) namedColumn(h header) *format {
	column := h.find("frametime(ms)", "frametimems", "ms")
	if column < 0 || len(h.keys) == 1 {
		return nil
	}
	stream := c.newStream()
	return &format{name: bareFormat, columns: []int{column}, read: func(r *row) error {
		length, err := r.number(column)
		if err != nil {
			return err
		}
		return c.add(stream, length)
	}}
}

// readBareColumn reads one column of milliseconds, under any title. first holds
// the lines in which no header was found, and rest the others.
func (c *Capture) readBareColumn(first [][]byte, rest *lines) error {
	var r row
	numeric := func(line []byte) bool {
		_, err := bareNumber(new(row), line)
		return err == nil
	}
	start := slices.IndexFunc(first, numeric)
	if start < 0 {
		return errUnknownFormat
	}
	title, err := bareTitle(first[:start], first[start])
	if err != nil {
		return err
	}

	if countsUp(first[start:]) {
		return fmt.Errorf("line %d: %.40q may be a decimal, or a frame number and a time; add a header such as frame,ms", start+1, first[start])
	}

	c.Format = bareFormat
	stream := c.newStream()
	read := func(number int, line []byte) error {
		if isBlank(line) {
			return nil
		}
		length, err := bareNumber(&r, line)
		if err == nil {
			err = c.add(stream, length)
		}
		return c.account(number, err)
	}
	for i := title; i < len(first); i++ {
		if err := read(i+1, first[i]); err != nil {
			return err
		}
	}
	if c.Unused > len(stream.Lengths) {
		return errUnknownFormat
	}
	for rest.Scan() {
		if err := read(rest.number, rest.Bytes()); err != nil {
			return err
		}
	}
	if len(stream.Lengths) > 0 && slices.Max(stream.Lengths) < 0.5 {
		c.warn("every value is under 0.5; they were read as milliseconds, but may be seconds")
	}
	return rest.err()
}

// countsUp reports whether the numbers before the first lines' commas go 1, 2, 3.
func countsUp(lines [][]byte) bool {
	const enough = 3
	var first int
	for i, line := range lines[:min(len(lines), enough)] {
		before, _, found := bytes.Cut(bytes.Trim(line, delimiters+" "), []byte(","))
		number, err := strconv.Atoi(string(before))
		if i == 0 {
			first = number
		}
		if !found || err != nil || number != first+i || first > 1 {
			return false
		}
	}
	return len(lines) > 1
}

// bareTitle returns how many of the lines above the first number are a title,
// and refuses a heading that says the numbers are something else.
func bareTitle(above [][]byte, firstRow []byte) (int, error) {
	const mostTitleLines = 10
	title, written := 0, 0
	for i, line := range above {
		if !isBlank(line) && !isMissingValue(line) {
			title, written = i+1, written+1
		}
	}
	if title == 0 {
		return 0, nil
	}
	heading := bytes.Trim(above[title-1], delimiters+` "`)
	switch {
	case bytes.HasSuffix(heading, []byte("[")):
		return 0, errors.New("this looks like JSON with other text before it; the file must begin with {")
	case written > mostTitleLines, severalColumns.Match(heading) && severalColumns.Match(firstRow):
		return 0, errUnknownFormat
	case otherUnit.Match(heading):
		return 0, fmt.Errorf("the column is headed %.40q, but a bare column must be frame times in milliseconds", heading)
	}
	return title, nil
}

func isMissingValue(line []byte) bool {
	return slices.Contains([]string{"na", "n/a", "nan", "inf", "-"}, string(bytes.ToLower(bytes.TrimSpace(line))))
}

// bareNumber allows for the quotes and empty cells that a spreadsheet adds.
func bareNumber(r *row, line []byte) (float64, error) {
	line = bytes.TrimSuffix(bytes.Trim(line, delimiters+` "`), []byte("ms"))
	if bytes.IndexByte(line, ',') >= 0 && bytes.IndexByte(line, '.') >= 0 {
		// "1,234.5" may as well be a frame number and a time.
		return 0, errors.New("it has both a comma and a point")
	}
	r.split(line, math.MaxInt)
	if r.width != 1 {
		return 0, errors.New("it is not text")
	}
	return r.number(0)
}
