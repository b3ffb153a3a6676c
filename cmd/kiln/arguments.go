package main

import (
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// parseInterspersed parses flags, which may follow the other arguments, and returns those.
func parseInterspersed(flags *flag.FlagSet, args []string) (rest []string, err error) {
	flags.SetOutput(io.Discard)
	for {
		if err := flags.Parse(args); err != nil {
			return nil, usageError{err}
		}
		if flags.NArg() == 0 {
			return rest, nil
		}
		rest, args = append(rest, flags.Arg(0)), flags.Args()[1:]
	}
}

// describeFlags returns the details of a command whose flags describe themselves.
func describeFlags(introduction string, flags *flag.FlagSet) func(io.Writer) {
	return func(w io.Writer) {
		fmt.Fprint(w, introduction)
		flags.SetOutput(w)
		flags.PrintDefaults()
	}
}

func samePlace(a, b string) bool {
	a, errA := filepath.Abs(a)
	b, errB := filepath.Abs(b)
	return errA == nil && errB == nil && a == b
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
