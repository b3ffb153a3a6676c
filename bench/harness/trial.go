package harness

import (
	"github.com/kiln/kiln/bench/result"
	"github.com/kiln/kiln/internal/tool/measure"
)

// A trial is one contestant's work on one sample, once its result has been found right.
// All that is timed is made in this file, so that every contestant is reached by one indirect call.
type trial struct {
	run  measure.Contestant
	size int // the bytes that one run counts for
}

func (c Contestant) decodeTrial(data []byte, fresh func() any) trial {
	unmarshal := c.Unmarshal
	return trial{func() error { return unmarshal(data, fresh()) }, len(data)}
}

func (c Contestant) encodeTrial(d result.Direction, value any, size int) trial {
	if d == result.Append {
		reuse, buf := c.Reuse, []byte(nil)
		return trial{func() (err error) {
			buf, err = reuse(buf[:0], value)
			return err
		}, size}
	}
	encode := c.encoder(d)
	return trial{func() error {
		_, err := encode(value)
		return err
	}, size}
}
