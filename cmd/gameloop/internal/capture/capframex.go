package capture

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/gameloop-go/gameloop/internal/table"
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

// frameTimes is made at its full size, as growing it would leave several times that as garbage.
type frameTimes []looseNumber

func (f *frameTimes) UnmarshalJSON(data []byte) error {
	count := bytes.Count(data, []byte(",")) + 1
	if count > table.MostFrames {
		return fmt.Errorf("there are more than %d frames, which is the limit", table.MostFrames)
	}
	*f = make(frameTimes, 0, count)
	return json.Unmarshal(data, (*[]looseNumber)(f))
}

// readWhole reads into one buffer that is never grown. The part of it that a file
// leaves untouched takes no memory.
func readWhole(r io.Reader) ([]byte, error) {
	const small = 8 << 20
	start, err := io.ReadAll(io.LimitReader(r, small))
	if err != nil || len(start) < small {
		return start, err
	}
	whole := bytes.NewBuffer(append(make([]byte, 0, mostJSONBytes+bytes.MinRead), start...))
	_, err = whole.ReadFrom(r)
	return whole.Bytes(), err
}

// readCapFrameXJSON joins the runs of a session, as CapFrameX does.
func (c *Capture) readCapFrameXJSON(r io.Reader) error {
	var session struct {
		Info struct{ ProcessName string }
		Runs []struct {
			CaptureData struct{ MsBetweenPresents frameTimes }
		}
	}
	data, err := readWhole(r)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, &session); err != nil {
		return describeJSONError(err, len(data))
	}
	// The frames take the place of the text, and the report that of the session.
	runtime.GC()
	defer runtime.GC()
	if session.Runs == nil {
		return errors.New("this JSON is not a CapFrameX capture: it has no Runs")
	}

	c.Format = "CapFrameX JSON"
	stream, number := c.newStream(), 0
	stream.Process = text.Name(session.Info.ProcessName)
	for i, run := range session.Runs {
		if len(run.CaptureData.MsBetweenPresents) == 0 && len(c.Warnings) == 0 {
			c.warn("run %d has no frames", i+1)
		}
		stream.Lengths = slices.Grow(stream.Lengths, len(run.CaptureData.MsBetweenPresents))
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

func describeJSONError(err error, size int) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		if syntax.Offset == int64(size) {
			return errors.New("the JSON is cut short, or not valid at its very end")
		}
		return fmt.Errorf("the JSON is not valid at byte %d: %w", syntax.Offset, err)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("this JSON is not a CapFrameX capture: %s is of type %s", mismatch.Field, mismatch.Value)
	}
	return err
}
