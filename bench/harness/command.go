package harness

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"runtime/pprof"
	"time"

	"github.com/kiln/kiln/bench/result"
	"github.com/kiln/kiln/bench/workload"
	"github.com/kiln/kiln/internal/tool/measure"
)

// A call is a command line.
type call struct {
	selection
	each        time.Duration
	procs       int
	quick, json bool
	profile     string
}

// Main runs the suites that the command line selects, and prints their results.
func Main(suites ...*Suite) {
	var c call
	flag.StringVar(&c.suites, "suites", "", "run only these comma-separated `names` of suites")
	flag.StringVar(&c.directions, "directions", "", "run only these `names` of directions")
	flag.StringVar(&c.workloads, "workloads", "", "run only these `names` of workloads")
	flag.StringVar(&c.contestants, "contestants", "", "run only these `names` of contestants")
	flag.DurationVar(&c.each, "time", 240*time.Millisecond, "how long to time each contestant on each workload")
	flag.IntVar(&c.procs, "procs", 1, "GOMAXPROCS, where a suite does not take all cores; above 1, garbage is partly collected on other cores")
	flag.BoolVar(&c.quick, "quick", false, "take token measurements, to see that all works")
	flag.BoolVar(&c.json, "json", false, "print each heat as a line of JSON")
	flag.StringVar(&c.profile, "cpuprofile", "", "write a CPU profile to `file`; all races then share one process")
	flag.Parse()
	heats, err := c.plan(suites)
	if flag.NArg() > 0 {
		err = fmt.Errorf("unexpected argument %q", flag.Arg(0))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(2)
	}
	if err := profiled(c.profile, func() error { return c.run(os.Stdout, heats) }); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// run prints each heat as soon as it is over.
func (c call) run(out io.Writer, heats []heat) error {
	environment := measure.Here()
	if !c.json {
		fmt.Fprintln(out, environment)
	}
	race := c.raceApart
	if c.profile != "" || len(heats) == 1 && len(heats[0].workloads) == 1 {
		race = c.raceHere
	}
	for _, h := range heats {
		procs := c.procs
		if h.suite.AllCores {
			procs = environment.Cores
		}
		runtime.GOMAXPROCS(procs)
		outcome := h.describe(procs)
		for _, w := range h.workloads {
			r, err := race(h, w)
			if err != nil {
				return err
			}
			outcome.Races = append(outcome.Races, r)
		}
		if err := c.print(out, outcome); err != nil {
			return err
		}
	}
	return nil
}

func (c call) raceHere(h heat, w workload.Workload) (result.Race, error) {
	if c.quick {
		return h.race(w, measure.Options{Each: time.Millisecond, Rounds: 1})
	}
	return h.race(w, measure.Options{Each: c.each})
}

// raceApart gives a race a process of its own. What libraries keep from earlier
// workloads would change how often the collector runs, and how much it marks.
func (c call) raceApart(h heat, w workload.Workload) (result.Race, error) {
	program, err := os.Executable()
	if err != nil {
		return result.Race{}, err
	}
	cmd := exec.Command(program, "-json", "-suites", h.suite.Name, "-directions", string(h.direction), "-workloads", w.Name,
		"-contestants", c.contestants, "-time", c.each.String(), fmt.Sprint("-procs=", c.procs), fmt.Sprint("-quick=", c.quick))
	cmd.Stderr = os.Stderr
	var outcome result.Heat
	output, err := cmd.Output()
	if err == nil {
		err = json.Unmarshal(output, &outcome)
	}
	if err != nil {
		return result.Race{}, fmt.Errorf("%s/%s/%s: %w", h.suite.Name, h.direction, w.Name, err)
	}
	return outcome.Races[0], nil
}

func (c call) print(out io.Writer, h result.Heat) error {
	if c.json {
		return json.NewEncoder(out).Encode(h)
	}
	text := fmt.Sprintf("\n## %s: %s, GOMAXPROCS=%d\n\n%s\n", h.Title, h.Direction, h.Procs, h.SpeedTable("MB/s, or time").Markdown())
	if len(h.Comparisons) > 0 {
		text += h.LeadTable("Times faster").Markdown() + "\n"
	}
	if h.AllCores {
		text += h.GrowthTable("From one core to all").Markdown() + "\n"
	}
	_, err := fmt.Fprint(out, text, h.AllocationTable("Allocations (bytes)").Markdown(), "\n", h.Problems())
	return err
}

// profiled calls f, under the CPU profiler unless path is empty.
func profiled(path string, f func() error) (err error) {
	if path == "" {
		return f()
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	if err := pprof.StartCPUProfile(file); err != nil {
		return err
	}
	defer pprof.StopCPUProfile()
	return f()
}
