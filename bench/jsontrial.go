package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
)

// prepareJSON holds a contestant against encoding/json.
func prepareJSON(c contestant, d direction, s *sample) (trial, error) {
	if d == decode {
		return prepareJSONDecode(c, s)
	}
	return prepareJSONEncode(c, s)
}

func prepareJSONDecode(c contestant, s *sample) (trial, error) {
	// The trial does not hold on to s, so its values are not marked during the race.
	w, document := s.workload, s.document

	got, input := w.New(c.form), bytes.Clone(document)
	if err := c.unmarshal(input, got); err != nil {
		return trial{}, err
	}
	if !bytes.Equal(input, document) {
		return trial{}, errors.New("it changes its input")
	}
	clear(input) // a value that points into the input is now wrong
	if !reflect.DeepEqual(got, s.values[c.form]) {
		return trial{}, errors.New("its value differs from encoding/json's")
	}

	run := func() error { return c.unmarshal(document, w.New(c.form)) }
	return trial{run, len(document)}, nil
}

func prepareJSONEncode(c contestant, s *sample) (trial, error) {
	value := s.values[c.form]
	want, err := json.Marshal(value)
	if err != nil {
		return trial{}, err
	}
	got, err := c.marshal(value)
	if err != nil {
		return trial{}, err
	}
	if c.ownBytes {
		reread := s.workload.New(c.form)
		if err := json.Unmarshal(got, reread); err != nil {
			return trial{}, fmt.Errorf("its output does not read back: %w", err)
		}
		if !reflect.DeepEqual(reread, value) {
			return trial{}, errors.New("its output reads back as another value")
		}
	} else if !bytes.Equal(got, want) {
		return trial{}, describeDifference(got, want)
	}

	run := func() error {
		_, err := c.marshal(value)
		return err
	}
	return trial{run, len(want)}, nil
}

func describeDifference(got, want []byte) error {
	i := 0
	for i < min(len(got), len(want)) && got[i] == want[i] {
		i++
	}
	return fmt.Errorf("at byte %d it writes %#.30q where encoding/json writes %#.30q", i, got[i:], want[i:])
}
