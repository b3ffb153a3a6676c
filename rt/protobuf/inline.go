package protobufrt

// The compiler can inline a function of an internal package into generated code
// only if a package that the code imports has inlined it too. Nothing calls
// what follows; it is here to be that use.
var _ = []any{
	func(e *Encoder, d *Decoder, slot *Slot) bool {
		_, i := d.Tag(d.ClosePacked(d.Close(0, 0), e.Mark(e.Open(0))))
		e.Bool(e.Zigzag(e.Varint(e.Double(e.Float(i, 0, 0), 0, 0), 0, 0), 0, 0), 0, true)
		return e.IsTooDeep() || HasBits(0) || MayHaveUnknown(d, slot)
	},
}
