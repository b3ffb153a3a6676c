package harness

import (
	"github.com/kiln/kiln/bench/result"
	"github.com/kiln/kiln/internal/tool/measure"
)

// A trial is one contestant's work on one sample, once its result has been found right.
// All that is timed is made in this file, so that every contestant is reached by one indirect call.
type trial struct {
	run  measure.Contestant // takes every message once, in order
	size int                // the bytes that one run counts for
}

func (c Contestant) decodeTrial(inputs [][]byte, fresh func() any) trial {
	unmarshal, size := c.Unmarshal, 0
	for _, data := range inputs {
		size += len(data)
	}
	return trial{func() error {
		for _, data := range inputs {
			if err := unmarshal(data, fresh()); err != nil {
				return err
			}
		}
		return nil
	}, size}
}

func (c Contestant) encodeTrial(d result.Direction, values []any, size int) trial {
	if d == result.Append {
		reuse, buf := c.Reuse, []byte(nil)
		return trial{func() (err error) {
			for _, value := range values {
				if buf, err = reuse(buf[:0], value); err != nil {
					return err
				}
			}
			return nil
		}, size}
	}
	encode := c.encoder(d)
	return trial{func() error {
		for _, value := range values {
			if _, err := encode(value); err != nil {
				return err
			}
		}
		return nil
	}, size}
}
