package harness

import (
	"encoding/json"
	"fmt"

	"github.com/kiln/kiln/bench/workload"
)

// A sample is a workload in memory: its documents, and the values that
// encoding/json reads from them. Contestants share these and must not change them.
type sample struct {
	workload  workload.Workload
	documents [][]byte
	values    map[workload.Form][]any // a pointer for each document
}

// loadSample reads a workload in the forms that some contestants need, and no
// others, which would only give the collector more to mark.
func loadSample(w workload.Workload, contestants []Contestant) (*sample, error) {
	documents, err := w.Documents()
	if err != nil {
		return nil, err
	}
	s := &sample{workload: w, documents: documents, values: map[workload.Form][]any{}}
	for _, c := range contestants {
		if s.values[c.Form] != nil {
			continue
		}
		if s.values[c.Form], err = s.decode(w.Constructor(c.Form)); err != nil {
			return nil, fmt.Errorf("workload %s: %w", w.Name, err)
		}
	}
	return s, nil
}

// decode has encoding/json read each document into a fresh value.
func (s *sample) decode(fresh func() any) ([]any, error) {
	values := make([]any, len(s.documents))
	return values, s.each(func(i int) error {
		values[i] = fresh()
		return json.Unmarshal(s.documents[i], values[i])
	})
}

// sent returns the values whose encodings are to be read into a form.
func (s *sample) sent(form workload.Form) ([]any, error) {
	if s.workload.NewSender == nil {
		return s.values[form], nil
	}
	return s.decode(s.workload.NewSender)
}

// each calls f with the index of every document, until it fails.
func (s *sample) each(f func(i int) error) error {
	for i := range s.documents {
		if err := f(i); err != nil {
			return fmt.Errorf("document %d of %d: %w", i+1, len(s.documents), err)
		}
	}
	return nil
}
