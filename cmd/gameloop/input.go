package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gameloop-go/gameloop/cmd/gameloop/internal/capture"
	"github.com/gameloop-go/gameloop/cmd/gameloop/internal/plain"
	"github.com/gameloop-go/gameloop/cmd/gameloop/internal/progress"
	"github.com/gameloop-go/gameloop/internal/text"
)

const (
	standardInput = "-"

	// quickBytes are read before a progress bar would be of any use.
	quickBytes = 16 << 20
)

func readCapture(ctx context.Context, path string, c console) (*capture.Capture, error) {
	source, size := c.in, int64(0)
	if path != standardInput {
		file, err := os.Open(path)
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			return nil, pathErr.Err // The caller names the file.
		} else if err != nil {
			return nil, err
		}
		defer file.Close() //nolint:errcheck // It was only read.
		switch info, err := file.Stat(); {
		case err != nil:
			return nil, err
		case info.IsDir():
			return nil, errors.New("this is a folder, not a file")
		case info.Size() > text.MostBytes:
			return nil, fmt.Errorf("the file is larger than the limit of %d GiB", text.MostBytes>>30)
		default:
			source, size = file, info.Size()
		}
	}
	reader := &watchedReader{ctx: ctx, source: source, bar: progress.New(c.err, size), label: plain.Text(filepath.Base(path))}
	defer reader.bar.Clear()

	// A read from a silent pipe cannot be interrupted, so Ctrl-C leaves it behind.
	var captured *capture.Capture
	done := make(chan error, 1)
	go func() {
		var err error
		captured, err = capture.Read(reader)
		done <- err
	}()
	select {
	case err := <-done:
		return captured, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// A watchedReader shows progress, and stops when ctx ends.
type watchedReader struct {
	ctx    context.Context //nolint:containedctx // Read takes none.
	source io.Reader
	bar    *progress.Bar
	label  string
	done   int64
}

func (w *watchedReader) Read(p []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := w.source.Read(p)
	if w.done += int64(n); w.done > quickBytes {
		w.bar.Set(w.done, w.label)
	}
	return n, err
}
