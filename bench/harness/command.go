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

// A race of less than briefRace for each contestant keeps enough rounds for a median by shortening its turns.
const (
	briefRace   = 120 * time.Millisecond
	briefRounds = 5
)

// A call is a command line.
type call struct {
	selection
	each        time.Duration
	procs       int
	passes      int
	quick, json bool
	profile     string
}

// Main runs the suites that the command line selects, and prints their results.
func Main(suites ...*Suite) {
	var c call
	flag.StringVar(&c.suites, "suites", "", "run only these comma-separated `names` of suites")
	flag.StringVar(&c.directions, "directions", "", "run only these `names` of directions")
	flag.StringVar(&c.workloads, "workloads", "", "run only these `names` of workloads")
	flag.StringVar(&c.formats, "formats", "", "run only the contestants of these `names` of formats, and their rivals")
	flag.StringVar(&c.contestants, "contestants", "", "run only these `names` of contestants")
	flag.BoolVar(&c.full, "full", false, "run every library and not only the fastest, and print speeds and allocations too")
	flag.BoolVar(&c.heldOut, "heldout", false, "also run the workloads that are held out from tuning")
	flag.DurationVar(&c.each, "time", 50*time.Millisecond, "how long to time each contestant on each workload")
	flag.IntVar(&c.passes, "passes", 0, "time nothing, and pass over each workload `n` times, for a tool that counts instructions")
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
	run := func() error { return c.run(os.Stdout, heats) }
	if c.passes > 0 {
		run = func() error { return c.repeat(heats) }
	}
	if err := profiled(c.profile, run); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (c call) repeat(heats []heat) error {
	runtime.GOMAXPROCS(c.procs)
	for _, h := range heats {
		for _, w := range h.workloads {
			if err := h.repeat(w, c.passes); err != nil {
				return err
			}
		}
	}
	return nil
}

// run prints each suite as soon as it is over.
func (c call) run(out io.Writer, heats []heat) error {
	environment := measure.Here()
	if !c.json {
		fmt.Fprintln(out, environment)
	}
	race := c.raceApart
	if c.profile != "" || len(heats) == 1 && len(heats[0].workloads) == 1 {
		race = c.raceHere
	}
	var outcomes []result.Heat // of the current suite
	for i, h := range heats {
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
		outcomes = append(outcomes, outcome)
		if i+1 < len(heats) && heats[i+1].suite == h.suite {
			continue
		}
		if err := c.print(out, outcomes); err != nil {
			return err
		}
		outcomes = nil
	}
	return nil
}

func (c call) raceHere(h heat, w workload.Workload) (result.Race, error) {
	if c.quick {
		return h.race(w, measure.Options{Each: time.Millisecond, Rounds: 1})
	}
	options := measure.Options{Each: c.each}
	if c.each < briefRace {
		options.Rounds = briefRounds
	}
	return h.race(w, options)
}

// raceApart gives a race a process of its own. What libraries keep from earlier
// workloads would change how often the collector runs, and how much it marks.
func (c call) raceApart(h heat, w workload.Workload) (result.Race, error) {
	program, err := os.Executable()
	if err != nil {
		return result.Race{}, err
	}
	cmd := exec.Command(program, "-json", "-suites", h.suite.Name, "-directions", string(h.direction), "-workloads", w.Name,
		"-formats", c.formats, "-contestants", c.contestants, fmt.Sprint("-full=", c.full), fmt.Sprint("-heldout=", c.heldOut),
		"-time", c.each.String(), fmt.Sprint("-procs=", c.procs), fmt.Sprint("-quick=", c.quick))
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

// print takes the heats of one suite.
func (c call) print(out io.Writer, heats []result.Heat) error {
	if c.json {
		for _, h := range heats {
			if err := json.NewEncoder(out).Encode(h); err != nil {
				return err
			}
		}
		return nil
	}
	text := fmt.Sprintf("\n%s (%s), GOMAXPROCS=%d\n", heats[0].Title, heats[0].Suite, heats[0].Procs)
	summary := result.Summarize(heats)
	if len(summary) > 0 {
		text += summary.Legend() + "\n\n" + summary.Table().Text()
	}
	for _, h := range heats {
		corner := string(h.Direction) + ": "
		if c.full && len(h.Comparisons) > 0 {
			text += "\n" + h.LeadTable(corner+"times faster").Text()
		}
		if c.full || len(h.Comparisons) == 0 {
			text += "\n" + h.SpeedTable(corner+"MB/s, or time").Text() + "\n" + h.AllocationTable(corner+"allocations (bytes)").Text()
		}
		if h.AllCores {
			text += "\n" + h.GrowthTable(corner+"from one core to all").Text()
		}
		text += h.Problems()
	}
	_, err := fmt.Fprint(out, text)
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
