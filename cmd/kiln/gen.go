package main

import (
	"fmt"
	"io"
	"os"
	"strconv"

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
