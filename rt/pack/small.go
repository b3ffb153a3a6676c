package packrt

import (
	"github.com/kiln/kiln/internal/format/pack/wire"
	"github.com/kiln/kiln/internal/kernel/num"
)

type (
	// A SmallWriter writes a flat struct without the state of a call, or declines.
	SmallWriter = wire.SmallWriter
	// A SmallReader reads one.
	SmallReader = wire.SmallReader
	// SmallOptions are what those need to know.
	SmallOptions = wire.SmallOptions
)

// ReadSmallInteger reads a member that is an integer of any type.
func ReadSmallInteger[T num.Signed | num.Unsigned](r *SmallReader, i int, key *Pattern, p *T) int {
	return wire.ReadSmallInteger(r, i, key, p)
}
