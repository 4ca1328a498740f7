package portable

import (
	"bytes"
	"flag"
	"fmt"
	"go/format"
	"math"
	"os"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "write tables.go")

// fit returns the coefficients of the polynomial that meets f at Chebyshev's nodes, which is close to the best there is.
func fit(count int, from, to float64, f func(x precise) precise) []float64 {
	nodes, differences := make([]precise, count), make([]precise, count)
	for i := range count {
		along := trueCos(truePi.mul(of(float64(2*i + 1))).div(of(float64(2 * count))))
		nodes[i] = of(from).add(of(to - from).mul(along.add(of(1)).scale(-1)))
		differences[i] = f(nodes[i])
	}
	for order := 1; order < count; order++ {
		for i := count - 1; i >= order; i-- {
			differences[i] = differences[i].sub(differences[i-1]).div(nodes[i].sub(nodes[i-order]))
		}
	}
	// Multiplying out Newton's form leaves the coefficients in place of the differences.
	for node := count - 2; node >= 0; node-- {
		for i := node; i < count-1; i++ {
			differences[i] = differences[i].sub(nodes[node].mul(differences[i+1]))
		}
	}
	var coefficients []float64
	for _, c := range differences {
		coefficients = append(coefficients, c.float())
	}
	return coefficients
}

// oddRest returns g, such that f(x) is x + x³g(x²).
func oddRest(f func(precise) precise) func(precise) precise {
	return func(square precise) precise { return f(square.sqrt()).div(square.sqrt()).sub(of(1)).div(square) }
}

func pairOf(x precise) string {
	return fmt.Sprintf("{%v, %v}", x.float(), x.sub(of(x.float())).float())
}

// cut returns x with so many bits after the point.
func cut(x precise, bits int) precise { return x.scale(bits).whole().scale(-bits) }

func shortPairOf(x precise) string {
	return fmt.Sprintf("{%v, %v}", cut(x, 40).float(), x.sub(cut(x, 40)).float())
}

// ziggurat returns the widths of layers of equal area, of which the lowest has the tail. It finds where that must
// begin for the highest to end at the top.
func ziggurat() (widths []float64) {
	low, high := 3.0, 4.0
	for range 52 {
		start := mul(low+high, 0.5)
		beyond := series(of(start), of(start).mul(of(start)), func(n float64) (float64, float64) { return 1, 2*n + 1 })
		area := mul(start, bell(start)) + truePi.scale(-1).sqrt().sub(beyond.mul(of(bell(start)))).float()
		tried, height := []float64{area / bell(start), start}, bell(start)+area/start
		for height < 1 && len(tried) < layers {
			tried = append(tried, math.Sqrt(mul(-2, Log(height))))
			height += area / tried[len(tried)-1]
		}
		if height >= 1 {
			low = start
		} else {
			tried = append(tried, 0)
			high, widths = start, tried
		}
	}
	return widths
}

func table[T any](out *bytes.Buffer, name, typ string, perLine int, values []T) {
	fmt.Fprintf(out, "\nvar %s = [...]%s{", name, typ)
	for i, value := range values {
		if i%perLine == 0 {
			out.WriteString("\n")
		}
		fmt.Fprint(out, value, ", ")
	}
	out.WriteString("\n}\n")
}

func tabulate(from, to int, entry func(i float64) string) (entries []string) {
	for i := from; i <= to; i++ {
		entries = append(entries, entry(float64(i)))
	}
	return entries
}

func deriveConstants(out *bytes.Buffer) {
	quarter := truePi.scale(-1)
	fmt.Fprintf(out, "var (\nquarterTurn = pair%s\nhalfTurn = pair%s\n", pairOf(quarter), pairOf(truePi))
	fmt.Fprintf(out, "ln2 = pair%s\nshortLn2 = pair%s\n", pairOf(trueLn2), shortPairOf(trueLn2))
	fmt.Fprintf(out, "expStep = pair%s\n", shortPairOf(trueLn2.div(of(expSteps))))
	fmt.Fprintf(out, "log2E = pair%s\nlog10E = pair%s\n)\n", pairOf(of(1).div(trueLn2)), pairOf(of(1).div(trueLog(of(10)))))
	table(out, "quarterParts", "float64", 3, []float64{
		cut(quarter, 32).float(), cut(quarter, 65).sub(cut(quarter, 32)).float(), quarter.sub(cut(quarter, 65)).float(),
	})
	table(out, "turnsPerRadian", "uint64", 4, tabulate(0, 19, func(i float64) string {
		shifted := of(0.5).div(truePi).scale(64 * (int(i) - 1))
		word, _ := shifted.sub(shifted.whole()).scale(64).Uint64()
		return fmt.Sprintf("%#016x", word)
	}))
}

func deriveSeries(out *bytes.Buffer) {
	const eighthSquared = 0.617
	table(out, "sineTerms", "float64", 3, fit(6, 0, eighthSquared, oddRest(trueSin)))
	table(out, "cosineTerms", "float64", 3, fit(6, 0, eighthSquared, func(square precise) precise {
		return trueCos(square.sqrt()).sub(of(1)).add(square.scale(-1)).div(square.mul(square))
	}))
	table(out, "arcsineTerms", "float64", 3, fit(13, 0, 0.25, oddRest(trueAsin)))
	table(out, "arctangentTerms", "float64", 3, fit(6, 0, smallSlope*smallSlope, oddRest(trueAtan)))
	table(out, "expTerms", "float64", 3, fit(6, -0.0055, 0.0055, func(x precise) precise {
		return trueExp(x).sub(of(1)).sub(x).div(x.mul(x))
	}))
	table(out, "logTerms", "float64", 3, fit(6, -0.0062, 0.0062, func(x precise) precise {
		return trueLog(x.add(of(1))).sub(x).add(x.mul(x).scale(-1)).div(x.mul(x).mul(x))
	}))
}

func deriveSteps(out *bytes.Buffer) {
	table(out, "arctangents", "pair", 2, tabulate(0, arctangentSteps, func(i float64) string {
		return pairOf(trueAtan(of(i / arctangentSteps)))
	}))
	table(out, "doublings", "pair", 2, tabulate(0, expSteps-1, func(i float64) string {
		return pairOf(trueExp(trueLn2.mul(of(i / expSteps))))
	}))
	table(out, "logs", "logStep", 1, tabulate(firstLogStep, 2*firstLogStep+1, func(i float64) string {
		factor := math.Round(1024*logSteps/i) / 1024
		return fmt.Sprintf("{%v, pair%s}", factor, shortPairOf(logNearOne(of(1).div(of(factor)))))
	}))
	table(out, "layerWidths", "float64", 5, ziggurat())
}

func TestTheTablesAreAsDerived(t *testing.T) {
	out := bytes.NewBufferString("// Code generated by derive_test.go. DO NOT EDIT.\n\npackage portable\n\n")
	deriveConstants(out)
	deriveSeries(out)
	deriveSteps(out)
	derived, err := format.Source(out.Bytes())
	if err == nil && *update {
		err = os.WriteFile("tables.go", derived, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	if kept, err := os.ReadFile("tables.go"); err != nil || strings.ReplaceAll(string(kept), "\r", "") != string(derived) {
		t.Errorf("tables.go is out of date; run go generate (%v)", err)
	}
}
