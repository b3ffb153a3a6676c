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
	want := s.values[c.Form]
	values, err := s.sent(c.Form)
	if err != nil {
		return trial{}, err
	}
	fresh, back := s.workload.Constructor(c.Form), func(v any) any { return v }
	if c.Own != nil {
		values, fresh, back = nil, c.Own.New, c.Own.To
		for _, v := range want {
			values = append(values, c.Own.From(v))
		}
	}
	encode := c.encoder(d)
	if d == result.Decode {
		if encode = c.Marshal; encode == nil {
			encode = Reusing(c.Reuse)
		}
	}

	outputs, size := make([][]byte, len(values)), 0
	err = s.each(func(i int) (err error) {
		if outputs[i], err = encodeTwice(encode, values[i]); err != nil {
			return err
		}
		size += len(outputs[i])
		got := fresh()
		if err := decodeCopy(c, outputs[i], got); err != nil {
			return err
		}
		if _, loss := roundtrip.Compare(want[i], back(got)); loss != nil {
			return fmt.Errorf("its output reads back as another value: %w", loss)
		}
		return nil
	})
	if d == result.Decode {
		return c.decodeTrial(outputs, fresh), err
	}
	return c.encodeTrial(d, values, size), err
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
