package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"

	"github.com/kiln/kiln/internal/gen"
	"github.com/kiln/kiln/internal/gen/recipe"
	"github.com/kiln/kiln/internal/gen/report"
)

const genDetails = `It generates for the types marked //kiln:generate, in the current package
unless others are named, and writes <package>_kiln.go beside them.

Each output records its flags. Without any that shape output, kiln gen redoes
every output as recorded, so "kiln gen ./..." and "kiln gen -check ./..." serve
a whole module.

Flags:
`

func genCommand() command {
	return command{
		name:      "gen",
		arguments: "[flags] [packages or files]",
		summary:   "generate encoders and decoders",
		details: func(w io.Writer) {
			fmt.Fprint(w, genDetails)
			recipe.PrintFlags(w)
		},
		run: runGen,
	}
}

func runGen(args []string, _, stderr io.Writer) error {
	call, err := recipe.Parse(args)
	if errors.Is(err, flag.ErrHelp) {
		return err
	} else if err != nil {
		return usageError{err}
	}
	log := gen.Run(gen.Request{Call: call, Trigger: trigger()})
	for _, m := range log.Messages() {
		if m.Level > report.Detail || call.Verbose {
			printMessage(stderr, m)
		}
	}
	if log.Failed() {
		return errReported
	}
	return nil
}

// trigger reads the variables that go generate sets.
func trigger() gen.Trigger {
	line, err := strconv.Atoi(os.Getenv("GOLINE"))
	if err != nil {
		return gen.Trigger{}
	}
	return gen.Trigger{File: os.Getenv("GOFILE"), Line: line}
}

func printMessage(w io.Writer, m report.Message) {
	place := "kiln"
	if m.Pos.Filename != "" {
		m.Pos.Filename = shortPath(m.Pos.Filename)
		m.Pos.Column = max(m.Pos.Column, 1) // export data has no columns
		place = m.Pos.String()
	}
	if m.Level == report.Warning {
		place += ": warning"
	}
	fmt.Fprintf(w, "%s: %s\n", place, m.Text)
}

// shortPath makes a path relative to the current directory, if that is shorter.
func shortPath(path string) string {
	dir, err := os.Getwd()
	if err != nil {
		return path
	}
	if relative, err := filepath.Rel(dir, path); err == nil && len(relative) < len(path) {
		return relative
	}
	return path
}
