package capture

import (
	"fmt"
	"io"
	"math"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"github.com/gameloop-go/gameloop/internal/table"
	"github.com/gameloop-go/gameloop/internal/text"
)

const recordingHead = "GameloopFormat,TimeInSeconds,MsBetweenPresents,MsInTicks,MsInDraw,MsInWait,MsLate,MsDropped,MsGCCPU,RowsLost,State,Last\n"

// samples has each format, all holding frames of 16.5, 33.25 and 8.125 ms.
var samples = []struct{ format, text string }{
	{"PresentMon", "Application,ProcessID,SwapChainAddress,MsBetweenPresents,MsUntilDisplayed\n" +
		"dwm.exe,1,0x1,1.5,NA\ngame.exe,2,0xA,16.5,NA\ndwm.exe,1,0x1,1.5,NA\ngame.exe,2,0xA,33.25,1\n" +
		"dwm.exe,1,0x1,1.5,NA\ngame.exe,2,0xA,8.125,NA\ndwm.exe,1,0x1,1.5,NA\n"},
	{"PresentMon", "Application,FrameTime,CPUBusy,CPUWait\ngame,16.5,1,1\ngame,33.25,1,1\ngame,8.125,1,1\n"},
	{"PresentMon", "Application,CPUBusy,CPUWait\ngame,16,0.5\ngame,33,0.25\ngame,8,0.125\n"},
	{"OCAT", "Application,MsBetweenPresents,Motherboard,OS\ngame,16.5,board,os\ngame,33.25\ngame,8.125\n"},
	{"FrameView", "Application,GPU,MsBetweenPresents,GPU0Clk(MHz)\ngame,card,16.5,900,\ngame,card,33.25,900,\ngame,card,8.125,900,\n"},
	{"CapFrameX CSV", "//GameName=game\n//Comment=MsBetweenPresents\nApplication,MsBetweenPresents\ngame,16.5\ngame,33.25\ngame,8.125\n"},
	{"MangoHud", "os,cpu\nLinux,some\nfps,frametime,cpu_load,elapsed\n60.6,16.5,1,16500000\n30.07,33.25,1,49750000\n123.1,8.125,1,57875000\n"},
	{"MangoHud", "os,cpu\nLinux,some\nfps,frametime,cpu_load,elapsed\n60.6,16500,1,16500000\n30.07,33250,1,49750000\n123.1,8125,1,57875000\n"},
	{"Fraps", "Frame, Time (ms)\n    1,     0.000\n    2,    16.500\n    3,    49.750\n    4,    57.875\n"},
	{"PresentMon", "Application,FrameType,FrameTime\ngame,AMD AFMF,0\ngame,Application,16.5\ngame,Application,33.25\ngame,Intel XeSS-FG,NA\ngame,Application,8.125\n"},
	{"gameloop recording", recordingHead + "2,0.0165,16.5,1,1,1,0,0,0,0,playing,0\n2,0.917,900.5,1,1,1,0,0,0,0,paused,0\n" +
		"2,0.95025,33.25,1,1,1,0,0,0,0,playing,0\n2,0.958375,8.125,1,1,1,0,0,0,0,playing,1\n"},
	{"milliseconds", "Time (s),FPS,Frametime (ms)\n0.0165,60.6,16.5\n0.04975,30.07,33.25\n0.057875,123.1,8.125\n"},
	{"PresentMon", "Application,FrameType,FrameTime\ngame,#N/A,16.5\ngame,Repeated,33.25\ngame,,8.125\n"},
	{"milliseconds", "frame,ms,fps,1% low\n1,16.5,60.6,9\n2,33.25,30.07,9\n3,8.125,123.1,9\n"},
	{"milliseconds", "ms,fps\n16.5,60.6\n33.25,30.07\n8.125,123.1\n"},
	{"milliseconds", "Doom 60 fps cap\nframetime\n16.5\n33.25\n8.125\n"},
	{"milliseconds", "Time (ms) at 60 FPS\n16.5\n33.25\n8.125\n"},
	{"milliseconds", "16.5\n33.25\n8.125\n"},
	{"milliseconds", "Frame time (ms)\n16.5\n33.25\n8.125\n"},
}

const sampleJSON = `{"Info": {"ProcessName": "game"}, "Runs": [
	{"CaptureData": {"MsBetweenPresents": [16.5, "33.25"], "Dropped": []}}, {"CaptureData": {"MsBetweenPresents": [8.125]}}]}`

func replacing(pairs ...string) func(string) string { return strings.NewReplacer(pairs...).Replace }

func inUTF16(order unicode.Endianness, mark unicode.BOMPolicy) func(string) string {
	return func(s string) string {
		encoded, _ := unicode.UTF16(order, mark).NewEncoder().String(s)
		return encoded
	}
}

var encodings = map[string]func(string) string{
	"as written":      replacing(),
	"CRLF":            replacing("\n", "\r\n"),
	"CR":              replacing("\n", "\r"),
	"BOM":             func(s string) string { return "\uFEFF" + s },
	"UTF-16":          inUTF16(unicode.LittleEndian, unicode.UseBOM),
	"UTF-16 BE":       inUTF16(unicode.BigEndian, unicode.UseBOM),
	"upper case":      strings.ToUpper,
	"blank lines":     func(s string) string { return "\n\n" + strings.ReplaceAll(s, "\n", "\n \n") },
	"no last newline": strings.TrimSpace,
}

var spreadsheets = map[string]func(string) string{
	"semicolons":     replacing(",", ";"),
	"decimal commas": replacing(",", ";", ".exe", ".exe", ".", ","),
	"tabs":           replacing(",", "\t"),
	"padding":        replacing(",", " , "),
	"empty cells":    func(s string) string { return strings.ReplaceAll(s, "\n", ",,\n") + ",,,\n" },
	"title":          func(s string) string { return "sep=,\nMy best run, 2024\n\n" + s },
	"padded quotes": func(s string) string {
		return `"` + strings.TrimSuffix(replacing(",", `" , "`, "\n", "\" \n\"")(s), `"`)
	},
	"quoted commas": func(s string) string {
		return `"` + strings.TrimSuffix(replacing(",", `","`, "\n", "\"\n\"", ".exe", ".exe", ".", ",")(s), `"`)
	},
}

// describe gives the chosen stream's frames and any warnings, or the error.
func describe(text string) string {
	c, err := Read(iotest.OneByteReader(strings.NewReader(text)))
	if err != nil {
		return "error: " + err.Error()
	}
	stream, _ := c.Select("")
	return fmt.Sprintf("%s %.6g sampled=%v unused=%d %s", c.Format, stream.Lengths, c.Sampled, c.Unused, strings.Join(c.Warnings, "; "))
}

func TestEveryFormatAsPeopleSaveIt(t *testing.T) {
	check := func(format, text string, changes map[string]func(string) string) {
		for name, change := range changes {
			if got, want := describe(change(text)), format+" [16.5 33.25 8.125] sampled=false unused=0 "; got != want {
				t.Errorf("%s, %s:\n%s\ngot  %s\nwant %s", format, name, change(text), got, want)
			}
		}
	}
	for _, sample := range samples {
		check(sample.format, sample.text, encodings)
		check(sample.format, sample.text, spreadsheets)
	}
	check("CapFrameX JSON", sampleJSON, encodings)
}

func TestTrapsAndBadInput(t *testing.T) {
	const head = "Application,MsBetweenPresents,X\n"
	for text, want := range map[string]string{
		head + "a,1.5,x\na,NA,x\na,-1,x\na,1.8e15,x\na,Inf,x\na,0x10,x\na\na,2,x\n": `[1.5 2] sampled=false unused=6 rows that could not be used: 6; the first is line 3: "NA" is not a number`,
		head + "a,1.5,x\na,16":                    "[1.5] sampled=false unused=1 rows that could not be used: 1; the first is line 3: the file ends in the middle",
		head + "\"a, \"\"b\"\"\",\"1,234.5\",x\n": "[1234.5]",
		head + "a,1.5,x\n" + head + "a,2,x\n":     "[1.5 2] sampled=false unused=1",
		head + "a,16,5,3,25\n":                    "error: line 2: there are 5 cells under 3 names",
		head + "a,16.5,x\na,\"1,234\",x\n":        `error: line 3: "1,234" may be decimals or thousands`,
		head + "a,NA,x\n":                         "error: none of the 1 rows can be used",
		head:                                      "error: this PresentMon file has no frames",

		"fps,frametime\n62.5,\"16,000\"\nAverage,16000\n":                 "MangoHud [16] sampled=false unused=1",
		head + "a,NA,x,more\na,16.5,x,more\na,17,x,more\na,16,5,x,more\n": "[16.5 17] sampled=false unused=2",
		"1,16\n2,17\n3,16\n": "may be a decimal, or a frame number", "0.016\n0.017\n": "but may be seconds",
		"note,ms\na,16.5\n": "milliseconds [16.5]",
		"// saved\n{\"MsBetweenPresents\": [\n1,\n2,\n3\n]}": "error: this looks like JSON",

		"Frame;Time (ms)\n999;999,5\n1.000;1.016,25\n1.001;1 032,25\n": "[16.75 16]",
		"Frame,Time (ms)\n1,0\n2,10\n3,x\n4,30\n5,40\n":                "[10 10] sampled=false unused=2",

		"fps,cpu_load,elapsed\n50,1,100000\n25,1,200000\n":                          "MangoHud [20 40] sampled=true",
		"fps,frametime,elapsed\n100,10,100000000\n100,10,200000000\n":               "MangoHud [10 10] sampled=true",
		"fps,frametime,elapsed\n0,0,1\n100,10000,10000000\n100,\"10,000\",20000000": "MangoHud [10 10] sampled=false unused=1",

		`{"Runs": [{"CaptureData": {"MsBetweenPresents": null}}, {"CaptureData": {"MsBetweenPresents": [1, "NaN", null]}}, null]}`: "[1] sampled=false unused=2 run 1 has no frames",
		`{"Runs": [{"CaptureData": {"MsBetweenPresents": [1, 2`:                                                                    "error: the JSON is cut short",
		`{"Runs": 7}`: "error: this JSON is not a CapFrameX capture", `{"a": 1}`: "error: this JSON is not a CapFrameX capture",
		`{"Runs": [NaN]}`: "error: the JSON is not valid at byte 11",

		"NA\n16.5\noops\n17 ms\n18\n": "milliseconds [16.5 17 18] sampled=false unused=2",
		"FPS\n60\n59\n":               `error: the column is headed "FPS"`,
		"frametime (µs)\n16000\n":     "error: the column is headed",
		"frameTimeUs\n16000\n":        "error: the column is headed",
		"index,value\n1,16\n2,17\n":   "may be a decimal, or a frame number",
		"1,16.5\n2,17.5\n":            "error: the format is not known",
		"Dear reader,\n1\nis\nit\n":   "error: the format is not known",

		"": "error: the file is empty", "PK\x03\x04": "not an archive", "1\x006\x00\n\x001\x007\x00": "UTF-16 needs its byte order mark",
		"GameloopFormat,MsBetweenPresents\n1,16\n": "error: line 1: this recording lacks the columns TimeInSeconds",
		"GameloopFormat,TimeInSeconds,MsBetweenPresents,MsInTicks,MsInDraw,MsInWait,MsLate,MsDropped,MsGCCPU,RowsLost,Last\n5,1,1,1,1,1,1,1,1,1,1\n": "error: line 2: the recording has format version 5",
	} {
		if got := describe(text); !strings.Contains(got, want) {
			t.Errorf("%q:\ngot  %s\nwant %s", text, got, want)
		}
	}
}

func TestNothingIsGuessed(t *testing.T) {
	const afterburner = "00, 01-01-2026 12:00:00, Hardware monitoring log v1.6\n01, 01-01-2026 12:00:00, Some GPU\n" +
		"02, 01-01-2026 12:00:00, GPU usage,Framerate,Frametime\n03, 01-01-2026 12:00:00, 3,ms,0,50\n80, 01-01-2026 12:00:01, 90,40,16\n"
	_, fromNames, _ := strings.Cut(afterburner, "GPU\n")
	_, fromUnits, _ := strings.Cut(afterburner, "Frametime\n")
	for _, c := range [][2]string{
		{afterburner, "MSI Afterburner"}, {fromNames[1:], "MSI Afterburner"}, {fromUnits, "the format is not known"},
		{"Load,Ping\n%,ms\n90,40\n", "the format is not known"},

		{"Timestamp,Frametime (ms)\n2026-01-01 23:59:59,17\n2026-01-02 00:00:00,48\n2026-01-02 00:00:01,19\n", "sampled=true"},
		{"Date,Time,Frametime [ms]\n1/1/26,12:00:00,17\n1/1/26,12:00:00,48\n1/1/26,12:00:01,19\n", "sampled=false"},
		{"Elapsed,Frametime (ms)\n0,17\n1,48\n2,19\n", "sampled=true"},
		{"Framerate,Frametime (ms)\n60,17\n60,48\n60,29\n", "sampled=true"},
		{"Time,FPS,Frametime (ms)\n12:00,60,17\n12:00,60,48\n12:00,60,29\n", "sampled=true"},
		{"Timestamp,FPS,Frametime\n12:00:00,60,17\n12:00:01,60,17\n12:00:02,60,17\n", "sampled=true"},
		{"Time Elapsed (s),Frametime (ms)\n0,17\n1,48\n2,19\n", "sampled=true"},
		{"time_sec,Application,FrameTime\n0,game,17\n1,game,48\n2,game,19\n", "sampled=true"},
		{"time_sec,Application,FrameTime\n0,a,1000\n0,b,1000\n1,a,1000\n1,b,1000\n", "sampled=false"},
		{"TimeInSeconds,Application,MsBetweenPresents\n0,game,17\n1,game,48\n", "sampled=false"},
		{"fps,frametime,elapsed\n100,10,100000000\n100,10,\n100,10,300000000\n", "sampled=true"},
		{"fps,frametime,elapsed\n100,10,00:00:01\n100,10,00:00:02\n100,10,00:00:03\n", "sampled=true"},
		{"Date,Frametime (ms)\n2026-01-01 12:00:00,17\n2026-01-01 12:00:05,17\n", "sampled=true"},
		{"Date,Frametime (ms)\n2026-01-01,17\n2026-01-02,48\n", "sampled=false"},
		{"Date,Frametime (ms)\n20260101,17\n20260101,48\n", "sampled=false"},
		{"Time,Frametime (ms)\n59:58.0,17\n00:03.0,5000\n", "sampled=false"},
		{"Time,Frametime (ms)\n12:00,17\n12:02,100000\n", "sampled=false"},
		{"Time,Frametime (ms)\n00:00.0,17\n00:05.0,17\n", "sampled=true"},
		{"Elapsed,Frametime (ms)\n0,17\n48,48\nend,500\n", "sampled=false"},

		{"FPS (1000 ms interval)\n60\n59\n", `headed "`}, {"Frames/sec avg\n60\n59\n", `headed "`},
		{"usec\n16000\n", `headed "`}, {"frametime_us (render)\n16000\n", `headed "`},
		{"2024\nFPS\n60\n59\n", `headed "`},
		{"16\nfell to 30 fps\n33\n17\nFPS\n", "[16 33 17] sampled=false unused=2"},
		{"fps\n#DIV/0!\n60\n59\n", `headed "`}, {"Frame rate (mean)\nno data\n60\n59\n", `headed "`},
		{"frame time (ms)\n#DIV/0!\n16\n17\n", "[16 17] sampled=false unused=1"},
		{"Capped at 60 fps\nms\nno data\n16\n17\n", "[16 17] sampled=false unused=1"},
		{"My run\n#N/A\n16\n17\n", "[16 17] sampled=false unused=1"},

		{recordingHead + "2,1,16,1,1,1,0,0,0,0,paused,0\n2,1,16,1,1,1,0,0,0,0,background,1\n", "in every frame"},
		{recordingHead + "2,1,16,1,1,1,0,0,0,0,asleep,1\n", "its State is"},
	} {
		for _, changes := range []map[string]func(string) string{encodings, spreadsheets} {
			for name, change := range changes {
				if got := describe(change(c[0])); !strings.Contains(got, c[1]) {
					t.Errorf("%s, %q:\ngot  %s\nwant %s", name, c[0], got, c[1])
				}
			}
		}
	}
}

func TestANameInAnotherEncodingIsNotGuessed(t *testing.T) {
	c, err := Read(strings.NewReader("Application,MsBetweenPresents\n\xc8\xe3\xf0\xe0.exe,16.5\n\xcc\xe8\xf0\xfb.exe,20\n"))
	if err != nil || len(c.Streams) != 2 || c.Streams[0].Process != "\ufffd\ufffd\ufffd\ufffd.exe" || c.Streams[0].Lengths[0] != 16.5 {
		t.Errorf("got %+v, %v", c, err)
	}
}

// endless repeats a text, numbered, and counts what was read of it.
type endless struct {
	format string
	count  int
	rest   []byte
}

func (e *endless) Read(p []byte) (int, error) {
	if len(e.rest) == 0 {
		e.count++
		e.rest = fmt.Appendf(nil, e.format, e.count)
	}
	n := copy(p, e.rest)
	e.rest = e.rest[n:]
	return n, nil
}

func TestInputPastALimitIsRefusedEarly(t *testing.T) {
	for _, c := range []struct{ head, repeated, want string }{
		{"", "%d", "line 1 is longer than the limit of 64 KiB"},
		{"", "prose %d\n", "the format is not known"},
		{"Application,MsBetweenPresents\n", "game%d,16\n", "more than 1000 streams"},
	} {
		source := &endless{format: c.repeated}
		_, err := Read(io.MultiReader(strings.NewReader(c.head), source))
		if err == nil || !strings.Contains(err.Error(), c.want) || source.count > 20_000 {
			t.Errorf("%q: %v after %d repeats", c.repeated, err, source.count)
		}
	}
	if _, err := io.ReadAll(text.Limit(&endless{format: "%d"}, 1<<20)); err == nil || !strings.Contains(err.Error(), "1 MiB") {
		t.Errorf("past the size limit: %v", err)
	}
}

func TestSelectByProcess(t *testing.T) {
	c, err := Read(strings.NewReader(samples[0].text))
	if err != nil {
		t.Fatal(err)
	}
	for process, want := range map[string]string{"": "game.exe:2:0xA", "DWM": "dwm.exe:1:0x1", "1": "dwm.exe:1:0x1", "game.exe:2:0xa": "game.exe:2:0xA"} {
		if got, err := c.Select(process); err != nil || got.Name() != want {
			t.Errorf("%q: got %v, %v", process, got, err)
		}
	}
	if _, err := c.Select("doom"); err == nil || !strings.Contains(err.Error(), "dwm.exe, game.exe") {
		t.Errorf("an unknown process gave %v", err)
	}
}

func FuzzRead(f *testing.F) {
	for _, sample := range samples {
		f.Add(sample.text)
	}
	f.Add(sampleJSON)
	f.Fuzz(func(t *testing.T, text string) {
		c, err := Read(strings.NewReader(text))
		if err != nil {
			return
		}
		for _, stream := range c.Streams {
			for _, length := range stream.Lengths {
				if math.IsNaN(length) || length < 0 || length > table.LongestFrame || stream.Ends != nil && len(stream.Ends) != len(stream.Lengths) {
					t.Fatalf("a frame of %v ms in %+v", length, stream)
				}
			}
		}
	})
}
