package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kiln/kiln/bench/result"
	"github.com/kiln/kiln/json"
)

// A runner builds and runs the benchmarks' programs, one at a time.
type runner struct {
	checkout string
	quick    bool
}

// A program is a command of this repository, run in its own folder.
type program struct {
	folder string // from the checkout
	tags   string
	env    []string
}

// defaultCollector is the setting that the page states, whatever the caller's is.
var defaultCollector = []string{"GOGC=100", "GOMEMLIMIT=off"}

func (r *runner) output(p program, args ...string) ([]byte, error) {
	if r.quick {
		args = append(args, "-quick")
	}
	cmd := exec.Command("go", append([]string{"run", "-tags=" + p.tags, "."}, args...)...)
	cmd.Dir, cmd.Stderr = filepath.Join(r.checkout, p.folder), os.Stderr
	cmd.Env = slices.Concat(os.Environ(), defaultCollector, p.env)
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w", p.folder, strings.Join(args, " "), err)
	}
	return out, nil
}

// heats runs a program that is built on the harness.
func (r *runner) heats(p program, args ...string) (heats []result.Heat, _ error) {
	out, err := r.output(p, append(args, "-json")...)
	if err != nil {
		return nil, err
	}
	for h, err := range json.Values[result.Heat](bytes.NewReader(out)) {
		if err != nil {
			return nil, err
		}
		heats = append(heats, h)
	}
	return heats, nil
}
