package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"strings"

	"github.com/kiln/kiln/internal/tool/breaking"
	"github.com/kiln/kiln/internal/tool/gen/recipe"
	"github.com/kiln/kiln/internal/tool/gen/report"
)

const breakingDetails = `It compares the generated types of a commit with those of the work tree, in the
formats that they were generated for, and fails if data that the old types wrote
would no longer be read whole. It warns of what old readers would refuse from the
new types. Without packages it takes ./... and it changes no file.

Each finding names the directive that accepts it, such as

	//kiln:accept Note:removed

Flags:
`

func breakingFlags(req *breaking.Request) *flag.FlagSet {
	flags := flag.NewFlagSet("breaking", flag.ContinueOnError)
	flags.StringVar(&req.Against, "against", "", "compare with the commit that git knows as `ref`")
	flags.Func("formats", "check only the formats in `list`; one that no type is generated for is checked on all", func(list string) (err error) {
		req.Formats, err = recipe.ParseFormats(list)
		return err
	})
	flags.Func("accept", "accept the changes in `list`, such as Order.Note:removed; it may be repeated", func(list string) error {
		req.Accept = append(req.Accept, strings.Split(list, ",")...)
		return nil
	})
	flags.BoolVar(&req.Both, "both", false, "fail too if old readers would refuse new data")
	flags.StringVar(&req.Tags, "tags", "", "read the packages with the build tags in `list`")
	return flags
}

func runBreaking(args []string, stdout, stderr io.Writer) (err error) {
	var req breaking.Request
	req.Packages, err = recipe.ParseInterspersed(breakingFlags(&req), args)
	switch {
	case err != nil:
		return usageError{err}
	case req.Against == "":
		return usageError{errors.New("name the commit to compare with, as in -against origin/main")}
	case len(req.Packages) == 0:
		req.Packages = []string{"./..."}
	}
	log := new(report.Log)
	compared := breaking.Run(req, log)
	if err := printLog(stderr, log, false); err != nil {
		return err
	}
	_, err = fmt.Fprintf(stdout, "no breaking change since %s; types compared: %d\n", req.Against, compared)
	return err
}
