// Package harness checks and times suites of serializers, and is the command line of the programs that list them.
package harness

import (
	"io"

	"github.com/kiln/kiln/bench/result"
	"github.com/kiln/kiln/bench/workload"
)

// A Suite is a set of contestants that do the same job.
type Suite struct {
	Name, Title string
	Workloads   []workload.Workload
	Directions  []result.Direction
	Contestants []Contestant
	Comparisons []result.Comparison
	// AllCores has every core call each contestant at once, which must be safe, in turns with the same on one core.
	AllCores bool
}

// JSON is the format whose contestants are held against encoding/json. Others must read back what they write.
const JSON = "JSON"

// A Contestant is a library, used in one way. It runs in the directions for which it has a function.
type Contestant struct {
	result.Entrant

	Form workload.Form
	Own  *OwnType // set if the library cannot take the workload's type

	Unmarshal func(data []byte, v any) error
	Marshal   func(v any) ([]byte, error)
	Write     func(w io.Writer, v any) error
	// Reuse encodes into buf, which is its last result emptied, or else into a buffer of its own.
	Reuse func(buf []byte, v any) ([]byte, error)

	// Extra keeps it out of a run that neither names it nor asks for everyone.
	Extra bool
	// OwnBytes excuses it from writing encoding/json's bytes. What it writes must still mean the same.
	OwnBytes bool
	// EmptiesNil lets what it writes for a nil slice or map read back as an empty one.
	EmptiesNil bool
	// Borrows lets the values that it decodes point into their input.
	Borrows bool
	// Ready, if set, says why the contestant would not be what its name claims.
	Ready func(workload.Workload) error
}

// An OwnType is a library's stand-in for a workload's type. Converting is not timed.
type OwnType struct {
	New      func() any
	From, To func(any) any
}

// Own describes the stand-in O for the workload's type W.
func Own[W, O any](from func(*W) *O, to func(*O) *W) *OwnType {
	return &OwnType{
		New:  func() any { return new(O) },
		From: func(v any) any { return from(v.(*W)) },
		To:   func(v any) any { return to(v.(*O)) },
	}
}

func (c Contestant) runs(d result.Direction) bool {
	if d == result.Decode {
		return c.Unmarshal != nil
	}
	return c.encoder(d) != nil
}

// encoder returns what the contestant encodes with in a direction, or nil.
func (c Contestant) encoder(d result.Direction) func(any) ([]byte, error) {
	switch {
	case d == result.Encode:
		return c.Marshal
	case d == result.Append && c.Reuse != nil:
		return Reusing(c.Reuse)
	case d == result.Write && c.Write != nil:
		return Reusing(Writing(func(w io.Writer) func(any) error {
			return func(v any) error { return c.Write(w, v) }
		}))
	}
	return nil
}

// prepare checks a contestant on a sample, and returns the work to be timed.
func (c Contestant) prepare(d result.Direction, s *sample) (trial, error) {
	if c.Ready != nil {
		if err := c.Ready(s.workload); err != nil {
			return trial{}, err
		}
	}
	switch {
	case c.Format != JSON || c.Own != nil:
		return prepareRoundTrip(c, d, s)
	case d == result.Decode:
		return prepareJSONDecode(c, s)
	}
	return prepareJSONEncode(c, d, s)
}
