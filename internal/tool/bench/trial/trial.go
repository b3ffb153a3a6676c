package trial

import (
	"encoding/json"
	"fmt"
	"reflect"
	"time"

	"github.com/kiln/kiln/internal/tool/measure"
)

// A trial is one run on one type.
type trial struct {
	Request
	typ    reflect.Type
	tell   func(Event)
	report *Report
	// items are the values that are timed, in rotation.
	items []item
}

// Run checks and times the built-in contestants and the peers on a type, and tells of its progress.
func Run(req Request, typ reflect.Type, peers []Library, tell func(Event)) (*Report, error) {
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

	entrants := t.checkAll(append(builtIn(typ), peers...))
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
