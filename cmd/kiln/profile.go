package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/kiln/kiln/internal/tool/gen/recipe"
	"github.com/kiln/kiln/internal/tool/profile"
)

const profileDetails = `It reads a pprof CPU or allocation profile, from standard input if the file is "-".
It prints the share spent in serialization by library and direction, the lines of
your code that cause it, and the most that switching to Kiln could save.

To take a profile:
  go test -bench . -cpuprofile cpu.prof -memprofile allocs.prof
  curl -o cpu.prof 'http://localhost:6060/debug/pprof/profile?seconds=30'

Flags:
  -top n      how many call sites to list (default 10)
  -objects    in an allocation profile, count objects rather than bytes
`

// A profileCall is the command line of kiln profile.
type profileCall struct {
	top     int
	objects bool
	file    string
}

func runProfile(args []string, stdout, _ io.Writer) error {
	call, err := parseProfile(args)
	if err != nil {
		return usageError{err}
	}
	input, name := os.Stdin, "standard input"
	if call.file != "-" {
		input, err = os.Open(call.file)
		if err != nil {
			return err
		}
		defer input.Close()
		name = call.file
	}
	report, err := profile.Read(input, call.objects)
	if _, named := errors.AsType[*fs.PathError](err); named {
		return err
	} else if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return report.Print(stdout, call.top)
}

func parseProfile(args []string) (call profileCall, err error) {
	flags := flag.NewFlagSet("profile", flag.ContinueOnError)
	flags.IntVar(&call.top, "top", 10, "")
	flags.BoolVar(&call.objects, "objects", false, "")
	files, err := recipe.ParseInterspersed(flags, args)
	if err != nil {
		return call, err
	}
	if len(files) == 0 {
		return call, errors.New("give the file of a CPU or allocation profile")
	}
	call.file = files[0]
	switch {
	case len(files) > 1:
		return call, errors.New("give one profile, without its program; go tool pprof -proto merges several into one")
	case call.top < 1:
		return call, errors.New("-top must be at least 1")
	case strings.HasPrefix(call.file, "http://"), strings.HasPrefix(call.file, "https://"):
		return call, errors.New("give a file, not an address; download the profile with curl -o")
	}
	return call, nil
}
