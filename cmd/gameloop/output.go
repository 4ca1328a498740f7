package main

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// checkOutput refuses, before any long work, a file that plainly cannot be written, or
// whose content would be lost. isOurs knows the start of an earlier output of this kind.
func checkOutput(flag, path string, isOurs func(start []byte) bool) error {
	if path == "" {
		return nil
	}
	if path == "-" {
		return fmt.Errorf("%s needs a file, as standard output has the summary", flag)
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return fmt.Errorf("%s: %s is a folder", flag, path)
	}
	if info, err := os.Stat(filepath.Dir(path)); err != nil || !info.IsDir() {
		return fmt.Errorf("%s: there is no folder %s", flag, filepath.Dir(path))
	}
	switch start, err := readStart(path); {
	case err != nil:
		return fmt.Errorf("%s: %w", flag, err)
	case len(start) > 0 && !isOurs(start):
		return fmt.Errorf("%s: %s is not an earlier output of %s, and will not be overwritten", flag, path, flag)
	}
	return nil
}

// readStart returns nothing for a file that is not there, or a device or a pipe.
func readStart(path string) ([]byte, error) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // It was only read.
	return io.ReadAll(io.LimitReader(file, 1024))
}

// writeOutput replaces the file at path once all of the new one is written, unless ctx
// ends first. It does nothing if path is empty.
func writeOutput(ctx context.Context, path string, write func(io.Writer) error) error {
	if path == "" {
		return nil
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	old, err := os.Stat(path)
	if err == nil && !old.Mode().IsRegular() {
		return writeFile(ctx, path, write) // A device or a pipe cannot be replaced.
	}
	draft := filepath.Join(filepath.Dir(path), ".gameloop-"+rand.Text())
	defer os.Remove(draft) //nolint:errcheck // It is gone unless something else has failed.
	if err := writeFile(ctx, draft, write); err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	if old != nil {
		_ = os.Chmod(draft, old.Mode()) // Not every file system has modes.
	}
	return os.Rename(draft, path)
}

func writeFile(ctx context.Context, path string, write func(io.Writer) error) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() { _ = file.Close() })() // That fails the next write.
	buffered := bufio.NewWriter(file)
	if err = write(buffered); err == nil {
		err = buffered.Flush()
	}
	return cmp.Or(ctx.Err(), err, file.Close())
}
