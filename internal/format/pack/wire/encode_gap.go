package wire

import (
	"math"

	"github.com/kiln/kiln/internal/format/pack/format"
)

// A gap is a part of the buffer that is written last: a variant's
// discriminator, or the head of a container whose length is not known yet.
type gap struct {
	start, end int
	isHead     bool
	class      format.Class
}

// outputWithoutGaps returns what has been written up to i, as the start of a well-formed value.
func (e *Encoder) outputWithoutGaps(i int) []byte {
	output := e.call.Output(i)
	if len(e.gaps) == 0 {
		return output
	}
	var closed []byte
	from, shift := 0, len(output)-i
	for _, g := range e.gaps {
		if g.end > i { // left open by a method that has failed
			break
		}
		closed, from = append(closed, output[from:shift+g.start]...), shift+g.end
		if g.isHead {
			closed = e.format.AppendHead(closed, g.class, math.MaxInt32)
		}
	}
	return append(closed, output[from:]...)
}
