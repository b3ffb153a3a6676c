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

	"github.com/kiln/kiln/internal/tool/breaking"
	"github.com/kiln/kiln/internal/tool/gen/recipe"
)

// A command is one of kiln's subcommands.
type command struct {
	name      string
	arguments string
	summary   string
	details   string // what help shows after the usage line
	run       func(args []string, stdout, stderr io.Writer) error
}

// commands is a function because help, which is among them, lists them.
func commands() []command {
	return []command{
		{"gen", "[flags] [packages or files]", "generate encoders and decoders", genDetails + recipe.Usage("gen"), runGen},
		{"schema", "-as language [flags] [packages]", "describe types in JSON Schema, OpenAPI, TypeScript or .proto", schemaDetails + flagUsage(new(schemaCall).flagSet()), runSchema},
		{"breaking", "-against ref [flags] [packages]", "check that stored data is still read whole", breakingDetails + flagUsage(breakingFlags(new(breaking.Request))), runBreaking},
		{"convert", "[-from format] -to format [-strict | -lossy] [file]", "turn one format into another", convertDetails, runConvert},
		{"bench", "-type T [-data path] [flags] [package]", "compare formats and libraries on your own type and data", benchDetails, runBench},
		{"profile", "[-top n] [-objects] file", "say how much of a pprof profile is serialization", profileDetails, runProfile},
		{"easyjson", "[flags] [files or folders]", "generate as easyjson does", easyjsonDetails + recipe.Usage("easyjson"), runEasyJSON},
		{"codecgen", "-o file [flags] files", "generate as go-codec's codecgen does", codecgenDetails + recipe.Usage("codecgen"), runCodecgen},
		{"migrate", "[-n] [-accept] [packages]", "move a module from easyjson or codecgen to Kiln", migrateDetails, runMigrate},
		{"help", "[command]", "describe a command and its flags", "", runHelp},
		{"version", "", "print the version of kiln", "", runVersion},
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
