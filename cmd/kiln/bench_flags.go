package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/kiln/kiln/internal/tool/bench/harness"
	"github.com/kiln/kiln/internal/tool/bench/scorecard"
	"github.com/kiln/kiln/internal/tool/bench/trial"
	"github.com/kiln/kiln/internal/tool/gen/recipe"
)

const (
	defaultBenchTime    = 500 * time.Millisecond
	defaultBenchTimeout = time.Minute
)

// A benchCall is the command line of kiln bench.
type benchCall struct {
	job   harness.Job
	data  string
	page  string
	print func(io.Writer, *trial.Report) error
}

func parseBench(args []string) (call benchCall, err error) {
	flags := flag.NewFlagSet("bench", flag.ContinueOnError)
	job, req := &call.job, &call.job.Request
	flags.StringVar(&job.Type, "type", "", "")
	flags.StringVar(&job.Tags, "tags", "", "")
	flags.Var((*peerList)(&job.Peers), "peers", "")
	flags.StringVar(&call.data, "data", "", "")
	flags.StringVar(&call.page, "html", "", "")
	flags.Uint64Var(&req.Seed, "seed", 1, "")
	flags.DurationVar(&req.Each, "time", defaultBenchTime, "")
	flags.DurationVar(&job.Timeout, "timeout", defaultBenchTimeout, "")
	flags.BoolVar(&req.IO, "io", false, "")
	flags.BoolVar(&req.Parallel, "parallel", false, "")
	asJSON, asBenchstat := flags.Bool("json", false, ""), flags.Bool("benchstat", false, "")
	packages, err := recipe.ParseInterspersed(flags, args)
	if err != nil {
		return call, err
	}
	job.Package = "."
	if len(packages) > 0 {
		job.Package = packageArgument(packages[0])
	}
	given := map[string]bool{}
	flags.Visit(func(f *flag.Flag) { given[f.Name] = true })

	call.print = scorecard.Text
	switch {
	case len(packages) > 1 || isFile(job.Package):
		return call, errors.New("give one package at most; -data takes one file, or a folder of them")
	case given["peers"] && new(peerList).Set(job.Package) == nil:
		return call, fmt.Errorf("write -peers=%s, with the equals sign", job.Package)
	case job.Type == "":
		return call, errors.New("-type is needed")
	case given["data"] && call.data == "":
		return call, errors.New("-data is empty; leave it out to have values made up")
	case given["data"] && given["seed"]:
		return call, errors.New("-seed is for made-up values, so it does not go with -data")
	case req.Each <= 0:
		return call, errors.New("-time must be positive")
	case job.Timeout <= 0:
		return call, errors.New("-timeout must be positive")
	case *asJSON && *asBenchstat:
		return call, errors.New("-json and -benchstat both take standard output; give one of them")
	case *asJSON:
		call.print = scorecard.JSON
	case *asBenchstat:
		call.print = scorecard.Benchstat
	}
	if given["html"] {
		err = checkPagePath(call.page)
	}
	return call, err
}

// packageArgument takes a Go file for its package, and a folder for one even without the leading dot.
func packageArgument(arg string) string {
	if strings.HasSuffix(arg, ".go") && isFile(arg) {
		arg = filepath.Dir(arg)
	}
	if info, err := os.Stat(arg); err == nil && info.IsDir() && filepath.IsLocal(arg) && arg[0] != '.' {
		return "./" + arg
	}
	return arg
}

// checkPagePath fails now rather than after the run, and keeps a slip from replacing a sample or source file.
func checkPagePath(path string) error {
	extension := strings.ToLower(filepath.Ext(path))
	info, err := os.Stat(path)
	switch {
	case path == "" || path[0] == '-' || err == nil && info.IsDir():
		return errors.New("-html needs the name of a file")
	case isFile(path) && info.Size() > 0 && extension != ".html" && extension != ".htm":
		return fmt.Errorf("-html would replace %s, which is not named like a page", path)
	}
	if info, err := os.Stat(filepath.Dir(path)); err != nil || !info.IsDir() {
		return fmt.Errorf("-html: there is no folder %s", filepath.Dir(path))
	}
	return nil
}

// A peerList is the flag -peers, which takes all the peers if it has no value.
type peerList []harness.Peer

func (peerList) IsBoolFlag() bool { return true }

func (l peerList) String() string {
	var names []string
	for _, p := range l {
		names = append(names, p.Name)
	}
	return strings.Join(names, ",")
}

func (l *peerList) Set(text string) error {
	*l = nil
	switch text {
	case "true":
		*l = harness.Peers
		return nil
	case "false":
		return nil
	}
	for name := range strings.SplitSeq(text, ",") {
		i := slices.IndexFunc(harness.Peers, func(p harness.Peer) bool { return p.Name == strings.TrimSpace(name) })
		if i < 0 {
			return fmt.Errorf("the peers are %v", peerList(harness.Peers))
		}
		if !slices.Contains(*l, harness.Peers[i]) {
			*l = append(*l, harness.Peers[i])
		}
	}
	return nil
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
