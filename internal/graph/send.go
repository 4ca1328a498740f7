package graph

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"errors"
	"io"
	"reflect"
	"slices"
)

// mostUnpacked bounds the memory that a listing from another machine can take.
const mostUnpacked = 64 << 20

var errMalformed = errors.New("its bytes are malformed")

// Pack returns the listing for another machine, compressed. If that is over limit bytes, the last lines are left out.
func (l *Listing) Pack(limit int) []byte {
	for lines := l.lines; ; lines = lines[:(len(lines)+1)/2] {
		data := []byte{0}
		if l.cut || len(lines) < len(l.lines) {
			data[0] = 1
		}
		for i, line := range lines {
			if len(line.numbers) > limit && len(lines) < len(l.lines) || len(lines) == 1 {
				line.numbers = line.numbers[:min(len(line.numbers), limit/2)]
			}
			data = appendNumbers(data, uint64(i-int(line.parent)), uint64(line.same), uint64(line.kind), uint64(line.width))
			data = appendText(appendText(appendText(data, line.label), line.value), string(line.numbers))
		}
		var packed bytes.Buffer
		writer, _ := flate.NewWriter(&packed, flate.BestSpeed) // The level is valid, and memory takes any write.
		_, _ = writer.Write(data)
		_ = writer.Close()
		if packed.Len() <= limit && len(data) <= mostUnpacked || len(lines) == 1 {
			return packed.Bytes()
		}
	}
}

// Unpack undoes Pack.
func Unpack(packed []byte) (*Listing, error) {
	data, err := io.ReadAll(io.LimitReader(flate.NewReader(bytes.NewReader(packed)), mostUnpacked))
	if err != nil {
		return nil, err
	}
	r := reader{data: data}
	l := &Listing{cut: r.upTo(1) == 1}
	for index := 0; len(r.data) > 0 && r.err == nil && index <= mostLines; index++ {
		next := line{parent: int32(index - r.upTo(index+1)), same: int32(r.upTo(2 * mostLines))}
		next.kind, next.width = reflect.Kind(r.upTo(int(reflect.Float64))), uint8(r.upTo(8))
		next.label, next.value, next.numbers = string(r.text()), string(r.text()), r.text()
		if int(next.parent) == index || next.parent < 0 && index > 0 || next.width == 0 && len(next.numbers) > 0 {
			return nil, errMalformed
		}
		l.lines = append(l.lines, next)
	}
	if r.err != nil || len(l.lines) == 0 {
		return nil, errMalformed
	}
	for i := range l.lines {
		if int(l.lines[i].same) > len(l.lines) { // It refers to a line that was left out.
			l.lines[i].same, l.lines[i].value = 0, ""
		}
	}
	return l, nil
}

func appendNumbers(data []byte, numbers ...uint64) []byte {
	for _, number := range numbers {
		data = binary.AppendUvarint(data, number)
	}
	return data
}

func appendText(data []byte, text string) []byte {
	return append(appendNumbers(data, uint64(len(text))), text...)
}

// A reader gives zeros once it has failed.
type reader struct {
	data []byte
	err  error
}

func (r *reader) fail(err error) {
	if r.err == nil {
		r.data, r.err = nil, err
	}
}

func (r *reader) number() uint64 {
	number, width := binary.Uvarint(r.data)
	if width <= 0 {
		r.fail(errMalformed)
		return 0
	}
	r.data = r.data[width:]
	return number
}

func (r *reader) upTo(most int) int {
	number := r.number()
	if most < 0 || number > uint64(most) {
		r.fail(errMalformed)
		return 0
	}
	return int(number)
}

func (r *reader) text() (text []byte) {
	size := r.upTo(len(r.data))
	if size > len(r.data) {
		r.fail(errMalformed)
		return nil
	}
	text, r.data = slices.Clip(r.data[:size]), r.data[size:]
	return text
}
