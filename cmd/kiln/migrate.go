package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/kiln/kiln/internal/tool/gen/recipe"
	"github.com/kiln/kiln/internal/tool/migrate"
	"github.com/kiln/kiln/internal/tool/rewrite"
)

const migrateDetails = `It rewrites imports and go:generate lines, regenerates all that easyjson or
codecgen generated, and updates go.mod. The default is ./..., in one module.

It first tries everything in a copy. Then it runs your code: it builds each
package that encodes with the old library and with Kiln, and compares what the
two write and read. It changes no file if the result would not compile, or if
any value's encoding would change.

Flags:
  -n	do all that, but print the changes as a diff, and make none
  -accept
	migrate even if some encoding would change, or cannot be proved to stay
`

func runMigrate(args []string, stdout, stderr io.Writer) error {
	flags := flag.NewFlagSet("migrate", flag.ContinueOnError)
	dryRun := flags.Bool("n", false, "")
	accept := flags.Bool("accept", false, "")
	patterns, err := recipe.ParseInterspersed(flags, args)
	if err != nil {
		return usageError{err}
	}
	if len(patterns) == 0 {
		patterns = []string{"./..."}
	}
	// An interrupt ends the planning, which then clears up, and waits for the writing.
	ctx, stop := signal.NotifyContext(context.Background(), endingSignals...)
	defer stop()

	changes, log := migrate.Plan(ctx, migrate.Request{Patterns: patterns, Accept: *accept})
	switch {
	case log.Failed():
		defer fmt.Fprintln(stderr, "kiln: nothing was changed")
		err = errReported
	case len(changes) == 0:
		fmt.Fprintln(stderr, "kiln: nothing to migrate")
	case *dryRun:
		err = printDiff(stdout, changes)
	default:
		if err := rewrite.Apply(changes); err != nil {
			return fmt.Errorf("%w; nothing was changed", err)
		}
		rewrite.Prune(changes) // such as those of a vendored package
		printChanges(stdout, changes)
	}
	for _, m := range log.Messages() {
		printMessage(stderr, m)
	}
	return err
}

func printChanges(w io.Writer, changes []*rewrite.Change) {
	vendored := 0
	for _, c := range changes {
		if c.Summary == migrate.Vendored {
			vendored++
		} else {
			fmt.Fprintf(w, "%s: %s\n", shortPath(c.Path), c.Summary)
		}
	}
	if vendored > 0 {
		fmt.Fprintf(w, "vendor: %d files changed, by go mod vendor\n", vendored)
	}
}

// printDiff prints a patch that git apply takes in the current directory.
func printDiff(w io.Writer, changes []*rewrite.Change) error {
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	for _, c := range changes {
		path, err := filepath.Rel(dir, c.Path)
		if err != nil {
			path = c.Path
		}
		name := func(prefix string, content []byte) string {
			if content == nil {
				return "/dev/null"
			}
			return prefix + filepath.ToSlash(path)
		}
		if _, err := w.Write(diff.Diff(name("a/", c.Old), c.Old, name("b/", c.New), c.New)); err != nil {
			return err
		}
	}
	return nil
}
