package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/tool/gen"
	"github.com/kiln/kiln/internal/tool/gen/recipe"
)

const easyjsonDetails = `It takes the flags and directives of easyjson v0.9.2, and generates the same
methods, for the packages below compat/easyjson. A file x.go gives x_easyjson.go,
and a folder <package>_easyjson.go. With neither, it takes $GOFILE.

To move a module over from easyjson, run "kiln migrate".

Flags:
`

func easyjsonCommand() command {
	return command{
		name:      "easyjson",
		arguments: "[flags] [files or folders]",
		summary:   "generate as easyjson does",
		details:   describeFlags(easyjsonDetails, new(easyjsonCall).flagSet()),
		run:       runEasyJSON,
	}
}

// An easyjsonCall is a command line of easyjson.
type easyjsonCall struct {
	recipe.Call
	inputs       []string
	buildFlags   string
	pkg, version bool
}

func (c *easyjsonCall) flagSet() *flag.FlagSet {
	flags := flag.NewFlagSet("easyjson", flag.ContinueOnError)
	c.BindEasyJSON(flags)
	flags.BoolVar(&c.pkg, "pkg", false, "with no arguments, take the whole package of $GOFILE")
	flags.StringVar(&c.buildFlags, "gen_build_flags", "", "read the package with the -mod, -modfile and -tags among these `flags` of go build")
	flags.BoolVar(&c.version, "version", false, "print the version")
	flags.Bool("stubs", false, "no effect: working methods need no stubs before them")
	flags.Bool("noformat", false, "no effect: output is always formatted")
	flags.Bool("leave_temps", false, "no effect: there are no temporary files")
	return flags
}

func parseEasyJSON(args []string) (c *easyjsonCall, err error) {
	c = new(easyjsonCall)
	c.inputs, err = parseInterspersed(c.flagSet(), args)
	return c, err
}

// jobs returns one job for each input. goFile is that of the go:generate line, if there is one.
func (c *easyjsonCall) jobs(goFile string) ([]gen.Job, error) {
	inputs := c.inputs
	switch {
	case len(inputs) > 0:
	case c.pkg:
		inputs = []string{filepath.Dir(goFile)}
	case goFile != "":
		inputs = []string{goFile}
	default:
		return nil, errors.New("name a file or a folder")
	}
	if c.Recipe.Output != "" && len(inputs) > 1 {
		return nil, errors.New("-output_filename can name the output of only one file or folder")
	}
	_, moreTags := c.goFlags()
	tags := strings.FieldsFunc(c.Tags+","+moreTags, func(r rune) bool { return r == ',' || r == ' ' })
	slices.Sort(tags)

	var jobs []gen.Job
	for _, input := range inputs {
		job := gen.Job{Dir: filepath.Clean(input), Recipe: c.Recipe, Tags: strings.Join(slices.Compact(tags), ",")}
		if strings.HasSuffix(input, ".go") {
			job.Dir, job.Recipe.Files = filepath.Dir(input), []string{filepath.Base(input)}
		}
		if c.Recipe.Output != "" && !samePlace(cmp.Or(c.OutputDir, "."), job.Dir) {
			return nil, fmt.Errorf("methods must stand beside their types; write -output_filename %s", filepath.Join(job.Dir, c.Recipe.Output))
		}
		jobs = append(jobs, job)
	}
	return jobs, nil
}

var loadingFlag = regexp.MustCompile(`(?:^|\s)--?(mod|modfile|tags)[=\s]+('[^']*'|"[^"]*"|\S+)`)

// goFlags returns what -gen_build_flags says of how to find the package's files. The rest served only to compile it.
func (c *easyjsonCall) goFlags() (flags []string, tags string) {
	for _, match := range loadingFlag.FindAllStringSubmatch(c.buildFlags, -1) {
		if name, value := match[1], strings.Trim(match[2], `'"`); name == "tags" {
			tags = value
		} else {
			flags = append(flags, "-"+name+"="+value)
		}
	}
	return flags, tags
}

func runEasyJSON(args []string, stdout, stderr io.Writer) error {
	call, err := parseEasyJSON(args)
	if err != nil {
		return err
	}
	if call.version {
		return runVersion(nil, stdout, stderr)
	}
	jobs, err := call.jobs(os.Getenv("GOFILE"))
	if err != nil {
		return usageError{err}
	}
	for _, input := range call.inputs {
		if info, err := os.Stat(input); err != nil {
			return fmt.Errorf("%s: no such file or folder", input)
		} else if !info.IsDir() && !strings.HasSuffix(input, ".go") {
			return usageError{fmt.Errorf("%s is neither a Go file nor a folder", input)}
		}
	}
	if flags, _ := call.goFlags(); len(flags) > 0 {
		os.Setenv("GOFLAGS", strings.Join(append(strings.Fields(os.Getenv("GOFLAGS")), flags...), " "))
	}
	return printLog(stderr, gen.RunJobs(jobs), false)
}
