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

// readCapFrameXJSON joins the runs of a session, as CapFrameX does.
func (c *Capture) readCapFrameXJSON(r io.Reader) error {
	var session struct {
		Info struct{ ProcessName string }
		Runs []struct {
			CaptureData struct{ MsBetweenPresents []looseNumber }
		}
	}
	decoder := json.NewDecoder(r)
	if err := decoder.Decode(&session); err != nil {
		return describeJSONError(err)
	}
	if session.Runs == nil {
		return errors.New("this JSON is not a CapFrameX capture: it has no Runs")
	}
	if decoder.More() {
		return errors.New("there is more after the end of the JSON; give one capture in each file")
	}

	c.Format = "CapFrameX JSON"
	stream, number := c.newStream(), 0
	stream.Process = text.Name([]byte(session.Info.ProcessName))
	for i, run := range session.Runs {
		if len(run.CaptureData.MsBetweenPresents) == 0 && len(c.Warnings) == 0 {
			c.warn("run %d has no frames", i+1)
		}
		for _, length := range run.CaptureData.MsBetweenPresents {
			number++
			if reason := c.add(stream, float64(length)); reason != nil {
				if err := c.Refuse("value", number, reason); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func describeJSONError(err error) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("the JSON is not valid at byte %d: %w", syntax.Offset, err)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("this JSON is not a CapFrameX capture: %s is of type %s", mismatch.Field, mismatch.Value)
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the JSON is cut short")
	}
	return err
}
