// Package proof compares what a package's old and new code make of the same values.
// It builds package probe with each of the two, and runs them in processes of their own.
package proof

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/kiln/kiln/internal/tool/child"
	"github.com/kiln/kiln/internal/tool/migrate/probe"
)

// A Kind says how much a finding weighs.
type Kind uint8

const (
	// Differs is a value that is written or read back differently.
	Differs Kind = iota
	// DiffersInUse is one that is read differently only into a value that holds data already.
	DiffersInUse
	// Unproved is a reason why values could not be compared.
	Unproved
	// Remark is behaviour that the old and the new code share, and that a user may want to know of.
	Remark
)

// A Finding is one result of a proof.
type Finding struct {
	// Subject is empty if the finding concerns the whole package.
	Subject string
	Kind    Kind
	// Text is a clause, which can follow the subject and a colon.
	Text string
}

// A Proof is the comparison for one package.
type Proof struct {
	// Old and New are the programs that [Harness.Build] has made, and Dir is where they run.
	Old, New, Dir string
	Subjects      []string
	Hints         probe.Hints
	// Timeout is how long the user's code may take to start, or over one value.
	Timeout time.Duration
}

// Run returns what differs or could not be compared. After a crash or a hang it tries no further subject.
func (p Proof) Run(ctx context.Context) []Finding {
	before, err := p.start(ctx, "the old code", p.Old)
	if err != nil {
		return []Finding{{"", Unproved, err.Error()}}
	}
	defer before.Stop()
	after, err := p.start(ctx, "the new code", p.New)
	if err != nil {
		return []Finding{{"", Unproved, err.Error()}}
	}
	defer after.Stop()

	before.requests <- p.Hints
	after.requests <- p.Hints
	var findings []Finding
	for i, subject := range p.Subjects {
		s := &search{before: before, after: after, subject: subject, reported: map[topic]bool{}}
		if err := s.open(); err != nil {
			return append(findings, Finding{"", Unproved, err.Error() + " while the package starts, or a value of " + subject + " is made"})
		}
		err := s.run()
		findings = append(findings, s.findings...)
		if err != nil {
			if left := len(p.Subjects) - i - 1; left > 0 {
				err = fmt.Errorf("%w, so %d more of the package's types were not tried", err, left)
			}
			return append(findings, Finding{subject, Unproved, err.Error()})
		}
	}
	before.Stop() // so that all of its output has come
	if printed := cmp.Or(before.Stdout.First, before.Stderr.First); printed != "" {
		findings = append(findings, Finding{"", Remark, fmt.Sprintf("its code printed while the proof ran it, starting with %.80q", printed)})
	}
	return findings
}

// A process is one of the two programs, running.
type process struct {
	*child.Process
	name     string // for messages
	timeout  time.Duration
	requests chan<- any
}

func (p Proof) start(ctx context.Context, name, program string) (*process, error) {
	requests := make(chan any, 2) // the hints, and one request
	running, err := child.Start(ctx, child.Program{Path: program, Dir: p.Dir, Marker: probe.Marker, Timeout: p.Timeout, Input: requests})
	if err != nil {
		return nil, fmt.Errorf("%s does not start: %w", name, err)
	}
	return &process{running, name, p.Timeout, requests}, nil
}

func (p *process) receive(reply any) error {
	switch p.Receive(reply) {
	case child.ErrGarbled:
		return errors.New(p.name + " prints from another goroutine, which garbles the results")
	case child.ErrStalled:
		return fmt.Errorf("%s hangs for more than %v", p.name, p.timeout)
	case child.ErrEnded:
		why := p.End.Error()
		if printed := p.Stderr.Last; len(printed) > 0 {
			why += " after " + printed[len(printed)-1]
		}
		return fmt.Errorf("%s ends the process (%s)", p.name, cmp.Or(p.Stderr.Crash, why))
	}
	return nil
}
