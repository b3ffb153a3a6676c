package harness

import (
	"encoding/json"
	"fmt"

	"github.com/kiln/kiln/bench/workload"
)

// A sample is a workload in memory: its document, and the values that
// encoding/json reads from it. Contestants share these and must not change them.
type sample struct {
	workload workload.Workload
	document []byte
	values   map[workload.Form]any // pointers
}

// loadSample reads a workload in the forms that some contestants need, and no
// others, which would only give the collector more to mark.
func loadSample(w workload.Workload, contestants []Contestant) (*sample, error) {
	document, err := w.Document()
	if err != nil {
		return nil, err
	}
	s := &sample{workload: w, document: document, values: map[workload.Form]any{}}
	for _, c := range contestants {
		if s.values[c.Form] != nil {
			continue
		}
		s.values[c.Form] = w.New(c.Form)
		if err := json.Unmarshal(document, s.values[c.Form]); err != nil {
			return nil, fmt.Errorf("workload %s: %w", w.Name, err)
		}
	}
	return s, nil
}

// sent returns the value whose encoding is to be read into a form.
func (s *sample) sent(form workload.Form) (any, error) {
	if s.workload.NewSender == nil {
		return s.values[form], nil
	}
	value := s.workload.NewSender()
	return value, json.Unmarshal(s.document, value)
}
