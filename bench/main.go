// Bench compares Kiln with other serializers, and prints tables in Markdown.
//
// Run it in this folder. Without flags it measures everything in a few minutes:
//
//	go run .
//	go run . -suites json -directions decode -workloads twitter,citm -time 1s
//	go run . -suites binary -directions decode,append -contestants kiln-cbor,msgp
//	go run . -contestants kiln -workloads canada -time 5s -cpuprofile cpu.prof
//
// The same cases are ordinary benchmarks too, named suite/direction/workload/contestant:
//
//	go test -bench '/json/decode/twitter/^kiln$' -cpu 1
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/pprof"
	"time"
)

func main() {
	var (
		suiteNames      = flag.String("suites", "", "run only these comma-separated `names` of suites")
		directionNames  = flag.String("directions", "", "run only these `names` of directions")
		workloadNames   = flag.String("workloads", "", "run only these `names` of workloads")
		contestantNames = flag.String("contestants", "", "run only these `names` of contestants")
		each            = flag.Duration("time", 240*time.Millisecond, "how long to time each contestant on each workload")
		procs           = flag.Int("procs", 1, "GOMAXPROCS; above 1, garbage is partly collected on other cores")
		profile         = flag.String("cpuprofile", "", "write a CPU profile to `file`")
	)
	flag.Parse()
	p, err := newPlan(*suiteNames, *directionNames, *workloadNames, *contestantNames)
	if flag.NArg() > 0 {
		err = fmt.Errorf("unexpected argument %q", flag.Arg(0))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(2)
	}

	runtime.GOMAXPROCS(*procs)
	if err := profiled(*profile, func() error { return run(os.Stdout, p, *each) }); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// run carries out a plan, and prints each heat as soon as it is over.
func run(out io.Writer, p plan, each time.Duration) error {
	printEnvironment(out, p)
	for _, h := range p {
		outcomes := make([]outcome, len(h.workloads))
		for i, w := range h.workloads {
			var err error
			if outcomes[i], err = h.race(w, each); err != nil {
				return err
			}
		}
		printHeat(out, h, outcomes)
	}
	return nil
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
