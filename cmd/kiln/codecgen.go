package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/kiln/kiln/internal/compat"
	"github.com/kiln/kiln/internal/tool/gen"
	"github.com/kiln/kiln/internal/tool/gen/recipe"
)

const codecgenDetails = `It takes the flags of codecgen v1.2.12, and generates the same methods, for the
package compat/codec. It covers the named types of the files, which must stand
beside the output, except those that have a CodecEncodeSelf or CodecDecodeSelf.

To move a module over from go-codec, run "kiln migrate".

Flags:
`

const goCodecPath = "github.com/ugorji/go/codec"

func codecgenCommand() command {
	return command{
		name:      "codecgen",
		arguments: "-o file [flags] files",
		summary:   "generate as go-codec's codecgen does",
		details:   describeFlags(codecgenDetails, new(codecgenCall).flagSet()),
		run:       runCodecgen,
	}
}

// A codecgenCall is a command line of codecgen.
type codecgenCall struct {
	recipe.Call
	version bool
}

func (c *codecgenCall) flagSet() *flag.FlagSet {
	flags := flag.NewFlagSet("codecgen", flag.ContinueOnError)
	c.BindCodecgen(flags)
	flags.BoolVar(&c.version, "version", false, "print the version")
	flags.Func("c", "the import `path` of the codec package: go-codec's own, or Kiln's", func(path string) error {
		if path != goCodecPath && path != compat.CodecPath {
			return errors.New("the output can only work with " + compat.CodecPath + ", not with a fork")
		}
		return nil
	})
	flags.Func("j", "no effect, `true` or false: JSON and the binary formats each have code of their own", func(text string) error {
		if _, err := strconv.ParseBool(text); err != nil {
			return errors.New("want true or false")
		}
		return nil
	})
	flags.Int64("d", 0, "no effect: generated names are the same on every run")
	flags.Bool("nx", false, "no effect: extensions are looked for only if the Handle has some")
	flags.Bool("x", false, "no effect: there are no temporary files")
	flags.Bool("u", false, "no effect, as in codecgen")
	return flags
}

// codecgenJobs reads a command line, and touches no file. With -version there is no job.
func codecgenJobs(args []string) ([]gen.Job, error) {
	var c codecgenCall
	files, err := parseInterspersed(c.flagSet(), args)
	switch {
	case err != nil || c.version:
		return nil, err
	case c.Recipe.Output == "":
		return nil, usageError{errors.New("name the output with -o")}
	case len(files) == 0:
		return nil, usageError{errors.New("name the Go files whose types are to be covered")}
	}
	job := gen.Job{Dir: filepath.Clean(cmp.Or(c.OutputDir, ".")), Recipe: c.Recipe, Tags: c.Tags}
	for _, file := range files {
		if !strings.HasSuffix(file, ".go") {
			return nil, usageError{fmt.Errorf("%s is no Go file", file)}
		}
		if !samePlace(filepath.Dir(file), job.Dir) {
			return nil, usageError{fmt.Errorf("methods must stand beside their types, but %s is not in the folder of the output", file)}
		}
		job.Recipe.Files = append(job.Recipe.Files, filepath.Base(file))
	}
	return []gen.Job{job}, nil
}

func runCodecgen(args []string, stdout, stderr io.Writer) error {
	jobs, err := codecgenJobs(args)
	if err != nil {
		return err
	} else if len(jobs) == 0 {
		return runVersion(nil, stdout, stderr)
	}
	return printLog(stderr, gen.RunJobs(jobs), false)
}
