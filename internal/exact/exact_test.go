package exact

import (
	"math"
	"testing"
	"time"
)

const half = 1 << 63

func TestArithmeticCarriesBetweenTheWords(t *testing.T) {
	third := Duration{Whole: 10, Fraction: math.MaxUint64/3 + 1}
	for name, c := range map[string][2]Duration{
		"Add":               {Duration{1, half}.Add(Duration{2, half}), {4, 0}},
		"Sub":               {Of(1).Sub(Duration{2, half}), {-2, half}},
		"Times":             {third.Times(3), {31, 2}},
		"Scale":             {Duration{3, half}.Scale(2.5), {8, half + half/2}},
		"OfFloat":           {OfFloat(2.5), {2, half}},
		"OfFloat, negative": {OfFloat(-2.5), {-3, half}},
	} {
		if c[0] != c[1] {
			t.Errorf("%s gave %v, want %v", name, c[0], c[1])
		}
	}
	if got := (Duration{-3, half}).Float(); got != -2.5 {
		t.Errorf("Float gave %v", got)
	}
	if !Of(1).Less(Duration{1, 1}) || Of(1).Less(Of(1)) {
		t.Error("Less does not go by the last binary place")
	}
}

func TestClampedSumsStopAtEitherEnd(t *testing.T) {
	const shortest = time.Duration(math.MinInt64)
	for i, c := range [][2]time.Duration{
		{AddClamped(Longest, 1), Longest}, {AddClamped(shortest, -1), shortest}, {AddClamped(Longest, -1), Longest - 1},
		{SubClamped(0, shortest), Longest}, {SubClamped(shortest, 1), shortest}, {SubClamped(-1, shortest), Longest},
		{SubClamped(5, 7), -2},
	} {
		if c[0] != c[1] {
			t.Errorf("case %d gave %d, want %d", i, c[0], c[1])
		}
	}
}
