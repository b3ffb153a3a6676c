// Kiln generates fast encoders and decoders for Go types.
//
// Add it to a module, so that it matches that module's Go release and runtime:
//
//	go get -tool github.com/kiln/kiln/cmd/kiln
//
// Then mark a type, and run go generate:
//
//	//go:generate go tool kiln gen
//
//	//kiln:generate
//	type Order struct{ ... }
//
// Run "go tool kiln help" for the commands and their flags.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
)

// A command is one of kiln's subcommands.
type command struct {
	name      string
	arguments string
	summary   string
	// details writes what help shows after the usage line. It may be nil.
	details func(w io.Writer)
	run     func(args []string, stdout, stderr io.Writer) error
}

// commands is a function because help, which is among them, lists them.
func commands() []command {
	return []command{
		genCommand(), convertCommand(), benchCommand(), profileCommand(),
		easyjsonCommand(), codecgenCommand(), migrateCommand(),
		helpCommand(), versionCommand(),
	}
}

func findCommand(name string) (command, error) {
	all := commands()
	if i := slices.IndexFunc(all, func(c command) bool { return c.name == name }); i >= 0 {
		return all[i], nil
	}
	return command{}, usageError{fmt.Errorf("unknown command %q", name)}
}

// Exit statuses.
const (
	exitOK       = 0
	exitProblems = 1
	exitUsage    = 2
)

// A usageError is a wrong call.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error } // which may be flag.ErrHelp

// errReported is the error of a command that has already said what went wrong.
var errReported = errors.New("problems were reported")

func main() {
	os.Exit(run(os.Args[1:], os.Stdout, os.Stderr))
}

func run(args []string, stdout, stderr io.Writer) (status int) {
	if len(args) == 0 {
		printOverview(stderr)
		return exitUsage
	}
	cmd, err := findCommand(commandName(args[0]))
	if err != nil {
		fmt.Fprintf(stderr, "kiln: %v\nRun 'kiln help' for the commands.\n", err)
		return exitUsage
	}
	err = cmd.run(args[1:], stdout, stderr)
	_, wrongCall := errors.AsType[usageError](err)
	switch {
	case err == nil:
		return exitOK
	case errors.Is(err, flag.ErrHelp):
		printHelp(stdout, cmd)
		return exitOK
	case wrongCall:
		fmt.Fprintf(stderr, "kiln %s: %v\nRun 'kiln help %[1]s' for usage.\n", cmd.name, err)
		return exitUsage
	case !errors.Is(err, errReported):
		fmt.Fprintf(stderr, "kiln: %v\n", err)
	}
	return exitProblems
}

// commandName takes the flags that people try first as the commands that they mean.
func commandName(arg string) string {
	switch arg {
	case "-h", "-help", "--help":
		return "help"
	case "-version", "--version":
		return "version"
	}
	return arg
}
