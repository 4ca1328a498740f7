package gameloop

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
)

const longestRateText = 64

var (
	errRateSyntax = errors.New("write it like 60, 59.94, 60000/1001, 20ms or unlimited")
	errRateComma  = errors.New("the comma is ambiguous: write thousands without it, or decimals with a point")
)

// ParseRate reads a rate as people write it: "60", "59.94", "59,94", "144 Hz",
// "30fps", "20 TPS", "60000/1001", a period such as "20ms", "unlimited" or
// "default". It refuses "1,000" as ambiguous, and rates that no loop accepts.
func ParseRate(s string) (Rate, error) {
	r, err := parseRate(strings.ToLower(strings.TrimSpace(s)))
	if err == nil && checkFrameRate(r) != nil {
		err = errRateRange
	}
	if err != nil {
		return Rate{}, fmt.Errorf("gameloop: rate %.64q: %w", s, err)
	}
	return r, nil
}

func parseRate(s string) (Rate, error) {
	switch {
	case s == "unlimited":
		return unlimited, nil
	case s == "default":
		return Rate{}, nil
	case len(s) > longestRateText:
		return Rate{}, errRateSyntax
	}
	unitAt := strings.LastIndexAny(s, "0123456789") + 1
	unit := strings.TrimSpace(s[unitAt:])
	number, err := withDecimalPoint(s[:unitAt])
	if err != nil {
		return Rate{}, err
	}
	switch unit {
	case "", "hz", "fps", "tps":
		return parseFrequency(number)
	}
	period, err := time.ParseDuration(number + unit)
	if err != nil {
		return Rate{}, errRateSyntax
	}
	return Every(period), nil
}

func withDecimalPoint(number string) (string, error) {
	before, after, found := strings.Cut(number, ",")
	if !found {
		return number, nil
	}
	if len(after) == 3 && len(before) <= 3 && strings.Trim(before, "0") != "" {
		return "", errRateComma
	}
	return before + "." + after, nil
}

func parseFrequency(number string) (Rate, error) {
	if above, below, found := strings.Cut(number, "/"); found {
		count, err1 := strconv.ParseInt(strings.TrimSpace(above), 10, 64)
		seconds, err2 := strconv.ParseInt(strings.TrimSpace(below), 10, 64)
		if err1 != nil || err2 != nil {
			return Rate{}, errRateSyntax
		}
		return Ratio(count, seconds), nil
	}
	perSecond, err := strconv.ParseFloat(number, 64)
	if err != nil || strings.ContainsAny(number, "x_") {
		return Rate{}, errRateSyntax
	}
	return Hz(perSecond), nil
}

// String returns the rate in a form that [ParseRate] reads back exactly, such
// as "60 Hz", "59.94 Hz", "30ms" or "60000/1001 Hz".
func (r Rate) String() string {
	switch r {
	case Rate{}:
		return "default"
	case unlimited:
		return "unlimited"
	case notARate:
		return "an invalid rate"
	}
	switch {
	case billion%r.seconds == 0:
		return strconv.FormatFloat(r.Hz(), 'f', -1, 64) + " Hz"
	case Every(r.Period()) == r:
		return r.Period().String()
	}
	return fmt.Sprintf("%d/%d Hz", r.count, r.seconds)
}

// MarshalText implements [encoding.TextMarshaler]. It refuses a rate that
// could not be read back.
func (r Rate) MarshalText() ([]byte, error) {
	if r != unlimited {
		if err := r.check("a rate"); err != nil {
			return nil, err
		}
	}
	return []byte(r.String()), nil
}

// UnmarshalText implements [encoding.TextUnmarshaler] with [ParseRate].
func (r *Rate) UnmarshalText(text []byte) error { return r.Set(string(text)) }

// GobEncode implements [encoding/gob.GobEncoder] with the rate's text.
func (r Rate) GobEncode() ([]byte, error) { return r.MarshalText() }

// GobDecode implements [encoding/gob.GobDecoder].
func (r *Rate) GobDecode(text []byte) error { return r.UnmarshalText(text) }

// UnmarshalJSON accepts a number as well as a string.
func (r *Rate) UnmarshalJSON(data []byte) error {
	text := string(data)
	if text == "null" {
		return nil
	}
	_ = json.Unmarshal(data, &text) // It leaves a number as it is.
	return r.Set(text)
}

// Set implements [flag.Value] with [ParseRate]. An error leaves r unchanged.
func (r *Rate) Set(s string) error {
	parsed, err := ParseRate(s)
	if err == nil {
		*r = parsed
	}
	return err
}
