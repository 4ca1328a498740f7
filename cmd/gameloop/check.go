package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/gameloop-go/gameloop/cmd/gameloop/internal/check"
	"github.com/gameloop-go/gameloop/cmd/gameloop/internal/plain"
	"github.com/gameloop-go/gameloop/cmd/gameloop/internal/progress"
)

var errFindings = errors.New("a tick can come out differently")

type checkCommand struct {
	Packages []string `arg:"" optional:"" default:"./..." help:"The game's packages, as for go build. The default is ./..."`
	Tick     []string `placeholder:"NAME" help:"Also start from this function, such as Game.Update, for a game that is only wrapped."`
	NoFloats bool     `help:"Leave out floating point, for a game that plays on one architecture."`
	Fix      bool     `help:"Apply the mechanical cures to the game's own files, and report what is left."`
	JSON     bool     `help:"Print JSON: an array with an object for each finding."`
}

func (f *checkCommand) Run(ctx context.Context, c console) error {
	findings, err := f.find(ctx, c)
	if err == nil && f.Fix {
		findings, err = f.fix(ctx, c, findings)
	}
	if err != nil {
		return err
	}
	if err := f.print(c, findings); err != nil || len(findings) == 0 {
		return err
	}
	return fmt.Errorf("%w; findings: %d", errFindings, len(findings))
}

func (f *checkCommand) find(ctx context.Context, c console) ([]check.Finding, error) {
	var mu sync.Mutex
	var files int64
	bar := progress.New(c.err, 0)
	defer bar.Clear()
	return check.Run(ctx, "", f.Packages, check.Options{Ticks: f.Tick, NoFloats: f.NoFloats}, func() {
		mu.Lock()
		defer mu.Unlock()
		files++
		bar.Set(files, fmt.Sprint("files read: ", files))
	})
}

// fix returns the findings that are left, at their new positions.
func (f *checkCommand) fix(ctx context.Context, c console, findings []check.Finding) ([]check.Finding, error) {
	count, err := check.Fix(findings)
	if err != nil || count == 0 {
		return findings, err
	}
	_, _ = fmt.Fprintln(c.err, "gameloop: findings fixed:", count)
	return f.find(ctx, c)
}

func (f *checkCommand) print(c console, findings []check.Finding) error {
	if f.JSON {
		return writeJSON(c.out, append([]check.Finding{}, findings...))
	}
	here, _ := os.Getwd() // Without it, paths stay whole.
	for _, finding := range findings {
		if short, err := filepath.Rel(here, finding.File); err == nil && filepath.IsLocal(short) {
			finding.File = short
		}
		for i, line := range strings.Split(finding.String(), "\n\t") {
			if _, err := fmt.Fprintln(c.out, strings.Repeat("\t", min(i, 1))+plain.Text(line)); err != nil {
				return err
			}
		}
	}
	return nil
}

// isVet reports whether go vet is running the command as its -vettool.
func isVet(args []string) bool {
	return len(args) > 0 && (slices.Contains([]string{"-V=full", "-flags"}, args[0]) || filepath.Base(args[len(args)-1]) == "vet.cfg")
}
