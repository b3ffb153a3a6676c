package native

import (
	"encoding/binary"

	"github.com/kiln/kiln/fixed"
	"github.com/kiln/kiln/internal/test/stored"
)

//kiln:generate fixed
type Frame struct {
	Bool       bool
	Int8       int8
	Uint16     uint16 `kiln:",order=big"`
	_          [3]byte
	Int32      int32 `kiln:",order=little"`
	Uint64     uint64
	Float32    float32
	Float64    float64
	Complex64  complex64
	Complex128 complex128
	Magic      [2]byte
	Little     Little
	Count      uint     `kiln:",varint"`
	Delta      int      `kiln:",varint"`
	Name       string   `kiln:",len=u8,intern"`
	View       string   `kiln:",len=u16,nocopy"`
	Payload    []byte   `kiln:",len=u32"`
	Numbers    []uint16 `kiln:",len=u64"`
	Names      []string `kiln:",len=varint"`
	Skipped    int      `fixed:"-"`
}

type Little struct {
	_    struct{} `kiln:",order=little"`
	Pair [2]uint16
}

// Frames has no length of its own.
//
//kiln:generate fixed
type Frames []Little

func init() {
	little := Little{Pair: [2]uint16{1, 2}}
	frame := &Frame{
		Bool: true, Int8: -1, Uint16: 0x102, Int32: -2, Uint64: 0x102030405060708, Float32: 0.1, Float64: -1.5, Complex64: 1 + 2i, Complex128: 3 - 4i,
		Magic: [2]byte{'K', 'N'}, Little: little, Count: 300, Delta: -65, Name: "n", View: "é", Payload: []byte{0, 255}, Numbers: []uint16{3, 4}, Names: []string{"a", ""},
	}
	stored.Fixed("frame", frame, fixed.Options{})
	stored.Fixed("little_endian", frame, fixed.Options{Order: binary.LittleEndian})
	stored.Fixed("slice", &Frames{little, {}}, fixed.Options{})
}
