package harness

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/kiln/kiln/bench/result"
	"github.com/kiln/kiln/internal/tool/roundtrip"
)

// prepareRoundTrip checks that a contestant reads back what it writes. In decoding it is timed on its own bytes.
func prepareRoundTrip(c Contestant, d result.Direction, s *sample) (trial, error) {
	w, want := s.workload, s.values[c.Form]
	value, err := s.sent(c.Form)
	if err != nil {
		return trial{}, err
	}
	fresh, back := w.Constructor(c.Form), func(v any) any { return v }
	if c.Own != nil {
		value, fresh, back = c.Own.From(want), c.Own.New, c.Own.To
	}
	encode := c.encoder(d)
	if d == result.Decode {
		if encode = c.Marshal; encode == nil {
			encode = Reusing(c.Reuse)
		}
	}
	encoded, err := encodeTwice(encode, value)
	if err != nil {
		return trial{}, err
	}

	got := fresh()
	if err := decodeCopy(c, encoded, got); err != nil {
		return trial{}, err
	}
	if _, loss := roundtrip.Compare(want, back(got)); loss != nil {
		return trial{}, fmt.Errorf("its output reads back as another value: %w", loss)
	}
	if d == result.Decode {
		return c.decodeTrial(encoded, fresh), nil
	}
	return c.encodeTrial(d, value, len(encoded)), nil
}

// encodeTwice returns the second output, which shows what an encoder carries over from the first.
func encodeTwice(encode func(any) ([]byte, error), value any) ([]byte, error) {
	first, err := encode(value)
	if err != nil {
		return nil, err
	}
	second, err := encode(value)
	if err == nil && len(second) != len(first) {
		err = fmt.Errorf("it writes %d bytes, and then %d", len(first), len(second))
	}
	return bytes.Clone(second), err
}

// decodeCopy decodes a copy of the data and then wipes it, so that a value which points into its input is wrong.
func decodeCopy(c Contestant, data []byte, v any) error {
	input := bytes.Clone(data)
	if err := c.Unmarshal(input, v); err != nil {
		return fmt.Errorf("it cannot read its input: %w", err)
	}
	if !bytes.Equal(input, data) {
		return errors.New("it changes its input")
	}
	if !c.Borrows {
		clear(input)
	}
	return nil
}
