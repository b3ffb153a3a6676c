package fixedrt

import "github.com/kiln/kiln/internal/format/fixed/wire"

// The compiler can inline a function of an internal package into generated code
// only if a package that the code imports has inlined it too. Nothing calls
// what follows; it is here to be that use.
var _ = []any{
	func(m Mode, t Tally, b []byte) Tally {
		m = m.Big().Little().NoCopy().Intern()
		m.PutUint16(b, m.Uint16(b))
		m.PutUint32(b, m.Uint32(b))
		m.PutUint64(b, m.Uint64(b))
		m.PutFloat32(b, m.Float32(b))
		m.PutFloat64(b, m.Float64(b))
		t, _ = t.Add(0).Flat(U8, 0, 0).Enter(U8, 0)
		return t.Leave()
	},
	wire.TallyString[string], wire.TallyUvarint[uint], TallyVarint[int], wire.PutText[string],
	wire.PutUvarint[uint], PutVarint[int], GetUvarint[uint], GetVarint[int], GetCount[[]int],
}
