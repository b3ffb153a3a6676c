package call

import (
	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/kernel/mem"
)

// LeastForeseen is the least output that is worth writing straight into a result of its own.
const LeastForeseen = 4 << 10

// A forecast follows the sizes of the large results for one type. While they stay alike, the next
// is allocated first and written in place, which saves copying it. A wrong guess wastes that
// allocation, so it takes many alike before one is made.
type forecast struct {
	typ         uintptr
	least, most int
	alike       int
}

const (
	enoughAlike = 16
	// spread is the fraction of a result by which those that are alike may differ.
	spread = 16
)

// NoteSize records the size of a result.
func (e *Encoding) NoteSize(v any, size int) {
	f, typ := &e.forecast, mem.TypeIDOf(v)
	least, most := min(f.least, size), max(f.most, size)
	if typ != f.typ || most-least > least/spread || size < LeastForeseen {
		*f = forecast{typ, size, size, 0}
		return
	}
	*f = forecast{typ, least, most, min(f.alike+1, enoughAlike)}
}

// Foresees reports whether the size of v's result can be guessed.
func (e *Encoding) Foresees(v any) bool {
	return mem.CanAlias && e.forecast.alike == enoughAlike && e.forecast.typ == mem.TypeIDOf(v)
}

// StartForeseen is Start for that result. It returns the room that is appended to.
func (e *Encoding) StartForeseen(maxDepth int) (room []byte) {
	const nesting = 64 // each open container takes a byte of room
	room = mem.Uncleared(e.forecast.most + Slack + nesting)
	e.Start(room, maxDepth)
	return room
}

// Result returns the output of such a call, up to i, as a slice of its own without spare capacity.
func (e *Encoding) Result(v any, room []byte, i int) ([]byte, *kiln.Error) {
	if e.Err != nil {
		e.forecast.alike = 0
		return nil, e.Err
	}
	output := e.Output(i)
	e.NoteSize(v, len(output))
	if e.forecast.alike > 0 && &output[0] == &room[:1][0] {
		return output[:len(output):len(output)], nil
	}
	return AppendCopy(nil, output), nil
}
