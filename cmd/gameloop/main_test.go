package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
)

func gameloopCommand(t *testing.T, input, args string) (status int, out, errs string) {
	t.Helper()
	var stdout, stderr bytes.Buffer
	status = run(t.Context(), strings.Fields(args), console{strings.NewReader(input), &stdout, &stderr})
	return status, stdout.String(), stderr.String()
}

func succeed[T any](t *testing.T, input, args string) (result T) {
	t.Helper()
	status, out, errs := gameloopCommand(t, input, args)
	if err := json.Unmarshal([]byte(out), &result); status != 0 || err != nil {
		t.Fatalf("%s: status %d, %v\n%s%s", args, status, err, out, errs)
	}
	return result
}

type object = map[string]json.RawMessage

func TestEveryBadFlagGetsOneLineThatNamesIt(t *testing.T) {
	for _, args := range []string{
		"dance", "demo --fast", "demo --tick-rate 0", "demo --tick-rate unlimited", "demo --tick-rate 1,000", "demo --frame-rate -5",
		"demo --duration 0", "demo --duration -1s", "demo --duration 5", "demo --record no/such/folder.csv", "demo --record .", "demo --record -",
		"compare --rate unlimited", "compare --rate default", "compare --rate 0.1", "compare --work 9s", "compare --work -1ms",
		"compare --load elephants", "compare --duration 1ms", "compare --only nobody", "compare --rooms 5 --only spin",
		"compare --precision high", "compare --rooms 0", "compare --rooms 99999999999", "compare --rooms 5 --locked",
		"compare --chart a.gif", "compare --chart no/such.svg", "compare --only \x1b[2J",
		"report - --max-p99 -1ms", "report - --max-frame 20", "report - --min-fps NaN", "report - --min-low -1", "report - --max-stutter Inf",
		"report - --html .", "report - --trace no/such.json", "report - --html a --trace a", "report - --max-stutter 200",
		"report - --trace-from 1s", "report - --trace a --trace-from 2s --trace-to 1s", "report - --html a --pprof a",
	} {
		status, out, errs := gameloopCommand(t, "", args)
		culprit := args[max(strings.LastIndex(args, "--"), 0):]
		if status != statusUsage || out != "" || strings.Count(errs, "\n") != 1 || !strings.Contains(errs, strings.Fields(culprit)[0]) || strings.Contains(errs, "\x1b") ||
			strings.Count(errs, "gameloop:") != 1 {
			t.Errorf("%s: status %d\n%s%s", args, status, out, errs)
		}
	}
}

func TestAFlagWithoutItsValueIsRefused(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, command := range newParser(console{}).Model.Children {
		for _, flag := range slices.DeleteFunc(command.Flags, (*kong.Flag).IsBool) {
			name := "--" + flag.Name
			for _, rest := range [][]string{{name}, {name, ""}, {name + "="}, {name, "--json"}, {name, "-h"}} {
				var errs bytes.Buffer
				status := run(t.Context(), append([]string{command.Name}, rest...), console{err: &errs})
				if status != statusUsage || errs.String() != "gameloop: "+name+" needs a value\n" {
					t.Errorf("%s %q: status %d, %s", command.Name, rest, status, &errs)
				}
			}
		}
	}
}

func TestReportStatus(t *testing.T) {
	for args, want := range map[string]int{
		"report - --max-p99 20ms": 0, "report - --max-p99 16ms": statusThreshold, "report missing.csv": statusError,
		"report .": statusError, "report - --process doom": statusError, "report - -": statusUsage, "report": statusUsage,
	} {
		if status, _, errs := gameloopCommand(t, "16\n17\n", args); status != want || strings.Count(errs, "\n") != min(want, 1) {
			t.Errorf("%s: status %d, want %d\n%s", args, status, want, errs)
		}
	}
}

func TestOutputNeverOverwritesAnInput(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"a.csv", "b.csv"} {
		if err := os.WriteFile(name, []byte("16\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, args := range []string{"a.csv --html ./a.csv", "b.csv a.csv --trace a.csv", "--html a.csv b.csv", "a.csv --html x --trace ./x"} {
		status, _, _ := gameloopCommand(t, "", "report "+args)
		if kept, err := os.ReadFile("a.csv"); status == 0 || err != nil || string(kept) != "16\n" {
			t.Errorf("%s: status %d, and the file holds %.20q", args, status, kept)
		}
	}
}

func TestOutputReplacesOnlyItsOwnKind(t *testing.T) {
	t.Chdir(t.TempDir())
	commands := map[string]string{
		"page.html": "report - --html ", "trace.json": "report - --trace ", "hitches.pprof": "report - --pprof ", "run.csv": "demo --headless --duration 20ms --record ",
		"chart.png": "compare --only spin --rate 500 --duration 10ms --chart ", "chart.svg": "compare --only spin --rate 500 --duration 10ms --chart ",
	}
	for name, command := range commands {
		for _, content := range []string{`{"Runs": [`, "GameloopFormat\n9\n", "<!doctype html>my page", `{"traceEvents":[`, "\x89PNG", "<svg>", ""} {
			if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
				t.Fatal(err)
			}
			status, _, errs := gameloopCommand(t, "16\n", command+name)
			if kept, _ := os.ReadFile(name); (status == 0) != (content == "") || (string(kept) == content) != (content != "") {
				t.Errorf("%s over %q: status %d, %s", command, content, status, errs)
			}
		}
		if status, _, errs := gameloopCommand(t, "16\n", command+name); status != 0 {
			t.Errorf("%s over its own output: %s", command, errs)
		}
	}
	if status, _, _ := gameloopCommand(t, "16\n", "report - --html trace.json"); status == 0 {
		t.Error("a page replaced a trace")
	}
}

// A released recording must open, whole, for ever.
func TestEveryVersionOfRecording(t *testing.T) {
	type figures struct {
		Frames     int
		UnusedRows int `json:"unused_rows"`
		Warnings   []string
		Parts      []struct{ Name string }
		Hitches    []struct{ Cause, Phase string }
	}
	const want = `{"Frames":%d,"unused_rows":0,"Warnings":[],"Parts":[{"Name":"ticks"},{"Name":"drawing"},{"Name":"waiting"},` +
		`{"Name":"ai"},{"Name":"render"}],"Hitches":[{"Cause":"phase","Phase":"ai"}]}`
	for version, frames := range []int{60, 63, 60, 60} {
		file := succeed[[]figures](t, "", fmt.Sprintf("report --json testdata/recording-v%d.csv", version+1))[0]
		if got, _ := json.Marshal(file); string(got) != fmt.Sprintf(want, frames) {
			t.Errorf("got %s", got)
		}
	}
}

// interfaceOf lists every flag and JSON field. It runs each command briefly, on
// the real clock, and ignores the figures.
func interfaceOf(t *testing.T) (names []string) {
	t.Helper()
	for _, flag := range newParser(console{}).Model.Flags {
		names = append(names, "--"+flag.Name)
	}
	for _, command := range slices.DeleteFunc(newParser(console{}).Model.Children, func(n *kong.Node) bool { return n.Hidden }) {
		for _, flag := range command.Flags {
			names = append(names, command.Name+" --"+flag.Name)
		}
	}
	var add func(prefix string, value json.RawMessage)
	add = func(prefix string, value json.RawMessage) {
		var fields object
		var items []json.RawMessage
		_, _ = json.Unmarshal(value, &fields), json.Unmarshal(value, &items) // At most one fits.
		for name, field := range fields {
			names = append(names, prefix+"."+name)
			add(prefix+"."+name, field)
		}
		for _, item := range items {
			add(prefix+"[]", item)
		}
	}
	recording := filepath.Join(t.TempDir(), "demo.csv")
	add("demo ", succeed[json.RawMessage](t, "", "demo --json --headless --duration 50ms --record "+recording))
	add("report ", succeed[json.RawMessage](t, "Application,MsBetweenPresents\na,1\nb,1\n", "report --json - testdata/recording-v1.csv testdata/recording-v3.csv "+recording))
	race := succeed[json.RawMessage](t, "", "compare --json --rate 500 --work 0 --duration 10ms")
	add("compare ", race)
	add("compare --rooms ", succeed[json.RawMessage](t, "", "compare --json --rooms 10 --duration 100ms"))
	var contenders []struct{ Name string }
	if err := json.Unmarshal(race, &contenders); err != nil {
		t.Fatal(err)
	}
	for _, contender := range contenders {
		names = append(names, "compare --only "+contender.Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func TestFlagsAndJSONFieldsAreKept(t *testing.T) {
	data, err := os.ReadFile("../../api/command.txt")
	if err != nil {
		t.Fatal(err)
	}
	recorded, present := strings.Split(strings.TrimSpace(strings.ReplaceAll(string(data), "\r", "")), "\n"), interfaceOf(t)
	for _, name := range recorded {
		if !slices.Contains(present, name) {
			t.Errorf("incompatible change, this is gone: %s", name)
		}
	}
	for _, name := range present {
		if !slices.Contains(recorded, name) {
			t.Errorf("add to api/command.txt: %s", name)
		}
	}
}
