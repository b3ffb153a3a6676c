package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/limit"
	"github.com/kiln/kiln/internal/pack/format"
	"github.com/kiln/kiln/internal/transcode"
)

const convertDetails = `It reads the file, or standard input if there is none or it is "-", and writes to
standard output. The formats are json, msgpack, cbor, binc and simple. Values may
follow each other; in JSON each gets a line.

Key order, repeated keys and integers are kept. Where the target has no form for
a value, such as bytes in JSON, a warning says what was written in its place.

Flags:
  -from format   the input's format; the default follows from the file's extension
  -to format     the output's format
  -strict        fail where there would be a warning
`

func convertCommand() command {
	return command{
		name:      "convert",
		arguments: "[-from format] -to format [-strict] [file]",
		summary:   "turn one format into another",
		details:   func(w io.Writer) { fmt.Fprint(w, convertDetails) },
		run:       runConvert,
	}
}

// A convertCall is the command line of kiln convert.
type convertCall struct {
	from, to *format.Format
	strict   bool
	file     string // empty for standard input
}

func runConvert(args []string, stdout, stderr io.Writer) error {
	call, err := parseConvert(args)
	if err != nil {
		return usageError{err}
	}
	if call.to != transcode.JSON && isTerminal(stdout) {
		return usageError{fmt.Errorf("%s is binary and the output is a terminal; redirect it to a file or a pipe", call.to.Name())}
	}

	input, name := os.Stdin, "standard input"
	if call.file != "" {
		if input, err = os.Open(call.file); err != nil {
			return err
		}
		defer input.Close()
		name = call.file
	}
	options := transcode.Options{From: call.from, To: call.to, MaxOutput: limit.DefaultMemory}
	if !call.strict {
		options.Allowed = transcode.AnyLoss
		options.Warn = func(loss *kiln.Error) { fmt.Fprintf(stderr, "kiln: %s: warning: %v\n", name, loss) }
	}
	err = transcode.Stream(stdout, input, options)
	if _, inInput := errors.AsType[*kiln.Error](err); inInput {
		return fmt.Errorf("%s: %w", name, err)
	}
	return err
}

func parseConvert(args []string) (call convertCall, err error) {
	flags := flag.NewFlagSet("convert", flag.ContinueOnError)
	from, to := flags.String("from", "", ""), flags.String("to", "", "")
	flags.BoolVar(&call.strict, "strict", false, "")
	files, err := parseInterspersed(flags, args)
	if err != nil {
		return call, err
	}
	if len(files) > 0 && files[0] != "-" {
		call.file = files[0]
	}
	if *from == "" {
		*from = formatsByExtension[strings.ToLower(filepath.Ext(call.file))]
	}
	switch {
	case len(files) > 1:
		return call, errors.New("give one file at most; the output goes to standard output")
	case *to == "":
		return call, errors.New("-to is needed")
	case *from == "":
		return call, errors.New("-from is needed, unless the file's extension names its format")
	}
	if call.from, err = formatNamed(*from); err == nil {
		call.to, err = formatNamed(*to)
	}
	return call, err
}

var formatsByExtension = map[string]string{
	".json": "json", ".ndjson": "json", ".jsonl": "json", ".geojson": "json",
	".msgpack": "msgpack", ".mpk": "msgpack",
	".cbor": "cbor", ".binc": "binc", ".simple": "simple",
}

func formatNamed(name string) (*format.Format, error) {
	var names []string
	for _, f := range append([]*format.Format{transcode.JSON}, format.All[:]...) {
		if strings.EqualFold(name, transcode.Name(f)) {
			return f, nil
		}
		names = append(names, transcode.Name(f))
	}
	return nil, fmt.Errorf("unknown format %q; the formats are %s", name, strings.Join(names, ", "))
}
