package xmlrt

import (
	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/format/xml/wire"
	"github.com/kiln/kiln/internal/kernel/num"
	"github.com/kiln/kiln/internal/model/optional"
)

// Given is the position of the text that a Decoder has last given, such as an attribute's value.
const Given = wire.Given

// DecodeSigned reads a signed integer of any width.
func DecodeSigned[T num.Signed](d *Decoder, i int, p *T) int { return wire.DecodeSigned(d, i, p) }

// DecodeUnsigned reads an unsigned integer of any width.
func DecodeUnsigned[T num.Unsigned](d *Decoder, i int, p *T) int {
	return wire.DecodeUnsigned(d, i, p)
}

// DecodeFloat reads a float of either width.
func DecodeFloat[T ~float32 | ~float64](d *Decoder, i int, p *T) int {
	return wire.DecodeFloat(d, i, p)
}

// DecodeBool reads a boolean.
func DecodeBool[T ~bool](d *Decoder, i int, p *T) int { return wire.DecodeBool(d, i, p) }

// Target returns what a pointer points to, which it makes if it is nil.
func Target[E any](d *Decoder, i int, p **E) *E { return wire.Target(d, i, p) }

// Extend lengthens a slice by one element, and returns that.
func Extend[E any](d *Decoder, i int, p *[]E) *E { return wire.Extend(d, i, p) }

// Fill marks an Opt as present, and returns its value.
func Fill[E any](o *kiln.Opt[E]) *E {
	value, state := optional.Parts((*optional.Box[E])(o))
	*state = optional.Present
	return value
}
