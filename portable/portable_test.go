package portable

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

type draw func(*rand.Rand) float64

func between(from, to float64) draw {
	return func(r *rand.Rand) float64 { return from + mul(r.Float64(), to-from) }
}

// sized draws evenly among the powers of two.
func sized(least, most int) draw {
	return func(r *rand.Rand) float64 { return math.Ldexp(between(1, 2)(r), least+r.IntN(most-least)) }
}

func signed(size draw) draw {
	return func(r *rand.Rand) float64 { return mul(size(r), float64(r.IntN(2)*2-1)) }
}

func near(x float64) draw {
	return func(r *rand.Rand) float64 { return x + signed(sized(-52, -2))(r) }
}

func quarterTurns(r *rand.Rand) float64 { return mul(float64(r.IntN(1<<21)), math.Pi/2) }

// A function takes two arguments, and may ignore the second. The first of its ranges is that of the benchmark.
type function struct {
	name       string
	ours, math func(x, y float64) float64
	truth      func(x, y precise) precise
	ranges     [][2]draw
}

func unary(name string, ours, theirs func(float64) float64, truth func(precise) precise, ranges ...draw) function {
	f := function{
		name: name, ours: func(x, _ float64) float64 { return ours(x) }, math: func(x, _ float64) float64 { return theirs(x) },
		truth: func(x, _ precise) precise { return truth(x) },
	}
	for _, r := range ranges {
		f.ranges = append(f.ranges, [2]draw{r, r})
	}
	return f
}

func both(sincos func(float64) (float64, float64), cosine bool) func(float64) float64 {
	return func(x float64) float64 {
		sin, cos := sincos(x)
		if cosine {
			return cos
		}
		return sin
	}
}

var (
	anySize   = sized(-1074, 1023)
	angles    = []draw{between(-10, 10), signed(sized(-30, 30)), signed(anySize), quarterTurns}
	sines     = []draw{between(-1, 1), signed(sized(-60, 0)), signed(near(0.5)), signed(between(0.999, 1))}
	positives = []draw{between(0, 1000), anySize, near(1), between(0.5, 2)}
	points    = [][2]draw{{between(-9, 9), between(-9, 9)}, {signed(sized(-9, 9)), signed(sized(-9, 9))}}

	functions = []function{
		unary("Sin", Sin, math.Sin, trueSin, angles...),
		unary("Cos", Cos, math.Cos, trueCos, angles...),
		unary("Sincos/sin", both(Sincos, false), both(math.Sincos, false), trueSin, angles...),
		unary("Sincos/cos", both(Sincos, true), both(math.Sincos, true), trueCos, angles...),
		unary("Tan", Tan, math.Tan, func(x precise) precise { return trueSin(x).div(trueCos(x)) }, angles...),
		unary("Asin", Asin, math.Asin, trueAsin, sines...),
		unary("Acos", Acos, math.Acos, func(x precise) precise { return truePi.scale(-1).sub(trueAsin(x)) }, sines...),
		unary("Atan", Atan, math.Atan, trueAtan, between(-4, 4), signed(sized(-6, 6)), signed(anySize)),
		unary("Exp", Exp, math.Exp, trueExp, between(-10, 10), between(-745, 709.7), signed(sized(-60, 2))),
		unary("Exp2", Exp2, math.Exp2, func(x precise) precise { return trueExp(x.mul(trueLn2)) }, between(-10, 10), between(-1074, 1023)),
		unary("Log", Log, math.Log, trueLog, positives...),
		unary("Log2", Log2, math.Log2, func(x precise) precise { return trueLog(x).div(trueLn2) }, positives...),
		unary("Log10", Log10, math.Log10, func(x precise) precise { return trueLog(x).div(trueLog(of(10))) }, positives...),
		{"Atan2", Atan2, math.Atan2, trueAtan2, points},
		{"Hypot", Hypot, math.Hypot, func(x, y precise) precise { return x.mul(x).add(y.mul(y)).sqrt() }, append(points[:2:2],
			[2]draw{sized(500, 1022), sized(500, 1022)}, [2]draw{sized(-1074, -440), sized(-1074, -440)})},
		{"Pow", Pow, math.Pow, func(x, y precise) precise { return trueExp(y.mul(trueLog(x))) }, [][2]draw{
			{between(0, 10), between(-4, 4)}, {anySize, between(-0.9, 0.9)}, {between(0.98, 1.02), between(-35000, 35000)},
			{between(0.5, 2), between(-1000, 1000)}, {between(1-1e-9, 1+1e-9), between(-7e11, 7e11)},
		}},
	}
)

func ulps(got float64, want precise) float64 {
	size := math.Abs(want.float())
	return math.Abs(of(got).sub(want).div(of(math.Nextafter(size, math.Inf(1)) - size)).float())
}

func TestEachIsWithinTwoUlp(t *testing.T) {
	tries := 1500
	if testing.Short() {
		tries = 50
	}
	for _, f := range functions {
		random, worst := rand.New(rand.NewPCG(1, 2)), 0.0
		for i := range tries * len(f.ranges) {
			x, y := f.ranges[i/tries][0](random), f.ranges[i/tries][1](random)
			if worst = max(worst, ulps(f.ours(x, y), f.truth(of(x), of(y)))); worst > 2 {
				t.Fatalf("%s(%v, %v) is off by %.2f ulp", f.name, x, y, worst)
			}
		}
		t.Logf("%s: %.2f ulp", f.name, worst)
	}
}

var specials = []float64{
	0, math.Copysign(0, -1), 1, -1, 2, -2, 3, -3, 0.5, -0.5, math.Inf(1), math.Inf(-1), math.NaN(), -math.NaN(), 1e4, -1e4, 1e300, -1e300,
}

func TestSpecialValuesAreAsInMath(t *testing.T) {
	for _, f := range functions {
		for _, x := range specials {
			for _, y := range specials {
				got, want := f.ours(x, y), special(f.math(x, y))
				isSpecial := want == 0 || math.Abs(want) == 1 || !isFinite(want)
				if isSpecial && math.Float64bits(got) != math.Float64bits(want) || math.Abs(got/want-1) > 1e-13 {
					t.Errorf("%s(%v, %v) = %v, want %v", f.name, x, y, got, want)
				}
			}
		}
	}
}

func TestWholeResultsAreExact(t *testing.T) {
	got := []float64{Pow(10, 15), Pow(3, 20), Pow(-7, 3), Pow(49, 0.5), Exp2(-1074), Log2(1 << 29), Log10(1000), Hypot(3, 4)}
	if want := []float64{1e15, 3486784401, -343, 7, 5e-324, 29, 3, 5}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// CI runs this on each architecture.
func TestEveryBuildGivesTheSameBits(t *testing.T) {
	random, digest := rand.New(rand.NewPCG(3, 4)), uint64(0)
	add := func(x float64) { digest = (digest^digest>>29)*1099511628211 + math.Float64bits(x) }
	for _, f := range functions {
		for i := range 20_000 {
			from := f.ranges[i%len(f.ranges)]
			add(f.ours(from[0](random), from[1](random)))
			add(f.ours(specials[i%len(specials)], specials[i/len(specials)%len(specials)]))
			add(NormFloat64(random))
		}
	}
	if digest != 0x6a867df602484138 {
		t.Errorf("the digest is %#x", digest)
	}
}

func TestNormalNumbersFollowTheBellCurve(t *testing.T) {
	const count = 1_000_000
	bounds := []float64{-4, -3.6, -3, -2, -1, -0.3, -0.1, 0, 0.1, 0.3, 1, 2, 3, 3.6, 4}
	source, below := rand.NewPCG(5, 6), make([]float64, len(bounds))
	for range count {
		for i, x := len(bounds)-1, NormFloat64(source); i >= 0 && x < bounds[i]; i-- {
			below[i]++
		}
	}
	for i, bound := range bounds {
		share := math.Erfc(-bound/math.Sqrt2) / 2
		if math.Abs(below[i]-count*share) > 4*math.Sqrt(count*share*(1-share)) {
			t.Errorf("%v are below %v, not about %.0f", below[i], bound, count*share)
		}
	}
}

func ExampleInt() {
	fmt.Println(Int[uint8](300), Int[uint8](-1), Int[int8](-200), Int[int16](4e4), Int[int32](-2.9), Int[int32](math.NaN()))
	fmt.Println(Int[int32](math.Inf(1)), Int[int64](1<<63), Int[int64](-1e30), Int[uint64](1<<63), Int[uint64](1e30))
	// Output:
	// 255 0 -128 32767 -2 0
	// 2147483647 9223372036854775807 -9223372036854775808 9223372036854775808 18446744073709551615
}

func ExampleSorted() {
	health := map[string]int{"orc": 3, "bat": 1, "imp": 2, "elf": 9, "rat": 1}
	for name, points := range Sorted(health) {
		fmt.Println(name, points)
		delete(health, "elf")
		if name == "imp" {
			break
		}
	}
	// Output:
	// bat 1
	// imp 2
}

func BenchmarkBesideMath(b *testing.B) {
	random := rand.New(rand.NewPCG(7, 8))
	for _, f := range append(slices.Clip(functions),
		unary("NormFloat64", func(float64) float64 { return NormFloat64(random) },
			func(float64) float64 { return random.NormFloat64() }, nil, between(0, 1)),
	) {
		var arguments [4096][2]float64
		for i := range arguments {
			arguments[i] = [2]float64{f.ranges[0][0](random), f.ranges[0][1](random)}
		}
		for i, run := range []func(x, y float64) float64{f.math, f.ours} {
			b.Run(f.name+[]string{"/math", "/portable"}[i], func(b *testing.B) {
				b.ReportAllocs()
				for n := uint(0); b.Loop(); n++ {
					run(arguments[n%4096][0], arguments[n%4096][1])
				}
			})
		}
	}
}
