package gameloop_test

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	. "github.com/gameloop-go/gameloop"
)

func TestEqualRatesCompareEqual(t *testing.T) {
	equal(t, "decimal", Hz(59.94), Ratio(5994, 100))
	equal(t, "period", Every(20*ms), Hz(50))
	equal(t, "fraction", Ratio(120, 2), Hz(60))
	equal(t, "nine places", Hz(60.0000000004), Hz(60))
	equal(t, "Period", Hz(60).Period(), time.Second/60)
	equal(t, "Unlimited.Hz", Unlimited.Hz(), math.Inf(1))
	equal(t, "Unlimited.Period", Unlimited.Period(), 0)
}

func TestParseRate(t *testing.T) {
	for text, want := range map[string]Rate{
		"60": Hz(60), "59.94": Hz(59.94), "59,94": Hz(59.94), "144 Hz": Hz(144), "30fps": Hz(30), " 60 FPS ": Hz(60),
		"60000/1001": Ratio(60000, 1001), "60000 / 1001 hz": Ratio(60000, 1001), "20ms": Hz(50), "12,5 ms": Hz(80),
		"1h": Every(time.Hour), "1m30s": Ratio(1, 90), "0,125": Hz(0.125), "1e3": Hz(1000), "20 tps": Hz(20),
		"60\u00a0Hz": Hz(60), "500µs": Hz(2000), "Unlimited": Unlimited, "default": {},
	} {
		got, err := ParseRate(text)
		must(t, err)
		equal(t, text, got, want)
	}
	for text, cause := range map[string]string{
		"1,000": "ambiguous", "23,976 fps": "ambiguous", "1,000ms": "ambiguous", "0": "between", "-60": "between",
		"2h": "between", "1/0": "between", "0ms": "between", "2000000": "between", "": "write it", "fast": "write it",
		"NaN": "write it", "inf": "write it", "0x1p4": "write it", "1,000,000": "write it", "60 60": "write it",
		strings.Repeat("1", 1000): "write it",
	} {
		if _, err := ParseRate(text); err == nil || !strings.Contains(err.Error(), cause) || len(err.Error()) > 200 {
			t.Errorf("ParseRate(%q): got %v, want a short error with %q", text, err, cause)
		}
	}
}

func TestRatePrintsWell(t *testing.T) {
	for rate, want := range map[Rate]string{
		Hz(60): "60 Hz", Hz(59.94): "59.94 Hz", Every(30 * ms): "30ms", Ratio(60000, 1001): "60000/1001 Hz",
		Unlimited: "unlimited", {}: "default",
	} {
		equal(t, "String", rate.String(), want)
	}
}

func TestRateTextRoundTrips(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		rate := rapid.OneOf(anyRate, rapid.Custom(func(rt *rapid.T) Rate {
			return Ratio(rapid.Int64Min(1).Draw(rt, "count"), rapid.Int64Min(1).Draw(rt, "seconds"))
		})).Draw(rt, "rate")
		text, err := rate.MarshalText()
		if inRange := rate == (Rate{}) || rate.Hz() > 1.0/3599 && rate.Hz() < 999_999; err != nil && !inRange {
			return
		}
		var back Rate
		if err := back.UnmarshalText(text); err != nil || back != rate {
			rt.Fatalf("%s came back as %v, %v", text, back, err)
		}
	})
}

func TestRateAsFlagAndJSON(t *testing.T) {
	var rate Rate
	flags := flag.NewFlagSet("game", flag.ContinueOnError)
	flags.Var(&rate, "rate", "")
	must(t, flags.Parse([]string{"-rate", "20ms"}))
	equal(t, "flag", rate, Hz(50))

	var rates [4]Rate
	must(t, json.Unmarshal([]byte(`[59.94, "60000\/1001", "unlimited", null]`), &rates))
	text, err := json.Marshal(rates)
	must(t, err)
	equal(t, "JSON", string(text), `["59.94 Hz","60000/1001 Hz","unlimited","default"]`)
	_, err = json.Marshal(Hz(-1))
	equal(t, "a bad rate is refused", err != nil, true)
}

func TestBackgroundText(t *testing.T) {
	want := [...]Background{BackgroundRun, BackgroundPause, BackgroundThrottle, BackgroundTick}
	text, err := json.Marshal(want)
	must(t, err)
	equal(t, "JSON", string(text), `["run","pause","throttle","tick"]`)
	var got [len(want)]Background
	must(t, json.Unmarshal(text, &got))
	equal(t, "policies", got, want)

	_, err = Background(5).MarshalText()
	equal(t, "an unknown policy", fmt.Sprint(err), "gameloop: there is no Background(5)")
	equal(t, "an unknown name", fmt.Sprint(got[0].UnmarshalText([]byte("nap"))), `gameloop: background "nap": write default, pause, throttle, tick or run`)
}

func TestPrecisionText(t *testing.T) {
	for _, want := range []Precision{Balanced, LowPower, Precise, Exclusive} {
		text, err := want.MarshalText()
		must(t, err)
		got := Precision(-1)
		must(t, got.UnmarshalText(text))
		equal(t, "precision", got, want)
	}
	equal(t, "an unknown name is refused", new(Precision).UnmarshalText([]byte("max")) != nil, true)
}

func TestRateSurvivesGob(t *testing.T) {
	type save struct {
		Rate  Rate
		Timer Timer
	}
	for _, rate := range []Rate{{}, Unlimited, Hz(59.94), Ratio(4194304, 70224), Every(time.Hour)} {
		var file bytes.Buffer
		var loaded save
		saved := save{rate, Repeat(time.Second)}
		must(t, gob.NewEncoder(&file).Encode(saved))
		must(t, gob.NewDecoder(&file).Decode(&loaded))
		equal(t, "the save", loaded, saved)
	}
}
