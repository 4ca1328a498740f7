package graph

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"unicode"
)

const (
	// MostDifferences keeps a large difference brief.
	MostDifferences = 10

	longestText = 60
	longestPath = 200
)

// A Difference is one value that is not the same in two states.
type Difference struct {
	Path string
	A, B string

	line, item int // in the second listing; the item of packed numbers
	bits       uint64
}

func (d Difference) String() string { return d.Path + ": " + d.A + " and " + d.B }

// Join returns the first few differences, for an error.
func Join(differences []Difference) string {
	const few = 4
	var parts []string
	for _, d := range differences[:min(len(differences), few)] {
		parts = append(parts, d.String())
	}
	if len(differences) > few {
		parts = append(parts, "and more")
	}
	return strings.Join(parts, "; ")
}

// Diff returns the first so many differences, those nearest the root first.
func Diff(a, b *Listing, most int) []Difference {
	d := differ{a: a, b: b, most: most, ofA: a.children(), ofB: b.children(), pairs: map[int32]int32{}}
	for queue := [][2]int32{{0, 0}}; len(queue) > 0 && !d.full(); queue = queue[1:] {
		if x, y := queue[0][0], queue[0][1]; d.compare(x, y) {
			queue = d.pairChildren(queue, x, y)
		}
	}
	return d.found
}

type differ struct {
	a, b     *Listing
	ofA, ofB [][]int32
	pairs    map[int32]int32 // the line of b that each of a is compared with
	most     int
	found    []Difference
}

func (l *Listing) children() [][]int32 {
	children := make([][]int32, len(l.lines))
	for i, line := range l.lines[1:] {
		children[line.parent] = append(children[line.parent], int32(i+1))
	}
	return children
}

func (d *differ) full() bool { return len(d.found) >= d.most }

func (d *differ) add(path, a, b string, line int32, item int, bits uint64) {
	if !d.full() {
		a, b = apart(a, b)
		d.found = append(d.found, Difference{printable(path, longestPath), a, b, int(line), item, bits})
	}
}

// apart shortens two texts around where they begin to differ.
func apart(a, b string) (string, string) {
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	if skip := same - longestText/2; skip > 0 && max(len(a), len(b)) > longestText {
		a, b = "..."+a[skip:], "..."+b[skip:]
	}
	return printable(a, longestText), printable(b, longestText)
}

// printable shortens text, which may have come from another machine, and makes it safe for a terminal.
func printable(text string, most int) string {
	if len(text) > most {
		text = text[:most] + "..."
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return '?'
	}, strings.ToValidUTF8(text, "?"))
}

func (l *Listing) text(index int32) string {
	line := &l.lines[index]
	if line.same > 0 {
		return "the object at " + l.path(line.same-1)
	}
	return cmp.Or(strings.TrimSpace(line.value), "an object")
}

// sameObject reports whether two lines refer to objects at the same path.
func (d *differ) sameObject(x, y *line) bool {
	i, j := x.same-1, y.same-1
	for i >= 0 && j >= 0 && d.a.lines[i].label == d.b.lines[j].label {
		if paired, known := d.pairs[i]; known {
			return paired == j
		}
		i, j = d.a.lines[i].parent, d.b.lines[j].parent
	}
	return i < 0 && j < 0
}

// compare notes how two lines differ, and reports whether their parts are worth comparing.
func (d *differ) compare(i, j int32) bool {
	d.pairs[i] = j
	x, y := &d.a.lines[i], &d.b.lines[j]
	same := x.value == y.value && d.sameObject(x, y)
	unfinished := d.a.cut && x.value == "" || d.b.cut && y.value == ""
	if !same && !unfinished {
		d.add(d.a.path(i), d.a.text(i), d.b.text(j), j, -1, x.bits)
	}
	if x.kind == y.kind && x.width == y.width && !bytes.Equal(x.numbers, y.numbers) {
		d.compareNumbers(i, j)
	}
	return same || strings.Contains(x.value, "length ") && strings.Contains(y.value, "length ")
}

func (d *differ) compareNumbers(i, j int32) {
	x, y := &d.a.lines[i], &d.b.lines[j]
	for n := 0; (n+1)*int(x.width) <= min(len(x.numbers), len(y.numbers)) && !d.full(); n++ {
		if a, b := x.number(n), y.number(n); a != b {
			path := fmt.Sprintf("%s[%d]", strings.TrimSuffix(d.a.path(i), joinPath(nil)), n)
			d.add(path, numberText(x.kind, a), numberText(y.kind, b), j, n, a)
		}
	}
}

func (l *line) number(n int) uint64 {
	var whole [8]byte
	copy(whole[:l.width], l.numbers[n*int(l.width):])
	return binary.LittleEndian.Uint64(whole[:])
}

// pairChildren queues the parts that both have, and notes the entries of a map that only one has.
func (d *differ) pairChildren(queue [][2]int32, i, j int32) [][2]int32 {
	ofA, ofB := d.ofA[i], d.ofB[j]
	for len(ofA) > 0 || len(ofB) > 0 {
		switch order := d.order(ofA, ofB); {
		case order == 0:
			queue, ofA, ofB = append(queue, [2]int32{ofA[0], ofB[0]}), ofA[1:], ofB[1:]
		case order < 0:
			if !d.b.cut {
				d.add(d.a.path(ofA[0]), d.a.text(ofA[0]), "nothing", -1, -1, 0)
			}
			ofA = ofA[1:]
		default:
			if !d.a.cut {
				d.add(d.b.path(ofB[0]), "nothing", d.b.text(ofB[0]), -1, -1, 0)
			}
			ofB = ofB[1:]
		}
		if d.full() {
			break
		}
	}
	return queue
}

// order compares the first of each list, as indexes and keys are sorted. A list that is empty comes last.
func (d *differ) order(ofA, ofB []int32) int {
	if len(ofA) == 0 || len(ofB) == 0 {
		return len(ofB) - len(ofA)
	}
	a, b := d.a.lines[ofA[0]].label, d.b.lines[ofB[0]].label
	return cmp.Or(len(a)-len(b), strings.Compare(a, b))
}

func numberText(kind reflect.Kind, bits uint64) string {
	switch kind {
	case reflect.Bool:
		return strconv.FormatBool(bits != 0)
	case reflect.Float64:
		return strconv.FormatFloat(math.Float64frombits(bits), 'g', -1, 64)
	case reflect.Float32:
		return strconv.FormatFloat(float64(math.Float32frombits(uint32(bits))), 'g', -1, 32)
	case reflect.Int8:
		return strconv.Itoa(int(int8(bits)))
	case reflect.Int16:
		return strconv.Itoa(int(int16(bits)))
	case reflect.Int32:
		return strconv.Itoa(int(int32(bits)))
	case reflect.Int, reflect.Int64:
		return strconv.FormatInt(int64(bits), 10)
	}
	return strconv.FormatUint(bits, 10)
}

// Undo sets a number in a live world back to what it was, for as long as f runs. The difference must be from
// an earlier listing to now, the latest of that world. It reports false if the value is no number, or only a copy.
func (l *Listing) Undo(d Difference, f func()) (done bool) {
	if d.line < 0 {
		return false
	}
	line := &l.lines[d.line]
	if line.live == nil || line.width > 0 && d.item < 0 {
		return false
	}
	at := add(line.live, uintptr(max(d.item, 0))*line.plan.Size)
	present := bitsAt(at, line.plan)
	defer setBits(at, line.plan, present)
	setBits(at, line.plan, d.bits)
	f()
	return true
}
