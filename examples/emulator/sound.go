package main

import (
	"encoding/binary"
	"sync"
	"time"
)

const (
	sampleRate  = 48000
	sampleBytes = 4 // two channels of 16 bits

	// targetFill covers the blocks that Ebitengine's player takes, and a slow frame.
	targetFill  = 60 * time.Millisecond
	targetBytes = int(sampleRate*targetFill/time.Second) * sampleBytes
)

// A soundBuffer is filled by the ticks, and read by Ebitengine's audio goroutine.
type soundBuffer struct {
	mu     sync.Mutex
	data   []byte
	resets int // times that it ran dry or overflowed
}

func (b *soundBuffer) state() (fill time.Duration, resets int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return time.Duration(len(b.data)/sampleBytes) * time.Second / sampleRate, b.resets
}

func (b *soundBuffer) write(samples []int16) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.data) > 2*targetBytes {
		b.data, b.resets = b.data[:targetBytes], b.resets+1
	}
	for _, sample := range samples {
		b.data = binary.LittleEndian.AppendUint16(b.data, uint16(sample))
		b.data = binary.LittleEndian.AppendUint16(b.data, uint16(sample))
	}
}

func (b *soundBuffer) Read(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.data) == 0 {
		b.data, b.resets = append(b.data, make([]byte, targetBytes)...), b.resets+1
	}
	n := copy(p[:len(p)/sampleBytes*sampleBytes], b.data)
	b.data = append(b.data[:0], b.data[n:]...)
	return n, nil
}
