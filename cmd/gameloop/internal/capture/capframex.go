package capture

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/gameloop-go/gameloop/internal/text"
)

// looseNumber is NaN for null, "NaN" and anything else that is no number.
type looseNumber float64

func (n *looseNumber) UnmarshalJSON(data []byte) error {
	value, err := strconv.ParseFloat(strings.Trim(string(data), `"`), 64)
	if err != nil {
		value = math.NaN()
	}
	*n = looseNumber(value)
	return nil
}

// A session reads CapFrameX's JSON value by value, as a whole one takes several times
// the file's size in memory.
type session struct {
	*json.Decoder
	capture      *Capture
	stream       *Stream
	runs, values int
	hasRuns      bool
}

// readCapFrameXJSON joins the runs of a session, as CapFrameX does.
func (c *Capture) readCapFrameXJSON(r io.Reader) error {
	c.Format = "CapFrameX JSON"
	s := &session{Decoder: json.NewDecoder(r), capture: c, stream: c.newStream()}
	s.UseNumber() // Numbers that are skipped need no conversion.
	if err := s.object("the file", s.top); err != nil {
		return describeJSONError(err, s.InputOffset())
	}
	if !s.hasRuns {
		return errors.New("this JSON is not a CapFrameX capture: it has no Runs")
	}
	if s.More() {
		return errors.New("there is more after the end of the JSON; give one capture in each file")
	}
	return nil
}

func (s *session) top(key string) error {
	switch key {
	case "info":
		var info struct{ ProcessName string }
		err := s.Decode(&info)
		s.stream.Process = text.Name(info.ProcessName)
		return err
	case "runs":
		s.hasRuns = true
		return s.each('[', "Runs", s.run)
	}
	return s.skip(0)
}

func (s *session) run() error {
	before := s.values
	err := s.member("a run", "capturedata", func() error {
		return s.member("CaptureData", "msbetweenpresents", func() error { return s.each('[', "MsBetweenPresents", s.frame) })
	})
	if s.runs++; s.values == before && len(s.capture.Warnings) == 0 {
		s.capture.warn("run %d has no frames", s.runs)
	}
	return err
}

func (s *session) frame() error {
	var length looseNumber
	if err := s.Decode(&length); err != nil {
		return err
	}
	s.values++
	if reason := s.capture.add(s.stream, float64(length)); reason != nil {
		return s.capture.Refuse("value", s.values, reason)
	}
	return nil
}

// member reads one key of an object, and skips the rest.
func (s *session) member(name, wanted string, read func() error) error {
	return s.object(name, func(key string) error {
		if key == wanted {
			return read()
		}
		return s.skip(0)
	})
}

// object calls read with each key, in lower case.
func (s *session) object(name string, read func(key string) error) error {
	return s.each('{', name, func() error {
		token, err := s.Token()
		if err != nil {
			return err
		}
		key, _ := token.(string) // The decoder allows nothing else here.
		return read(strings.ToLower(key))
	})
}

// each calls read for each element of an array or an object. Null has none.
func (s *session) each(open json.Delim, name string, read func() error) error {
	token, err := s.Token()
	if err != nil || token == nil {
		return err
	}
	if token != open {
		return fmt.Errorf("this JSON is not a CapFrameX capture: %s does not begin with %v", name, open)
	}
	return s.rest(read)
}

func (s *session) rest(read func() error) error {
	for s.More() {
		if err := read(); err != nil {
			return err
		}
	}
	_, err := s.Token()
	return err
}

// skip passes over a value, token by token.
func (s *session) skip(depth int) error {
	const deepest = 100
	token, err := s.Token()
	if _, opens := token.(json.Delim); err != nil || !opens {
		return err
	}
	if depth == deepest {
		return fmt.Errorf("the JSON is nested deeper than the limit of %d", deepest)
	}
	return s.rest(func() error { return s.skip(depth + 1) })
}

func describeJSONError(err error, offset int64) error {
	if _, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("the JSON is not valid at byte %d: %w", offset+1, err)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("this JSON is not a CapFrameX capture: %s is of type %s", mismatch.Field, mismatch.Value)
	}
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		return errors.New("the JSON is cut short")
	}
	return err
}
