package rollback

import (
	"bytes"
	"math/rand/v2"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestAStreamComesWholeAndInOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		source := rand.NewChaCha8([32]byte{rapid.Byte().Draw(t, "seed")})
		random, head, tail := rand.New(source), make([]byte, rapid.IntRange(0, 700_000).Draw(t, "head")), make([]byte, 30_000)
		must(source.Read(head))
		must(source.Read(tail))
		u := newUpload(head)
		d := download{stream: u.stream}
		var flying []part
		var got []byte
		for step := 0; len(got) < len(head)+len(tail); step++ {
			u.send(tail[:min(step*150, len(tail))], time.Duration(step)*16*ms, feedRate, func(p part) {
				if p.data = bytes.Clone(p.data); random.IntN(3) > 0 {
					flying = append(flying, p)
				}
			})
			random.Shuffle(len(flying), func(i, j int) { flying[i], flying[j] = flying[j], flying[i] })
			for _, p := range flying[len(flying)/2:] {
				d.take(p)
			}
			flying = flying[:len(flying)/2]
			if u.hear(d.receipt()); d.used == 0 && d.headShare() == 1 {
				got = d.takeHead()
			} else if d.used > 0 {
				got = append(got, d.unused()...)
				d.use(len(d.unused()))
			}
			if step > 1000 {
				t.Fatalf("it is stuck at %d", d.got)
			}
		}
		if !bytes.Equal(got, append(head, tail...)) || len(d.data) > 4*chunkBytes {
			t.Fatalf("it differs, or keeps %d bytes", len(d.data))
		}
	})
}
