package xmlrt

import "github.com/kiln/kiln/internal/format/xml/wire"

// The compiler can inline a function of an internal package into generated code
// only if a package that the code imports has inlined it too. Nothing calls
// what follows; it is here to be that use.
var _ = []any{
	func(e *Encoder, d *Decoder, k *Key) int {
		d.NoAttrs(0)
		d.UnknownAttr(0, 0)
		d.Body(0, 0)
		if e.Rename(k, nil).OmitsEmpty() || d.HasText() {
			return 0
		}
		return e.Content(0) + d.Attrs() + len(d.Local()) + len(d.AttrName(0))
	},
	Target[int], wire.Extend[int], wire.DecodeSigned[int], wire.DecodeUnsigned[uint], wire.DecodeFloat[float64], wire.DecodeBool[bool],
}
