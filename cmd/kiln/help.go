package main

import (
	"errors"
	"fmt"
	"io"
	"strings"
)

func runHelp(args []string, stdout, _ io.Writer) error {
	switch len(args) {
	case 0:
		printOverview(stdout)
		return nil
	case 1:
		cmd, err := findCommand(commandName(args[0]))
		if err == nil {
			printHelp(stdout, cmd)
		}
		return err
	}
	return usageError{errors.New("too many arguments")}
}

func printOverview(w io.Writer) {
	fmt.Fprint(w, "Kiln generates fast encoders and decoders for Go types.\n\nUsage: kiln <command> [arguments]\n\n")
	for _, cmd := range commands() {
		fmt.Fprintf(w, "  %-10s%s\n", cmd.name, cmd.summary)
	}
	fmt.Fprint(w, "\nRun 'kiln help <command>' for its flags.\n")
}

func printHelp(w io.Writer, cmd command) {
	fmt.Fprintf(w, "kiln %s: %s\n\n", cmd.name, cmd.summary)
	fmt.Fprintln(w, strings.TrimSpace("Usage: kiln "+cmd.name+" "+cmd.arguments))
	if cmd.details != "" {
		fmt.Fprint(w, "\n", cmd.details)
	}
}
