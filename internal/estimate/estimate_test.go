package estimate

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"
)

func want(t *testing.T, want string, got ...any) {
	t.Helper()
	if text := "[" + strings.TrimSpace(fmt.Sprintln(got...)) + "]"; text != want {
		t.Errorf("got %s, want %s", text, want)
	}
}

func TestAWindowKeepsTheLatestByNumberAndAge(t *testing.T) {
	w := NewWindow(3, 10)
	want(t, "[0 0s]", w.Len(), w.Quantile(0.5))
	for now, value := range []time.Duration{9, 5, 1, 3} {
		w.Add(time.Duration(now), value)
	}
	want(t, "[3 1ns 3ns 5ns 3ns]", w.Len(), w.Quantile(0), w.Quantile(0.5), w.Quantile(1), w.Last())
	w.Add(13, 7)
	want(t, "[2 3ns]", w.Len(), w.Quantile(0))
	w.KeepLast(1)
	want(t, "[1 7ns]", w.Len(), w.Quantile(0))
}

func TestAShiftCountsSamplesToOneSide(t *testing.T) {
	var s Shift
	var lengths []int
	for _, side := range []int{1, 1, -1, -1, -1, 0, 1} {
		s.Add(side > 0, side < 0)
		lengths = append(lengths, s.Length())
	}
	for range 2 * math.MaxInt16 {
		s.Add(false, true)
	}
	want(t, "[[1 2 1 2 3 0 1] 32767]", lengths, s.Length())
}

func TestASlewIsBoundedAndNeverOvershoots(t *testing.T) {
	want(t, "[1 -2 -8]", NewSlew(1, 10, 0.5).Correction(10), NewSlew(-8, 4, 0.5).Correction(4), NewSlew(-8, 4, 0.5).Correction(100))
}

func TestALoadTellsSlowTicksFromAHitch(t *testing.T) {
	var l Load
	for range loadSamples - 1 {
		l.Add(30)
	}
	want(t, "[0s 30ns]", l.Cost(0), l.Cost(1))
	l.Add(20)
	want(t, "[20ns]", l.Cost(0))
}
