package replay

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/internal/arithmetic"
)

const (
	magic   = "gameloop replay "
	version = 3

	mostHeaderBytes = 1 << 20
)

// A Header is what a replay says of itself.
type Header struct {
	_ struct{}

	// Rate is the tick rate. The default is 60.
	Rate gameloop.Rate `json:"rate"`

	// FirstTick is the index of the first tick recorded.
	FirstTick int64 `json:"firstTick"`

	// Game is the game's own metadata, such as its seed, its build or the state that
	// it began in. It must be UTF-8, and the whole header at most 1 MiB.
	Game map[string]string `json:"game"`

	// Arch is the GOARCH that the replay was recorded on. A Recorder sets it.
	Arch string `json:"arch"`

	// Arithmetic is a fingerprint of how that build did floating-point arithmetic, or 0 if the file has none.
	// A Recorder sets it.
	Arithmetic uint32 `json:"arithmetic,omitempty"`
}

// calculatesDifferently goes by the architecture for a file that has no fingerprint.
func (h *Header) calculatesDifferently() bool {
	if h.Arithmetic == 0 {
		return h.Arch != runtime.GOARCH
	}
	return h.Arithmetic != arithmetic.Fingerprint()
}

func (h *Header) check() error {
	if h.Rate.Tick(0).Delta == 0 {
		return fmt.Errorf("a Rate of %v is not one that a loop can tick at", h.Rate)
	}
	if tick := h.Rate.Tick(h.FirstTick); tick.Time == 0 || tick.Time == h.Rate.Tick(1<<63-1).Time {
		return fmt.Errorf("there is no FirstTick %d at a rate of %v", h.FirstTick, h.Rate)
	}
	for key, value := range h.Game {
		if !utf8.ValidString(key) || !utf8.ValidString(value) {
			return fmt.Errorf("the metadata %.64q is not UTF-8", key)
		}
	}
	return nil
}

// A fileHeader is the second line of a file.
type fileHeader struct {
	Header
	Layout []string `json:"layout"` // of the input's type
	Type   string   `json:"type"`   // its name, for errors

	version int
}

// encode returns the two lines of text that a file begins with.
func (h *fileHeader) encode() ([]byte, error) {
	if err := h.check(); err != nil {
		return nil, err
	}
	text, err := json.Marshal(h)
	if err != nil {
		return nil, err
	}
	lines := fmt.Appendf(nil, "%s%d\n%s\n", magic, version, text)
	if len(lines) > mostHeaderBytes {
		return nil, errLongHeader
	}
	return lines, nil
}

var (
	errLongHeader = errors.New("the header is longer than the limit of 1 MiB")
	errCutHeader  = errors.New("the file was cut short before its first tick")
)

// readHeader also returns the lines that it read. The buffer of r holds mostHeaderBytes.
func readHeader(r *bufio.Reader) (h fileHeader, lines []byte, err error) {
	if start, err := r.Peek(len(magic)); err != nil && !errors.Is(err, io.EOF) {
		return h, nil, err
	} else if string(start) != magic {
		return h, nil, errors.New("this is not a gameloop replay")
	}
	first, err := readLine(r)
	if err != nil {
		return h, nil, err
	}
	found := first[len(magic) : len(first)-1]
	if h.version, _ = strconv.Atoi(string(found)); h.version < 1 || h.version > version {
		if bytes.HasSuffix(found, []byte("\r")) {
			return h, nil, errors.New("the file is damaged: its line endings have been converted, as if it were text")
		}
		return h, nil, fmt.Errorf("the file has format version %.16q, and this release reads versions up to %d", found, version)
	}
	second, err := readLine(r)
	if err != nil {
		return h, nil, err
	}
	if err := json.Unmarshal(second, &h); err != nil {
		return h, nil, fmt.Errorf("the header is damaged: %w", err)
	}
	return h, append(first, second...), h.check()
}

func readLine(r *bufio.Reader) ([]byte, error) {
	line, err := r.ReadSlice('\n')
	switch {
	case errors.Is(err, io.EOF):
		return nil, errCutHeader
	case errors.Is(err, bufio.ErrBufferFull):
		return nil, errLongHeader
	}
	return bytes.Clone(line), err
}

// checkWords refuses the digits of package big, as earlier releases wrote them, from a system with words of another size.
func checkWords(hasWords bool, arch string) error {
	narrow := slices.Contains([]string{"386", "arm", "mips", "mipsle"}, arch)
	if hasWords && narrow != (strconv.IntSize == 32) {
		return fmt.Errorf("it has a number of package big as %.32q holds it, which this system would misread", arch)
	}
	return nil
}
