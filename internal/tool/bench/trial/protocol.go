// Package trial is the part of kiln bench that runs beside the user's type, in a
// program that package harness builds: it checks and times the contestants.
package trial

import (
	"encoding/gob"
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"time"

	"github.com/kiln/kiln/internal/tool/bench/sample"
)

const (
	// RequestVariable is the environment variable that names the file of a Request, in gob.
	RequestVariable = "KILN_BENCH_REQUEST"
	// EventMark precedes each Event, in JSON, on standard output, where the user's code may write too.
	EventMark = "\x00kiln-bench "
)

// A Request says what to measure.
type Request struct {
	Type, Package string            // as the report is to name them
	Versions      map[string]string // of modules, by path; a test binary does not record them
	Source        string            // of the samples
	Samples       []sample.Sample
	Seed          uint64 // for values to be made, if there are no samples

	Each     time.Duration // for each contestant, in each race
	IO       bool
	Parallel bool
	Scratch  string // a folder for the files of IO
	// Barred holds the contestants that have crashed or stalled an earlier process, and how.
	Barred map[string]string
	// Interim is the last that such a process told. Its races are not run again.
	Interim *Interim
}

// An Interim is the state of a trial before a race.
type Interim struct {
	Contestants []Contestant
	Races       []Race
}

// An Event is one thing that happens in a trial. Report or Error is the last.
type Event struct {
	Stage   string   `json:",omitempty"`
	Done    float64  `json:",omitempty"` // the fraction of the stage
	Running string   `json:",omitempty"` // the contestant that runs until the next event
	Interim *Interim `json:",omitempty"`
	Warning string   `json:",omitempty"`
	Report  *Report  `json:",omitempty"`
	Error   string   `json:",omitempty"`
}

// events is standard output as it was before the user's package could replace it.
var events = os.Stdout

// Main carries out the request of the process on the type that pointer points to, and exits.
func Main(pointer any, peers []Library) {
	// An init function is locked to its thread, which would slow every switch to the collector.
	go serve(reflect.TypeOf(pointer).Elem(), peers)
	select {}
}

func serve(typ reflect.Type, peers []Library) {
	tell := func(e Event) {
		line, err := json.Marshal(e)
		if err == nil {
			_, err = fmt.Fprintf(events, "%s%s\n", EventMark, line)
		}
		if err != nil {
			panic(err) // nobody can be told
		}
	}
	var report *Report
	req, err := readRequest()
	if err == nil {
		report, err = Run(req, typ, peers, tell)
	}
	if err != nil {
		tell(Event{Error: err.Error()})
	} else {
		tell(Event{Report: report})
	}
	os.Exit(0)
}

func readRequest() (req Request, err error) {
	file, err := os.Open(os.Getenv(RequestVariable))
	if err != nil {
		return req, err
	}
	defer file.Close()
	err = gob.NewDecoder(file).Decode(&req)
	return req, err
}
