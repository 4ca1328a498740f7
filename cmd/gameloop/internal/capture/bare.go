package capture

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gameloop-go/gameloop/internal/table"
)

const (
	bareFormat     = "milliseconds"
	mostTitleLines = 10
)

var (
	errUnknownFormat = fmt.Errorf("the format is not known: the first %d lines have no frame-time column "+
		"(MsBetweenPresents, FrameTime, or Frame and Time (ms)), and are not one column of milliseconds; "+
		"it must be CSV or JSON text, not an archive or a workbook, and UTF-16 needs its byte order mark", table.MostPreamble)

	saysMilliseconds = regexp.MustCompile(`(?i)(^|[^\pL])(ms|msec|milliseconds?)([^\pL]|$)|(?-i:\p{Ll}Ms|^Ms\p{Lu})`)
	saysFrameTime    = regexp.MustCompile(`(?i)^frame.?times?$`)
	saysRate         = regexp.MustCompile(`(?i)fps|frame.?rate|(per.|/ ?)s(ec|\b)`)
	saysOtherUnit    = regexp.MustCompile(`(?i)(^|[^\pL])(hz|[unµμ]?s(ecs?)?|(micro|nano)?seconds)([^\pL]*$| ?[(\[])|(?-i:\p{Ll}[UN]s$)`)
	quantity         = regexp.MustCompile(`(?i)\d ?(ms|fps)`)
	missingValue     = regexp.MustCompile(`(?i)^(n/?a|nan|inf|-|#\S+|err:\d+)$`)
	severalColumns   = regexp.MustCompile(`^[^,]*[^,\s],[^,\s][^,]*$`)
)

// bareCell takes away the quotes and empty cells that a spreadsheet adds, and a unit.
func bareCell(line []byte) string {
	cell := bytes.Trim(line, table.Separators+` "`)
	if number, found := bytes.CutSuffix(cell, []byte("ms")); found && bytes.ContainsAny(number, "0123456789") {
		return string(bytes.TrimSpace(number))
	}
	return string(cell)
}

func bareNumber(mark *table.Mark, cell string) (float64, error) {
	if strings.Contains(cell, ",") && strings.Contains(cell, ".") {
		// "1,234.5" may as well be a frame number and a time.
		return 0, errors.New("it has both a comma and a point")
	}
	return mark.Parse(cell)
}

// headsOtherUnit is true of "FPS (1000 ms interval)", and not of "Time (ms) at 60 FPS".
func headsOtherUnit(cell string) bool {
	return (saysRate.MatchString(cell) || saysOtherUnit.MatchString(cell)) && !saysMilliseconds.MatchString(quantity.ReplaceAllString(cell, ""))
}

func otherUnitError(heading string) error {
	return fmt.Errorf("the column is headed %.40q, but a bare column must be frame times in milliseconds; if it is, head it ms", heading)
}

// readBareColumn reads one column of milliseconds, under any title. first holds
// the lines in which no header was found, and rest the others.
func (c *Capture) readBareColumn(first [][]byte, rest *table.Lines) error {
	var cells []string
	for _, line := range first {
		cells = append(cells, bareCell(line))
	}
	title, err := bareTitle(cells)
	if err != nil {
		return err
	}

	c.Format = bareFormat
	stream, mark := c.newStream(), table.ChooseMark(cells[title:])
	var lateHeading error // matters once a number follows it
	var blanks blankRows
	read := func(number int, line []byte) error {
		if table.IsBlank(line) {
			blanks.note(number, len(stream.Lengths))
			return nil
		}
		cell := bareCell(line)
		length, err := bareNumber(&mark, cell)
		switch {
		case err == nil && lateHeading != nil:
			return lateHeading
		case err == nil:
			err = c.add(stream, length)
		case headsOtherUnit(cell) && !quantity.MatchString(cell):
			lateHeading = fmt.Errorf("line %d: %w", number, otherUnitError(cell))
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
	if count := blanks.between(len(stream.Lengths)); count > 0 {
		stream.warn(math.Inf(1), "empty cells between frame times: %d; the first is at line %d", count, blanks.firstLine)
	}
	if len(stream.Lengths) > 0 && slices.Max(stream.Lengths) < 0.5 {
		c.warn("every value is under 0.5; they were read as milliseconds, but may be seconds")
	}
	return rest.Err()
}

// blankRows counts the places between two frame times that have an empty cell.
type blankRows struct{ places, lastAfter, firstLine int }

func (b *blankRows) note(line, after int) {
	if after > b.lastAfter {
		b.places, b.lastAfter, b.firstLine = b.places+1, after, cmp.Or(b.firstLine, line)
	}
}

// between leaves out the end of the file, and gives 0 for a file that is double-spaced throughout.
func (b *blankRows) between(frames int) int {
	places := b.places
	if b.lastAfter == frames {
		places--
	}
	if places == frames-1 && frames > 2 {
		return 0
	}
	return places
}

// bareTitle returns how many lines are a title, and refuses a column that is not plainly
// milliseconds. The last line to name a unit, or frame times, is the heading, and all below it are rows.
func bareTitle(cells []string) (title int, err error) {
	start := slices.IndexFunc(cells, func(cell string) bool {
		_, err := bareNumber(new(table.Mark), cell)
		return err == nil
	})
	if start < 0 {
		return 0, errUnknownFormat
	}
	if countsUp(cells[start:]) {
		return 0, fmt.Errorf("line %d: %.40q may be a decimal, or a frame number and a time; add a header such as frame,ms", start+1, cells[start])
	}
	heading, written := -1, 0
	for i, cell := range cells[:start] {
		if saysMilliseconds.MatchString(cell) || saysFrameTime.MatchString(cell) || headsOtherUnit(cell) {
			heading = i
		}
		if cell != "" && !missingValue.MatchString(cell) {
			title, written = i+1, written+1
		}
	}
	switch {
	case title > 0 && strings.HasSuffix(cells[title-1], "["):
		return 0, errors.New("this looks like JSON with other text before it; the file must begin with {")
	case written > mostTitleLines, title > 0 && severalColumns.MatchString(cells[title-1]) && severalColumns.MatchString(cells[start]):
		return 0, errUnknownFormat
	case heading < 0:
		return title, nil
	case headsOtherUnit(cells[heading]):
		return 0, otherUnitError(cells[heading])
	}
	return heading + 1, nil
}

// countsUp reports whether the numbers before the first cells' commas go 1, 2, 3.
func countsUp(cells []string) bool {
	const enough = 3
	var first int
	for i, cell := range cells[:min(len(cells), enough)] {
		before, _, found := strings.Cut(cell, ",")
		number, err := strconv.Atoi(before)
		if i == 0 {
			first = number
		}
		if !found || err != nil || number != first+i || first > 1 {
			return false
		}
	}
	return len(cells) > 1
}
