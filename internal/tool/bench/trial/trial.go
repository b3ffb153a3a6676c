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
	"github.com/kiln/kiln/internal/tool/measure"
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
func Main(pointer any, others []Library) {
	// An init function is locked to its thread, which would slow every switch to the collector.
	go serve(reflect.TypeOf(pointer).Elem(), others)
	select {}
}

func serve(typ reflect.Type, others []Library) {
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
		report, err = Run(req, typ, others, tell)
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

// A trial is one run on one type.
type trial struct {
	Request
	typ    reflect.Type
	tell   func(Event)
	report *Report
	// items are the values that are timed, in rotation.
	items []item
	// inProtoJSON says that the type is a generated message, and the samples are in its own kind of JSON.
	inProtoJSON bool
	// kilnLibraries are Kiln's contestants, by format.
	kilnLibraries map[string]Library
}

// Run checks and times the standard library's contestants and some others on a type, and tells of its progress.
func Run(req Request, typ reflect.Type, others []Library, tell func(Event)) (*Report, error) {
	t := &trial{Request: req, typ: typ, tell: tell, report: &Report{
		Type:        req.Type,
		Package:     req.Package,
		Time:        time.Now().Truncate(time.Second),
		Environment: measure.Here(),
		Warnings:    []string{},
		Races:       []Race{},
	}}
	tell(Event{Stage: "reading the samples"})
	if err := t.loadItems(); err != nil {
		return nil, err
	}
	t.Samples = nil // or every collection would be paced by their size
	t.warnOfMethods()

	entrants := t.checkAll(append(standardLibraries(), others...))
	if err := t.raceAll(entrants); err != nil {
		return nil, err
	}
	t.warnOfNoise()
	t.report.Contestants = contestantsOf(entrants)
	return t.report, nil
}

func (t *trial) warn(format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	t.report.Warnings = append(t.report.Warnings, text)
	t.tell(Event{Warning: text})
}

// warnOfMethods says when the JSON contestants will mostly be running the same code.
func (t *trial) warnOfMethods() {
	_, writes := t.fresh().(json.Marshaler)
	_, reads := t.fresh().(json.Unmarshaler)
	const consequence = "which JSON libraries call instead of their own code"
	switch {
	case writes && reads:
		t.warn("%s has MarshalJSON and UnmarshalJSON methods, %s", t.Type, consequence)
	case writes:
		t.warn("%s has a MarshalJSON method, %s", t.Type, consequence)
	case reads:
		t.warn("%s has an UnmarshalJSON method, %s", t.Type, consequence)
	}
}

// warnOfNoise says when most times vary by more than it takes to break a tie.
func (t *trial) warnOfNoise() {
	var all, noisy int
	for _, r := range t.report.Races {
		for _, s := range r.Scores {
			all++
			if s.Spread > measure.TieMargin {
				noisy++
			}
		}
	}
	if 2*noisy > all {
		t.warn("most times vary by over %.0f%%: the machine is busy, so close other programs or raise -time", 100*measure.TieMargin)
	}
}

// fresh returns a pointer to a zero value.
func (t *trial) fresh() any { return reflect.New(t.typ).Interface() }

// guarded turns a panic of a library, or of the user's methods, into an error.
func guarded(f func() error) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("panic: %v", p)
		}
	}()
	return f()
}

// guardedValue is guarded for a function with a result.
func guardedValue[T any](f func() (T, error)) (result T, err error) {
	err = guarded(func() error {
		result, err = f()
		return err
	})
	return result, err
}
