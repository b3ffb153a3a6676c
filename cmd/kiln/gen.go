package main

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/kiln/kiln/internal/tool/gen"
	"github.com/kiln/kiln/internal/tool/gen/recipe"
)

const genDetails = `It generates for the types marked //kiln:generate, in the current package
unless others are named, and writes <package>_kiln.go beside them.

Each output records its flags. Without any that shape output, kiln gen redoes
every output as recorded, so "kiln gen ./..." and "kiln gen -check ./..." serve
a whole module.

Flags:
`

func runGen(args []string, _, stderr io.Writer) error {
	call, err := recipe.Parse(args)
	if err != nil {
		return usageError{err}
	}
	return printLog(stderr, gen.Run(gen.Request{Call: call, Trigger: trigger()}), call.Verbose)
}

// trigger reads the variables that go generate sets.
func trigger() gen.Trigger {
	line, err := strconv.Atoi(os.Getenv("GOLINE"))
	if err != nil {
		return gen.Trigger{}
	}
	return gen.Trigger{File: os.Getenv("GOFILE"), Line: line}
}

const easyjsonDetails = `It takes the flags and directives of easyjson v0.9.2, and generates the same
methods, for the packages below compat/easyjson. A file x.go gives x_easyjson.go,
and a folder <package>_easyjson.go. With neither, it takes $GOFILE.

To move a module over from easyjson, run "kiln migrate".

Flags:
`

func runEasyJSON(args []string, stdout, stderr io.Writer) error {
	call, jobs, err := recipe.ParseJobs("easyjson", args, os.Getenv("GOFILE"))
	if err != nil {
		return usageError{err}
	}
	if call.Version {
		return runVersion(nil, stdout, stderr)
	}
	for _, input := range call.Files {
		if info, err := os.Stat(input); err != nil {
			return fmt.Errorf("%s: no such file or folder", input)
		} else if !info.IsDir() && !strings.HasSuffix(input, ".go") {
			return usageError{fmt.Errorf("%s is neither a Go file nor a folder", input)}
		}
	}
	if flags, _ := call.GoFlags(); len(flags) > 0 {
		os.Setenv("GOFLAGS", strings.Join(append(strings.Fields(os.Getenv("GOFLAGS")), flags...), " "))
	}
	return printLog(stderr, gen.RunJobs(jobs), false)
}

const codecgenDetails = `It takes the flags of codecgen v1.2.12, and generates the same methods, for the
package compat/codec. It covers the named types of the files, which must stand
beside the output, except those that have a CodecEncodeSelf or CodecDecodeSelf.

To move a module over from go-codec, run "kiln migrate".

Flags:
`

func runCodecgen(args []string, stdout, stderr io.Writer) error {
	call, jobs, err := recipe.ParseJobs("codecgen", args, "")
	if err != nil {
		return usageError{err}
	}
	if call.Version {
		return runVersion(nil, stdout, stderr)
	}
	return printLog(stderr, gen.RunJobs(jobs), false)
}
