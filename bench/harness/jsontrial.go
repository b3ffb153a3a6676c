package harness

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	"github.com/kiln/kiln/bench/result"
)

func prepareJSONDecode(c Contestant, s *sample) (trial, error) {
	w, document := s.workload, s.document

	got := w.New(c.Form)
	if err := decodeCopy(c, document, got); err != nil {
		return trial{}, err
	}
	if !reflect.DeepEqual(got, s.values[c.Form]) {
		return trial{}, errors.New("its value differs from encoding/json's")
	}
	return c.decodeTrial(document, w.Constructor(c.Form)), nil
}

func prepareJSONEncode(c Contestant, d result.Direction, s *sample) (trial, error) {
	value, encode := s.values[c.Form], c.encoder(d)
	want, err := json.Marshal(value)
	if err != nil {
		return trial{}, err
	}
	got, err := encodeTwice(encode, value)
	if err != nil {
		return trial{}, err
	}
	if d != result.Encode {
		got = bytes.TrimSuffix(got, []byte("\n")) // an Encoder ends its line
	}
	switch {
	case bytes.Equal(got, want):
	case !c.OwnBytes:
		return trial{}, describeDifference(got, want)
	default:
		reread := s.workload.New(c.Form)
		if err := json.Unmarshal(got, reread); err != nil {
			return trial{}, fmt.Errorf("its output does not read back: %w", err)
		}
		if !reflect.DeepEqual(reread, value) {
			return trial{}, errors.New("its output reads back as another value")
		}
	}
	return c.encodeTrial(d, value, len(want)), nil
}

func describeDifference(got, want []byte) error {
	i := 0
	for i < min(len(got), len(want)) && got[i] == want[i] {
		i++
	}
	return fmt.Errorf("at byte %d it writes %#.30q where encoding/json writes %#.30q", i, got[i:], want[i:])
}
