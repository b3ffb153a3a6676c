package harness

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	"github.com/kiln/kiln/bench/result"
	"github.com/kiln/kiln/internal/tool/roundtrip"
)

func prepareJSONDecode(c Contestant, s *sample) (trial, error) {
	fresh := s.workload.Constructor(c.Form)
	err := s.each(func(i int) error {
		got := fresh()
		if err := decodeCopy(c, s.documents[i], got); err != nil {
			return err
		}
		if !reflect.DeepEqual(got, s.values[c.Form][i]) {
			return errors.New("its value differs from encoding/json's")
		}
		return nil
	})
	return c.decodeTrial(s.documents, fresh), err
}

func prepareJSONEncode(c Contestant, d result.Direction, s *sample) (trial, error) {
	values, encode, size := s.values[c.Form], c.encoder(d), 0
	err := s.each(func(i int) error {
		want, err := json.Marshal(values[i])
		if err != nil {
			return err
		}
		size += len(want)
		got, err := encodeTwice(encode, values[i])
		if err != nil {
			return err
		}
		if d != result.Encode {
			got = bytes.TrimSuffix(got, []byte("\n")) // an Encoder ends its line
		}
		switch {
		case bytes.Equal(got, want):
			return nil
		case c.OwnBytes:
			return c.readsBack(got, s.workload.New(c.Form), values[i])
		}
		return describeDifference(got, want)
	})
	return c.encodeTrial(d, values, size), err
}

// readsBack checks that encoding/json reads an output into a fresh value that equals want.
func (c Contestant) readsBack(output []byte, fresh, want any) error {
	if err := json.Unmarshal(output, fresh); err != nil {
		return fmt.Errorf("its output does not read back: %w", err)
	}
	if c.EmptiesNil {
		_, loss := roundtrip.Compare(want, fresh)
		return loss
	}
	if !reflect.DeepEqual(fresh, want) {
		return errors.New("its output reads back as another value")
	}
	return nil
}

func describeDifference(got, want []byte) error {
	i := 0
	for i < min(len(got), len(want)) && got[i] == want[i] {
		i++
	}
	return fmt.Errorf("at byte %d it writes %#.30q where encoding/json writes %#.30q", i, got[i:], want[i:])
}
