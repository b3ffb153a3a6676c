package proof

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/tool/migrate/probe"
)

const (
	// mixtures is the number of seeded values, beside those with one part set.
	mixtures = 30
	// maxDifferences bounds the differences that are shown for one subject.
	maxDifferences = 5
)

// A value is the assignments that make it.
type value []probe.Assignment

func (v value) texts() (texts []string) {
	for _, a := range v {
		texts = append(texts, a.Text)
	}
	return texts
}

func (v value) String() string {
	if len(v) == 0 {
		return "its zero value"
	}
	return strings.Join(v.texts(), " and ")
}

// with returns v with a in place of any assignment to the same part.
func (v value) with(a probe.Assignment) value {
	return append(slices.DeleteFunc(slices.Clone(v), func(b probe.Assignment) bool { return b.Path == a.Path }), a)
}

// A trial is a probe.Trial, with its values whole.
type trial struct {
	value, over value
	input       string
}

func (t trial) String() string {
	switch {
	case t.input != "":
		return "the input " + t.input
	case len(t.over) > 0:
		return fmt.Sprintf("%v, read into a value with %v", t.value, t.over)
	}
	return t.value.String()
}

// A search looks for the smallest values of one subject on which the two processes differ.
type search struct {
	before, after *process
	subject       string
	listing       probe.Listing
	way           int
	findings      []Finding
	reported      map[topic]bool // which other values and ways would only repeat
	differences   int
}

// A topic is a kind of finding for one part.
type topic struct {
	kind Kind
	part string
}

func (s *search) open() error {
	s.before.requests <- probe.Request{Subject: s.subject}
	s.after.requests <- probe.Request{Subject: s.subject}
	if err := s.before.receive(&s.listing); err != nil {
		return err
	}
	var other probe.Listing
	if err := s.after.receive(&other); err != nil {
		return err
	}
	if len(other.Ways) != len(s.listing.Ways) {
		return fmt.Errorf("the old code sets %d Handles, and the new code %d", len(s.listing.Ways), len(other.Ways))
	}
	return nil
}

// report records the first finding of a kind for a part.
func (s *search) report(kind Kind, part, text string) {
	if !s.reported[topic{kind, part}] {
		s.reported[topic{kind, part}] = true
		s.findings = append(s.findings, Finding{s.subject, kind, text})
	}
}

func (s *search) run() error {
	var failure string
	compared := false
	for s.way = range s.listing.Ways {
		base, why, err := s.findBase()
		if err == nil {
			err = s.compareFrom(base)
		}
		if err != nil {
			return err
		}
		if why == "" {
			compared = true
		} else {
			failure = why
		}
	}
	if !compared {
		s.report(Unproved, "", "the old code can write none of the values; for the zero value it gives "+failure)
	}
	return nil
}

// findBase returns the smallest value that the old code can write, which the others then start
// from. A type may refuse its zero value. If there is none, why is what the zero value gives.
func (s *search) findBase() (base value, why string, err error) {
	writes := func(v value) (bool, error) {
		outcomes, err := s.ask([]trial{{value: v}}, s.before)
		if err != nil {
			return false, err
		}
		if len(v) == 0 {
			why = outcomes[0][0].WriteError
		}
		return outcomes[0][0].WriteError == "", nil
	}
	for _, v := range slices.Concat([]value{nil, s.typical()}, s.singles(nil), s.mixtures(nil)) {
		ok, err := writes(v)
		if ok {
			base, err = shrink(v, writes)
			return base, "", err
		}
		if err != nil {
			return nil, "", err
		}
	}
	return nil, why, nil
}

// typical returns a value that has every part set.
func (s *search) typical() value {
	return slices.DeleteFunc(slices.Clone(value(s.listing.Assignments)), func(a probe.Assignment) bool { return !a.Typical })
}

func (s *search) singles(base value) (values []value) {
	for _, a := range s.listing.Assignments {
		values = append(values, base.with(a))
	}
	return values
}

// mixtures returns seeded values with from one to about a hundred assignments, which are the same on every run.
func (s *search) mixtures(base value) (values []value) {
	random, all := rand.New(rand.NewPCG(1, 2)), s.listing.Assignments
	for range min(mixtures, len(all)) {
		v := base
		for range 2 << random.IntN(7) {
			if a := all[random.IntN(len(all))]; !a.Unordered {
				v = v.with(a)
			}
		}
		values = append(values, v)
	}
	return values
}

// foreignInputs show what reading does about missing and unknown keys, which a type's own bytes never have.
// The key is a number since go-codec's structs may take no others.
var foreignInputs = []string{`{}`, `{"987654321":1}`}

func (s *search) compareFrom(base value) error {
	trials := []trial{{value: base}}
	for _, v := range s.singles(base) {
		trials = append(trials, trial{value: v})
	}
	results, err := s.compare(trials...)
	if err != nil {
		return err
	}
	if results[0].difference != "" {
		return s.confirm(Differs, blame(results))
	}
	found := false
	for _, r := range results[1:] {
		// A method that is promoted through a nil pointer panics in any Go program.
		if r.before.Panicked && r.after.Panicked && !strings.HasSuffix(r.value.String(), " = nil") {
			s.report(Remark, "", fmt.Sprintf("with %v, the old and the new code both give %s%s", r.trial, r.after.WriteError, r.after.ReadError))
		}
		if r.difference != "" {
			found = true
			if err := s.confirm(Differs, r); err != nil {
				return err
			}
		}
	}
	if found {
		return nil // larger values would show the same again
	}
	return s.compareLarger(base)
}

func (s *search) compareLarger(base value) error {
	typical := s.typical()
	trials := []trial{{value: typical}}
	for _, v := range s.mixtures(base) {
		trials = append(trials, trial{value: v})
	}
	if s.listing.Ways[s.way].JSON && s.listing.IsStruct {
		for _, input := range foreignInputs {
			trials = append(trials, trial{input: input})
		}
	}
	trials = append(trials, trial{value: base, over: typical})
	for _, v := range s.mixtures(base) {
		trials = append(trials, trial{value: v, over: typical})
	}
	results, err := s.compare(trials...)
	i := slices.IndexFunc(results, func(r result) bool { return r.difference != "" })
	if err != nil || i < 0 {
		return err
	}
	smallest, err := s.shrinkTrial(results[i].trial)
	if err != nil {
		return err
	}
	if len(smallest.over) > 0 {
		return s.confirm(DiffersInUse, result{trial: smallest})
	}
	return s.confirm(Differs, result{trial: smallest})
}

// blame picks the trial to show when even the first differs, and with it all others.
// The best is one whose part changes the bytes of only one side, as a field that is newly written does.
func blame(results []result) result {
	first := results[0]
	for _, r := range results[1:] {
		wrote := r.before.WriteError == "" && r.after.WriteError == ""
		if wrote && r.difference != "" && slices.Equal(r.before.Written, first.before.Written) != slices.Equal(r.after.Written, first.after.Written) {
			return r
		}
	}
	return first
}

// confirm tries a difference again before it is reported, since code that reads a clock or a counter differs from itself.
func (s *search) confirm(kind Kind, r result) error {
	var part string
	if len(r.value) > 0 && kind == Differs {
		part = r.value[len(r.value)-1].Path
	}
	if s.reported[topic{kind, part}] {
		return nil
	}
	if kind == Differs && s.differences == maxDifferences {
		s.report(Differs, "…", "more of its parts differ than are shown")
		return nil
	}
	again, err := s.compare(r.trial, r.trial)
	if err != nil {
		return err
	}
	way := s.listing.Ways[s.way]
	if again[0].difference == "" || difference(way, r.trial, again[0].before, again[1].before) != "" {
		s.report(Unproved, "", fmt.Sprintf("with %v, through %s, the result is not the same on every call", r.trial, way.Name))
		return nil
	}
	s.report(kind, part, fmt.Sprintf("with %v, through %s, %s", r.trial, way.Name, again[0].difference))
	if kind == Differs {
		s.differences++
	}
	return nil
}

func (s *search) shrinkTrial(t trial) (trial, error) {
	differs := func(t trial) (bool, error) {
		results, err := s.compare(t)
		return err == nil && results[0].difference != "", err
	}
	var err error
	if t.value, err = shrink(t.value, func(v value) (bool, error) { return differs(trial{v, t.over, t.input}) }); err != nil {
		return t, err
	}
	t.over, err = shrink(t.over, func(v value) (bool, error) { return differs(trial{t.value, v, t.input}) })
	return t, err
}

// shrink drops assignments, in ever shorter runs, for as long as something still holds.
func shrink(v value, holds func(value) (bool, error)) (value, error) {
	for run := len(v); run > 0; run /= 2 {
		for at := 0; at < len(v); {
			smaller := slices.Concat(v[:at], v[min(at+run, len(v)):])
			ok, err := holds(smaller)
			if err != nil {
				return nil, err
			}
			if ok {
				v = smaller
			} else {
				at += run
			}
		}
	}
	return v, nil
}

// A result is what both sides made of a trial.
type result struct {
	trial
	before, after probe.Outcome
	difference    string // empty if there is none
}

func (s *search) compare(trials ...trial) ([]result, error) {
	outcomes, err := s.ask(trials, s.before, s.after)
	if err != nil {
		return nil, err
	}
	results := make([]result, len(trials))
	for i, t := range trials {
		before, after := outcomes[0][i], outcomes[1][i]
		results[i] = result{t, before, after, difference(s.listing.Ways[s.way], t, before, after)}
	}
	return results, nil
}

// ask returns the outcomes of the trials for each process.
func (s *search) ask(trials []trial, processes ...*process) ([][]probe.Outcome, error) {
	request := probe.Request{Way: s.way}
	for _, t := range trials {
		sent := probe.Trial{Value: t.value.texts(), Over: t.over.texts()}
		if t.input != "" {
			sent.Input = []byte(t.input)
		}
		request.Trials = append(request.Trials, sent)
	}
	outcomes := make([][]probe.Outcome, len(processes))
	for n, p := range processes {
		p.requests <- request
		outcomes[n] = make([]probe.Outcome, len(trials))
	}
	for i, t := range trials {
		for n, p := range processes {
			if err := p.receive(&outcomes[n][i]); err != nil {
				return nil, fmt.Errorf("with %.200s, %w", t, err)
			}
		}
	}
	return outcomes, nil
}
