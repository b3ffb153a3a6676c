package main

import (
	"github.com/kiln/kiln/bench/workload"
	"github.com/kiln/kiln/internal/measure"
)

// suites lists what can be run. Another format is another entry.
var suites = []*suite{&jsonSuite, &anySuite, &binarySuite}

// A suite is a set of contestants that do the same job.
type suite struct {
	name        string
	title       string
	directions  []direction
	contestants []contestant
	comparisons []comparison
	// prepare checks a contestant's result on a sample, and returns the work to be timed.
	prepare func(contestant, direction, *sample) (trial, error)
}

// A contestant is a library, used in one way.
type contestant struct {
	name   string
	about  string
	module string // whose version to report, if any

	form      workload.Form
	marshal   func(v any) ([]byte, error)
	unmarshal func(data []byte, v any) error          // nil for a contestant that only encodes
	appendTo  func(dst []byte, v any) ([]byte, error) // for suites that run appending
	// ownBytes excuses the contestant from writing the same bytes as the
	// format's reference. What it writes must still mean the same.
	ownBytes bool
	// ready, if set, says why the contestant would not be what its name claims.
	ready func(workload.Workload) error
}

// A comparison asks how many times faster one contestant is than the fastest of some others.
type comparison struct {
	subject string
	rivals  []string
}

// A trial is one contestant's work on one sample.
type trial struct {
	run  measure.Contestant
	size int // the bytes that one run counts for
}

type direction string

const (
	decode    direction = "decode"
	encode    direction = "encode" // into new bytes
	appending direction = "append" // into a reused buffer
)

var directions = []direction{decode, encode, appending}
