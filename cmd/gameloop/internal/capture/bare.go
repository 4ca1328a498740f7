package capture

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/gameloop-go/gameloop/internal/table"
)

const bareFormat = "milliseconds"

var (
	errUnknownFormat = fmt.Errorf("the format is not known: the first %d lines have no frame-time column "+
		"(MsBetweenPresents, FrameTime, or Frame and Time (ms)), and are not one column of milliseconds", table.MostPreamble)

	otherUnit      = regexp.MustCompile(`(?i)(^|[^\pL])(fps|hz|[unµμ]s|s|sec|secs|seconds|microseconds|nanoseconds)[^\pL]*$`)
	severalColumns = regexp.MustCompile(`^[^,]*[^,\s],[^,\s][^,]*$`)
)

// namedColumn reads the one column of a table that says it is milliseconds.
func (c *Capture) namedColumn(h table.Header) *table.Format {
	column := h.Find("frametime(ms)", "frametimems", "ms")
	if column < 0 || len(h.Keys) == 1 {
		return nil
	}
	stream := c.newStream()
	return &table.Format{Name: bareFormat, Columns: []int{column}, Read: func(r *table.Row) error {
		length, err := r.Number(column)
		if err != nil {
			return err
		}
		return c.add(stream, length)
	}}
}

// readBareColumn reads one column of milliseconds, under any title. first holds
// the lines in which no header was found, and rest the others.
func (c *Capture) readBareColumn(first [][]byte, rest *table.Lines) error {
	var r table.Row
	numeric := func(line []byte) bool {
		_, err := bareNumber(new(table.Row), line)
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
		if table.IsBlank(line) {
			return nil
		}
		length, err := bareNumber(&r, line)
		if err == nil {
			err = c.add(stream, length)
		}
		if err != nil {
			return c.Refuse("line", number, err)
		}
		return nil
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
		if err := read(rest.Number, rest.Bytes()); err != nil {
			return err
		}
	}
	if len(stream.Lengths) > 0 && slices.Max(stream.Lengths) < 0.5 {
		c.warn("every value is under 0.5; they were read as milliseconds, but may be seconds")
	}
	return rest.Err()
}

// countsUp reports whether the numbers before the first lines' commas go 1, 2, 3.
func countsUp(lines [][]byte) bool {
	const enough = 3
	var first int
	for i, line := range lines[:min(len(lines), enough)] {
		before, _, found := bytes.Cut(bytes.Trim(line, table.Delimiters+" "), []byte(","))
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
		if !table.IsBlank(line) && !isMissingValue(line) {
			title, written = i+1, written+1
		}
	}
	if title == 0 {
		return 0, nil
	}
	heading := bytes.Trim(above[title-1], table.Delimiters+` "`)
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
func bareNumber(r *table.Row, line []byte) (float64, error) {
	line = bytes.TrimSuffix(bytes.Trim(line, table.Delimiters+` "`), []byte("ms"))
	if bytes.IndexByte(line, ',') >= 0 && bytes.IndexByte(line, '.') >= 0 {
		// "1,234.5" may as well be a frame number and a time.
		return 0, errors.New("it has both a comma and a point")
	}
	return r.Lone(line)
}
