// Package numbered declares the values of the stored Protocol Buffers.
package numbered

import (
	"net/netip"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/test/stored"
)

//go:generate go tool kiln gen

// A Record has a field for each way in which Kiln maps a Go type.
//
//kiln:generate protobuf
type Record struct {
	Int      int              `protobuf:"1"`
	Small    int8             `protobuf:"2"`
	Zigzag   int32            `protobuf:"3,zigzag"`
	Fixed    uint64           `protobuf:"4,fixed"`
	Float    float32          `protobuf:"5"`
	Zero     *bool            `protobuf:"6"`
	Empty    kiln.Opt[string] `protobuf:"7"`
	Array    [2]byte          `protobuf:"8"`
	Packed   []uint16         `protobuf:"9"`
	Records  []Record         `protobuf:"10"`
	Map      map[int32]string `protobuf:"11"`
	Time     time.Time        `protobuf:"12"`
	Duration time.Duration    `protobuf:"13" kiln:",default=1h"`
	Address  netip.Addr       `protobuf:"14"`
	Shape    Shape            `protobuf:"15"`
	Unknown  []byte           `protobuf:",unknown"`
}

type (
	Shape  interface{}
	Circle struct {
		_      struct{} `protobuf:"3"`
		Radius float64  `protobuf:"1"`
	}
)

func init() {
	kiln.Union("type", map[string]Shape{"circle": Circle{}})
	stored.Protobuf("record", &Record{
		Int: -1, Small: -128, Zigzag: -3, Fixed: 1 << 63, Float: 0.5, Zero: new(false), Empty: kiln.Some(""), Array: [2]byte{1, 2},
		Packed: []uint16{0, 300}, Records: []Record{{Duration: time.Second}}, Map: map[int32]string{-1: "a", 2: ""},
		Time: time.Date(1969, 12, 31, 23, 59, 59, 5e8, time.UTC), Address: netip.IPv6Loopback(), Shape: Circle{Radius: 2}, Unknown: []byte{0xa0, 0x06, 1},
	})
}
