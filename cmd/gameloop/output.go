package main

import (
	"bufio"
	"errors"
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

// writeOutput does nothing if path is empty.
func writeOutput(path string, write func(io.Writer) error) error {
	if path == "" {
		return nil
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriter(file)
	if err = write(buffered); err == nil {
		err = buffered.Flush()
	}
	return errors.Join(err, file.Close())
}
