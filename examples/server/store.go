package main

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// A store keeps games in a folder, or nowhere if that is empty.
type store struct {
	folder string
	turns  chan struct{} // bounds the files that are open
}

func (s store) path(name string) string { return filepath.Join(s.folder, name+".json") }

func (s store) load(name string, g *game) error {
	if s.folder == "" {
		return nil
	}
	s.turns <- struct{}{}
	defer func() { <-s.turns }()
	data, err := os.ReadFile(s.path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return json.Unmarshal(data, g)
}

// save replaces the file in one step, so that no crash leaves half of one.
func (s store) save(name string, g *game) error {
	if s.folder == "" {
		return nil
	}
	s.turns <- struct{}{}
	defer func() { <-s.turns }()
	file, err := os.CreateTemp(s.folder, ".saving-*")
	if err != nil {
		return err
	}
	if err = errors.Join(json.NewEncoder(file).Encode(g), file.Sync(), file.Close()); err == nil {
		err = os.Rename(file.Name(), s.path(name))
	}
	if err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return nil
}
