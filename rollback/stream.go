package rollback

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"io"
	"time"
)

// A stream brings bytes whole and in order over packets that may be lost. It has a head, which is compressed and
// may be large, as a state is. After that it may grow for ever, as the inputs of a match do.
const (
	chunkBytes   = 896 // which leaves room in a packet for a roster
	windowChunks = 512 // that may be under way

	// A chunk that is not acknowledged is sent again after so long, if there is nothing new to send.
	resendAfter = 40 * time.Millisecond

	mostHeadBytes = mostStateBytes + 1<<16
)

// A part is some bytes of one chunk.
type part struct {
	stream uint32 // chosen at random, and never zero
	offset int64
	data   []byte
}

// A receipt says how many bytes have come in order, and has a bit for each whole chunk from there on.
type receipt struct {
	stream uint32
	got    int64
	beyond []byte
}

// An upload is the sending end. The zero value is none.
type upload struct {
	stream  uint32
	head    []byte
	got     int64
	chunks  [windowChunks]sentChunk
	turn    int64 // the next chunk to send again
	sentAt  time.Duration
	scratch []byte
}

type sentChunk struct {
	end  int64 // of what has been sent of it
	at   time.Duration
	came bool
}

func newUpload(head []byte) *upload {
	packed := bytes.NewBuffer(make([]byte, 4))
	writer, _ := flate.NewWriter(packed, flate.BestSpeed) // The level is valid, and memory takes any write.
	_, _ = writer.Write(head)
	_ = writer.Close()
	binary.LittleEndian.PutUint32(packed.Bytes(), uint32(packed.Len()))
	return &upload{stream: newNonce(), head: packed.Bytes()}
}

// hear reports whether the receipt has news.
func (u *upload) hear(r receipt) (news bool) {
	if u == nil || r.stream != u.stream || r.got < u.got {
		return false
	}
	news, u.got = r.got > u.got, r.got
	for i := range int64(min(8*len(r.beyond), windowChunks)) {
		number := r.got/chunkBytes + i
		if c := &u.chunks[number%windowChunks]; r.beyond[i/8]&(1<<(i%8)) != 0 && c.end == (number+1)*chunkBytes && !c.came {
			c.came, news = true, true
		}
	}
	return news
}

// send sends what is new and then what may have been lost, at up to so many bytes a second. The stream goes on with
// tail. The last chunk is sent each time until it is acknowledged, as a spectator needs it soon.
func (u *upload) send(tail []byte, now time.Duration, rate int64, emit func(part)) {
	const longestCredit = 35 * time.Millisecond
	size := int64(len(u.head) + len(tail))
	if u.got >= size {
		return
	}
	first, last := u.got/chunkBytes, (size-1)/chunkBytes
	count := min(last+1-first, windowChunks)
	budget := 2 + rate*int64(min(now-u.sentAt, longestCredit))/int64(time.Second)/chunkBytes
	u.sentAt = now
	sendChunk := func(number int64) {
		from, to := max(number*chunkBytes, u.got), min((number+1)*chunkBytes, size)
		u.chunks[number%windowChunks], budget = sentChunk{end: to, at: now}, budget-1
		emit(part{u.stream, from, u.bytes(tail, from, to)})
	}
	for number := first; number < first+count && budget > 0; number++ {
		if number == last || u.chunks[number%windowChunks].end < (number+1)*chunkBytes {
			sendChunk(number)
		}
	}
	for tried := int64(0); tried < count && budget > 0; tried, u.turn = tried+1, u.turn+1 {
		if u.turn < first || u.turn >= first+count {
			u.turn = first
		}
		if c := &u.chunks[u.turn%windowChunks]; !c.came && now-c.at >= resendAfter {
			sendChunk(u.turn)
		}
	}
}

func (u *upload) bytes(tail []byte, from, to int64) []byte {
	split := int64(len(u.head))
	u.scratch = append(u.scratch[:0], u.head[min(from, split):min(to, split)]...)
	u.scratch = append(u.scratch, tail[max(from-split, 0):max(to-split, 0)]...)
	return u.scratch
}

// A download is the receiving end. It holds at most a head and a window of chunks.
type download struct {
	stream    uint32
	data      []byte // from base on
	base      int64
	used, got int64
	ends      [windowChunks]int64 // of what has come of each chunk
	beyond    [windowChunks / 8]byte
}

// take reports whether the part has news.
func (d *download) take(p part) (news bool) {
	number, end := p.offset/chunkBytes, p.offset+int64(len(p.data))
	switch {
	case p.stream != d.stream, end <= max(d.got, d.ends[number%windowChunks]), p.offset < d.base,
		p.offset > d.got && p.offset%chunkBytes != 0, end > (number+1)*chunkBytes,
		number >= d.got/chunkBytes+windowChunks, end-d.used > mostHeadBytes+windowChunks*chunkBytes:
		return false
	}
	d.data = append(d.data, make([]byte, max(end-d.base-int64(len(d.data)), 0))...)
	copy(d.data[p.offset-d.base:], p.data)
	for d.ends[number%windowChunks] = end; d.ends[d.got/chunkBytes%windowChunks] > d.got; {
		d.got = d.ends[d.got/chunkBytes%windowChunks]
	}
	return true
}

func (d *download) receipt() receipt {
	clear(d.beyond[:])
	size := int64(0)
	for i := int64(0); i < windowChunks && d.base+int64(len(d.data)) > d.got; i++ {
		if number := d.got/chunkBytes + i; d.ends[number%windowChunks] == (number+1)*chunkBytes {
			d.beyond[i/8] |= 1 << (i % 8)
			size = i/8 + 1
		}
	}
	return receipt{d.stream, d.got, d.beyond[:size]}
}

// unused returns the bytes that have come in order, and are not yet used.
func (d *download) unused() []byte { return d.data[d.used-d.base : d.got-d.base] }

// use keeps the chunk that is being filled, as its parts may begin at its start.
func (d *download) use(size int) {
	d.used += int64(size)
	if spent := d.used - d.used%chunkBytes - d.base; spent > int64(len(d.data))/2 {
		d.data, d.base = append(d.data[:0], d.data[spent:]...), d.base+spent
	}
}

// headShare returns how much of the head has come, from 0 to 1.
func (d *download) headShare() float64 {
	if d.got < 4 {
		return 0
	}
	return min(float64(d.got)/float64(max(binary.LittleEndian.Uint32(d.data), 4)), 1)
}

// takeHead is for a head that is whole. One that is damaged comes out cut short, which its reader then finds.
func (d *download) takeHead() []byte {
	size := max(binary.LittleEndian.Uint32(d.data), 4)
	head, _ := io.ReadAll(io.LimitReader(flate.NewReader(bytes.NewReader(d.data[4:size])), mostHeadBytes))
	d.use(int(size))
	return head
}
