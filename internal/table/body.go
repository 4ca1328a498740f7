package table

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A body is the rows under a header. It checks each one's shape before the
// format reads it.
type body struct {
	Row
	splitter *splitter
	format   *Format

	// Counts of cells: in the header, up to the last that the format uses, and in the
	// last row that was used.
	names, needed, usedWidth int

	header  []string
	program string // that the first row names, in a format with NamesFirst
}

func (b *body) chooseMark(lines []line) {
	var numbers []string
	for _, l := range lines {
		b.cells, _ = b.splitter.split(l.text)
		for _, column := range b.format.Numbers {
			numbers = append(numbers, b.Cell(column))
		}
	}
	b.mark = ChooseMark(numbers)
}

// read returns only an error that ends the reading.
func (b *body) read(l line, tally *Tally) (err error) {
	if IsBlank(l.text) {
		return nil
	}
	b.Line = l.number
	if b.cells, err = b.splitter.split(l.text); err == nil {
		err = b.checkShape(l.terminated)
	}
	if err == nil {
		err = b.format.Read(&b.Row)
	}
	if err != nil {
		return tally.Refuse("line", l.number, err)
	}
	b.usedWidth = len(b.cells)
	return nil
}

// summaryLabels begin the rows that people add under a sheet.
var summaryLabels = [...]string{"total", "totals", "sum", "average", "mean"}

func (b *body) checkShape(terminated bool) error {
	first, width := b.Cell(0), len(b.cells)
	if b.format.NamesFirst && b.program == "" {
		b.program = first
	}
	for _, label := range summaryLabels {
		if len(first) == len(label) && strings.EqualFold(first, label) && first != b.program {
			return NoFrame(fmt.Errorf("it is a row of %q, not a frame", first))
		}
	}
	if !b.format.Headless && len(b.header) > 1 && first == b.header[0] && b.Cell(1) == b.header[1] {
		return NoFrame(errors.New("it repeats the header"))
	}
	if !terminated && width < b.usedWidth && width <= b.needed {
		return errors.New("the file ends in the middle of this row")
	}
	if width <= b.names || width == b.usedWidth || !b.splitAtDecimalCommas() {
		return nil
	}
	err := fmt.Errorf("there are %d cells under %d names, as when commas are both separators and decimal marks; "+
		"save the file with semicolons or decimal points", width, b.names)
	if b.mark == 0 {
		return Fatal(err)
	}
	return err
}

// splitAtDecimalCommas looks into a row with more cells than names. Some tools write
// those, but unquoted decimal commas add cells too, and shift every column.
func (b *body) splitAtDecimalCommas() bool {
	filled := func(cell string) bool { return strings.TrimSpace(cell) != "" }
	hasPoint := func(cell string) bool { return strings.Contains(cell, ".") && isPlain(strings.TrimSpace(cell)) }
	return b.splitter.csv.Comma == ',' && slices.ContainsFunc(b.cells[b.names:], filled) &&
		isDigits(b.Cell(b.needed-1)) && !slices.ContainsFunc(b.cells[:b.needed], hasPoint)
}
