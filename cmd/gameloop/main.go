// Gameloop shows, measures and diagnoses game loops.
//
//	gameloop demo              four ways to move a ball, side by side
//	gameloop compare           race the classic loops against this one
//	gameloop report FILE...    find the stutter in a recording or capture
//	gameloop check PACKAGES    find what can make a tick come out differently
//
// The exit status is 0 on success, 1 on an error, 2 for a bad flag and 3 when a
// report's threshold is exceeded or a check has findings.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"
	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/gameloop-go/gameloop/cmd/gameloop/internal/check"
	"github.com/gameloop-go/gameloop/cmd/gameloop/internal/plain"
	"github.com/gameloop-go/gameloop/cmd/gameloop/internal/report"
)

const (
	statusError     = 1
	statusUsage     = 2
	statusThreshold = 3
)

// version is set by scripts/release. Otherwise it comes from the module.
var version string

type cli struct {
	Version kong.VersionFlag `help:"Print the version."`

	Demo    demoCommand    `cmd:"" help:"Move one ball four ways, side by side, in a window or without one."`
	Compare compareCommand `cmd:"" help:"Race the classic loops, time.Ticker and this one on your machine."`
	Report  reportCommand  `cmd:"" help:"Find the stutter in a recording, or in another tool's capture."`
	Check   checkCommand   `cmd:"" help:"Find the lines of a game that can make a tick come out differently."`
	Burn    burnCommand    `cmd:"" hidden:""`
}

// console is where a command reads and writes.
type console struct {
	in       io.Reader
	out, err io.Writer
}

func main() {
	if isVet(os.Args[1:]) {
		unitchecker.Main(check.Analyzer())
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // A second Ctrl-C ends the process at once.
	os.Exit(run(ctx, os.Args[1:], console{os.Stdin, os.Stdout, os.Stderr}))
}

func newParser(c console) *kong.Kong {
	return kong.Must(new(cli),
		kong.Name("gameloop"),
		kong.Description("Show, measure and diagnose game loops."),
		kong.Vars{"version": "gameloop " + buildVersion()},
		kong.Writers(c.out, c.err),
		kong.WithHyphenPrefixedParameters(true))
}

// flagLike is not "-", for standard input, nor a negative number.
var flagLike = regexp.MustCompile(`^-[^\d.]`)

// parse refuses a flag with no value, which is most often an unset variable.
func parse(args []string, c console) (*kong.Context, error) {
	parser := newParser(c)
	for i, arg := range args {
		if arg == "--" {
			break
		}
		name, value, joined := strings.Cut(arg, "=")
		if !joined && i+1 < len(args) && !flagLike.MatchString(args[i+1]) {
			value = args[i+1]
		}
		if value == "" && takesValue(parser.Model.Node, name) {
			return nil, fmt.Errorf("%s needs a value", name)
		}
	}
	return parser.Parse(args)
}

func takesValue(command *kong.Node, name string) bool {
	return slices.ContainsFunc(command.Flags, func(flag *kong.Flag) bool { return "--"+flag.Name == name && !flag.IsBool() }) ||
		slices.ContainsFunc(command.Children, func(child *kong.Node) bool { return takesValue(child, name) })
}

func run(ctx context.Context, args []string, c console) int {
	if len(args) == 0 {
		args = []string{"--help"}
	}
	fail := func(status int, err error) int {
		_, _ = fmt.Fprintln(c.err, "gameloop:", plain.Text(err.Error()))
		return status
	}
	command, err := parse(args, c)
	if err != nil {
		// A value's error names the library, which has the same name as the command.
		return fail(statusUsage, errors.New(strings.Replace(err.Error(), ": gameloop: ", ": ", 1)))
	}
	command.BindTo(ctx, (*context.Context)(nil))
	switch err := command.Run(c); {
	case err == nil:
		return 0
	case errors.Is(err, context.Canceled):
		return fail(statusError, errors.New("interrupted"))
	case errors.Is(err, report.ErrThreshold), errors.Is(err, errFindings):
		return fail(statusThreshold, err)
	default:
		return fail(statusError, err)
	}
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}

func writeJSON[T any](out io.Writer, value T) error {
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
