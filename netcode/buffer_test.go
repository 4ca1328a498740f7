package netcode_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/gameloop-go/gameloop/netcode"
)

func TestBufferGivesItsVerdict(t *testing.T) {
	b := netcode.NewBuffer[string](4)
	b.MoveTo(10)
	var got []netcode.Verdict
	for _, tick := range []int64{10, 13, 10, 9, 14, math.MinInt64, math.MaxInt64} {
		got = append(got, b.Put(tick, fmt.Sprint(len(got))))
	}
	if fmt.Sprint(got, netcode.Verdict(9)) != "[accepted accepted duplicate late too early late too early] Verdict(9)" {
		t.Errorf("got %v", got)
	}
	if value, ok := b.Take(10); value != "0" || !ok || b.Put(10, "") != netcode.Late || b.Put(14, "") != netcode.Accepted {
		t.Errorf("took %q, %v, or the window did not move", value, ok)
	}
	for _, tick := range []int64{9, 11, 17} {
		if _, ok := b.Get(tick); ok {
			t.Errorf("there is a value for %d", tick)
		}
	}
}

func TestBufferForgetsWhatLeavesItsWindow(t *testing.T) {
	for first, want := range map[int64]string{11: "bcd", 8: "", 14: "", 2: "", -5: "", math.MaxInt64: ""} {
		b := netcode.NewBuffer[string](4)
		b.MoveTo(10)
		for i, value := range "abcd" {
			b.Put(10+int64(i), string(value))
		}
		b.MoveTo(first)
		var got string
		for i := range int64(4) {
			value, _ := b.Get(min(max(first, 0), math.MaxInt64-4) + i)
			got += value
		}
		if got != want {
			t.Errorf("from %d it has %q, want %q", first, got, want)
		}
	}
}

func TestBufferNeedsASize(t *testing.T) {
	defer func() {
		if got := fmt.Sprint(recover()); got != "netcode: a buffer needs a positive size, not 0" {
			t.Errorf("the panic was %s", got)
		}
	}()
	netcode.NewBuffer[int](0)
}
