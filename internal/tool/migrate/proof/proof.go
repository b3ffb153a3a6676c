// Package proof compares what a package's old and new code make of the same values.
// Each runs in a process of its own, under package probe.
package proof

import (
	"context"
	"fmt"
	"strings"
	"time"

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
	Old, New Program
	Subjects []string
	Hints    probe.Hints
	// Patience is how long the user's code may take to start, or over one value.
	Patience time.Duration
}

// Run returns what differs or could not be compared. After a crash or a hang it tries no further subject.
func (p Proof) Run(ctx context.Context) []Finding {
	before, err := start(ctx, "the old code", p.Old, p.Patience)
	if err != nil {
		return []Finding{{"", Unproved, err.Error()}}
	}
	defer before.stop()
	after, err := start(ctx, "the new code", p.New, p.Patience)
	if err != nil {
		return []Finding{{"", Unproved, err.Error()}}
	}
	defer after.stop()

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
	before.stop() // so that all of its output has come
	if printed, _, _ := strings.Cut(strings.TrimSpace(before.stdout.String()+before.stderr.String()), "\n"); printed != "" {
		findings = append(findings, Finding{"", Remark, fmt.Sprintf("its code printed while the proof ran it, starting with %.80q", printed)})
	}
	return findings
}
