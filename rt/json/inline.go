package jsonrt

import "github.com/kiln/kiln/internal/format/json/wire"

// The compiler can inline a function of an internal package into generated code
// only if a package that the code imports has inlined it too. Nothing calls
// what follows; it is here to be that use.
var _ = []any{
	func(e *Encoder, d *Decoder, p *int) int {
		e.PutEmpty(e.PutInt(e.Room(0), 0), e.IsEmpty(0))
		e.PutBool(e.PutNull(e.ShortKey(e.Key(0, nil), nil)), true)
		d.NextKey(e.Hold(0), nil)
		e.Open(len(e.Ready(0, nil, nil)))
		return e.EndArray(0) + e.EndObject(0) + e.EndSparseObject(0) + d.Int(0, p)
	},
	func(w *SmallWriter) ([]byte, bool) { return w.End(nil, w.Open()+len(w.Begin(nil, nil))) },
	wire.DecodeSlice[int], wire.ReadSmallInteger[int], wire.EncodeIntegers[int], wire.DecodeArray[int], wire.DecodePointer[int], wire.DecodeOpt[int], wire.Embed[int],
	wire.DecodeStringMap[string, int], wire.DecodeMap[int, int], wire.DecodeSigned[int], wire.DecodeUnsigned[uint],
	wire.EncodeStringMap[string, int], wire.EncodeIntegerMap[int, int],
}
