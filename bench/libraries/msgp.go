package main

import (
	c "github.com/kiln/kiln/bench/contestants"
	"github.com/kiln/kiln/bench/harness"
	"github.com/kiln/kiln/bench/workload/corpus"
)

// msgpTyped calls the generated methods directly, rather than through msgp's interfaces.
func msgpTyped() harness.Contestant {
	contestant := c.Msgp
	contestant.Marshal = func(v any) ([]byte, error) { return v.(*corpus.ColorGroup).MarshalMsg(nil) }
	contestant.Reuse = func(dst []byte, v any) ([]byte, error) { return v.(*corpus.ColorGroup).MarshalMsg(dst) }
	contestant.Unmarshal = func(data []byte, v any) error {
		_, err := v.(*corpus.ColorGroup).UnmarshalMsg(data)
		return err
	}
	return contestant
}
