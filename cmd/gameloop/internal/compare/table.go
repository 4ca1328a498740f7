package compare

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
)

// WriteTable prints the results for a person to read.
func WriteTable(out io.Writer, results []Result, options Options) error {
	var b strings.Builder
	if rooms := results[0].RoomFigures; rooms != nil {
		fmt.Fprintf(&b, "%d rooms at %v, %v of work a tick, load: %s\n\n", rooms.Rooms, options.Rate, &options.Work, options.Load)
		writeRooms(&b, results)
	} else {
		fmt.Fprintf(&b, "%v, %v of work a frame, load: %s\n\n", options.Rate, &options.Work, options.Load)
		writeLoops(&b, results)
	}
	b.WriteString("CPU is the whole process's share of one core, with the work and any load inside it.\n")
	writeLoad(&b, results)
	_, err := io.WriteString(out, b.String())
	return err
}

func writeLoops(b *strings.Builder, results []Result) {
	fmt.Fprintf(b, "%-16s%30s%28s%8s%8s%9s\n", "", "FPS", "interval error, µs", "CPU", "allocs", "ball")
	fmt.Fprintf(b, "%-16s%10s%10s%10s%10s%9s%9s%8s%8s%9s\n", "loop", "min", "avg", "max", "p50", "p90", "p99", "%", "/frame", "speed")
	for _, r := range results {
		fmt.Fprintf(b, "%-16s %9s %9s %9s %9.1f %8.1f %8.1f %7.1f %7.2f %7sx\n",
			r.Name, figure(r.MinFPS, 2), figure(r.AvgFPS, 2), figure(r.MaxFPS, 2), r.P50, r.P90, r.P99, r.CPUPercent, r.Allocs, figure(r.Speed, 3))
	}
	b.WriteString("\nThe classic loops are our re-implementations, not their authors' code.\n")
	b.WriteString("Interval error is how far the time between two frames was from the period.\n")
}

func writeRooms(b *strings.Builder, results []Result) {
	fmt.Fprintf(b, "%-10s%9s%33s%8s%11s%8s%8s\n", "", "ticks/s", "lateness, µs", "CPU", "dropped", "allocs", "bytes")
	fmt.Fprintf(b, "%-10s%9s%11s%11s%11s%8s%11s%8s%8s\n", "loop", "a room", "p50", "p90", "p99", "%", "ticks", "/tick", "/room")
	for _, r := range results {
		fmt.Fprintf(b, "%-10s %8.2f %10.0f %10.0f %10.0f %7.1f %10d %7.2f %7.0f\n",
			r.Name, r.AvgFPS, r.P50, r.P90, r.P99, r.CPUPercent, r.DroppedTicks, r.Allocs, r.BytesPerRoom)
	}
	b.WriteString("\n")
}

// writeLoad shows what each contender cost the load, if there was one.
func writeLoad(b *strings.Builder, results []Result) {
	best := slices.MaxFunc(results, func(a, b Result) int { return cmp.Compare(a.LoadDone, b.LoadDone) }).LoadDone
	if best == 0 {
		return
	}
	fmt.Fprintf(b, "\n%-16s%24s%14s\n", "beside", "load's work, units/s", "% of the best")
	for _, r := range results {
		fmt.Fprintf(b, "%-16s%24.0f%14.1f\n", r.Name, r.LoadDone, 100*r.LoadDone/best)
	}
}

// figure drops the decimals of a number that has no use for them.
func figure(x float64, decimals int) string {
	if x >= 1000 {
		decimals = 0
	}
	return fmt.Sprintf("%.*f", decimals, x)
}
