package codec

import "encoding/binary"

// worthSkipping is the fewest equal bytes that cost more than the two numbers that skip them.
const worthSkipping = 3

// AppendChange appends how to make after of before: the new length, and then in turn a number
// of bytes to keep and a number to change, each followed by what to add to it. Differences
// make a counter, or a steady movement, compress to nothing. Bytes past the end count as zero.
func AppendChange(data, before, after []byte) []byte {
	difference := func(i int) byte {
		if i < len(before) {
			return after[i] - before[i]
		}
		return after[i]
	}
	data = binary.AppendUvarint(data, uint64(len(after)))
	for at := 0; at < len(after); {
		from := at
		for at < len(after) && difference(at) == 0 {
			at++
		}
		if data = binary.AppendUvarint(data, uint64(at-from)); at == len(after) {
			break
		}
		end := at + 1
		for i := end; i < min(len(after), end+worthSkipping); i++ {
			if difference(i) != 0 {
				end = i + 1
			}
		}
		for data = binary.AppendUvarint(data, uint64(end-at)); at < end; at++ {
			data = append(data, difference(at))
		}
	}
	return data
}

// ApplyChange reads a change from data, and appends to out what it makes of before, which may be
// part of out. It refuses a result of more than limit bytes.
func ApplyChange(out, before, data []byte, limit int) (_, rest []byte, ok bool) {
	r := reader{data: data}
	size := r.count()
	if size < 0 || size > limit {
		return out, nil, false
	}
	out = append(out, before[:min(len(before), size)]...)
	for range size - len(before) {
		out = append(out, 0)
	}
	for left := out[len(out)-size:]; len(left) > 0; {
		kept := r.count()
		if kept < 0 || kept > len(left) {
			return out, nil, false
		}
		if left = left[kept:]; len(left) == 0 {
			break
		}
		differences, ok := r.take(r.count())
		if !ok || len(differences) == 0 || len(differences) > len(left) {
			return out, nil, false
		}
		for i, difference := range differences {
			left[i] += difference
		}
		left = left[len(differences):]
	}
	return out, r.data, true
}
