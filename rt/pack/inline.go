package packrt

import "github.com/kiln/kiln/internal/format/pack/wire"

// The compiler can inline a function of an internal package into generated code
// only if a package that the code imports has inlined it too. Nothing calls
// what follows; it is here to be that use.
var _ = []any{
	func(e *Encoder, d *Decoder, p *int, left Left) bool {
		e.PutEmpty(e.Room(0), e.IsEmpty(0))
		e.PutBool(e.PutNull(e.ShortKey(e.Key(0, nil), nil)), true)
		e.OpenSparse(e.Open(0, nil), len(e.Ready(0, nil, nil)))
		return d.HasKey(0, left.Next(), nil) || d.HasShortKey(0, 0, nil) || left.None() ||
			d.HasKeyTail(d.EndStruct(0), nil) || e.HasExtensions() || d.HasExtensions() || d.IsGap(e.End(d.Int(0, p)), left)
	},
	func(w *DirectWriter, r *SmallReader) bool {
		w.Begin(nil, nil)
		w.SetCount(w.Put3(w.Put8(w.Put16(w.Put32(w.Room(0), ""), ""), ""), ""), 0)
		return r.End(w.Bool(w.Uint(w.Float64Bits(0, 0), 0), w.Declines(0) || w.InPlace()))
	},
	wire.DecodeSlice[int], wire.ReadSmallInteger[int], wire.EncodeIntegers[int], wire.DecodeArray[int], wire.DecodePointer[int], wire.DecodeOpt[int], wire.Embed[int],
	wire.DecodeMap[int, int], wire.DecodeSigned[int], wire.DecodeUnsigned[uint], wire.EncodeMap[int, int],
}
