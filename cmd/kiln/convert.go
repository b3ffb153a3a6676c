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
	"github.com/kiln/kiln/internal/core/charset"
	"github.com/kiln/kiln/internal/core/limit"
	"github.com/kiln/kiln/internal/format/catalog"
	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/format/transcode"
	"github.com/kiln/kiln/internal/tool/gen/recipe"
)

const convertDetails = `It reads the file, or standard input if there is none or it is "-", and writes to
standard output. The formats are json, msgpack, cbor, binc and simple. Values may
follow each other; in JSON each gets a line.

Every key, digit and byte is kept, or the command fails. Where the target spells a
value otherwise, as JSON spells bytes in base64, a warning says so.

Flags:
  -from format   the input's format; the default follows from the file's extension
  -to format     the output's format
  -strict        fail where there would be a warning
  -lossy         warn, and do not fail, where a number is rounded, a time loses its
                 zone, undefined becomes null, or text that is not UTF-8 becomes bytes
`

// A convertCall is the command line of kiln convert.
type convertCall struct {
	from, to      *format.Format
	strict, lossy bool
	file          string // empty for standard input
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
		input, err = os.Open(call.file)
		if err != nil {
			return err
		}
		defer input.Close()
		name = call.file
	}
	err = call.convert(stdout, input, func(loss *kiln.Error) { fmt.Fprintf(stderr, "kiln: %s: warning: %v\n", name, loss) })
	if loss, ok := errors.AsType[*transcode.LossError](err); ok && !call.strict {
		return fmt.Errorf("%s: %w; with -lossy it gets %s", name, err, loss.Instead())
	}
	if _, inInput := errors.AsType[*kiln.Error](err); inInput {
		return fmt.Errorf("%s: %w", name, err)
	}
	return err
}

func (call convertCall) convert(output io.Writer, input io.Reader, warn func(*kiln.Error)) error {
	options := transcode.Options{From: call.from, To: call.to, Warn: warn, MaxOutput: limit.DefaultMemory}
	if call.lossy {
		options.Allowed = transcode.AnyLoss
	} else if !call.strict {
		options.Allowed = transcode.Respellings
	}
	if call.from == transcode.JSON {
		text, err := charset.Open(input)
		if err != nil {
			return err
		}
		input = textInput{text}
	}
	return transcode.Stream(output, input, options)
}

// A textInput reports bytes that are no character as an error of the input, which is then given its place.
type textInput struct{ text io.Reader }

func (in textInput) Read(p []byte) (int, error) {
	n, err := in.text.Read(p)
	if _, ok := err.(*charset.Error); ok {
		err = &kiln.Error{Kind: kiln.KindSyntax, Err: err}
	}
	return n, err
}

func parseConvert(args []string) (call convertCall, err error) {
	flags := flag.NewFlagSet("convert", flag.ContinueOnError)
	from, to := flags.String("from", "", ""), flags.String("to", "", "")
	flags.BoolVar(&call.strict, "strict", false, "")
	flags.BoolVar(&call.lossy, "lossy", false, "")
	files, err := recipe.ParseInterspersed(flags, args)
	if err != nil {
		return call, err
	}
	if len(files) > 0 && files[0] != "-" {
		call.file = files[0]
	}
	if f := catalog.WithExtension(strings.ToLower(filepath.Ext(call.file))); f != nil && *from == "" {
		*from = f.Name
	}
	switch {
	case len(files) > 1:
		return call, errors.New("give one file at most; the output goes to standard output")
	case call.strict && call.lossy:
		return call, errors.New("give -strict or -lossy, not both")
	case *to == "":
		return call, errors.New("-to is needed")
	case *from == "":
		return call, errors.New("-from is needed, unless the file's extension names its format")
	}
	call.from, err = formatNamed(*from)
	if err == nil {
		call.to, err = formatNamed(*to)
	}
	return call, err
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
