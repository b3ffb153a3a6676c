package call

import "github.com/kiln/kiln/internal/mem"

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

// Foreseen returns room for that result, to be appended to.
func (e *Encoding) Foreseen() []byte { return mem.Uncleared(e.forecast.most + Slack + 64) }

// Result returns output that was appended to room as a slice of its own, without spare capacity.
func (e *Encoding) Result(v any, room, output []byte) []byte {
	if e.NoteSize(v, len(output)); e.forecast.alike > 0 && cap(room) > 0 && &output[0] == &room[:1][0] {
		return output[:len(output):len(output)]
	}
	return appendCopy(nil, output)
}
