// Package native has the types whose bytes kiln gen's output wrote.
package native

import (
	stdjson "encoding/json"
	"math"
	"math/big"
	"net/netip"
	"syscall"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/test/stored"
	"github.com/kiln/kiln/json"
)

//go:generate go tool kiln gen -formats json,msgpack,cbor,binc,simple

// Values has each kind of Go value, in JSON and the binary formats.
//
//kiln:generate
type Values struct {
	Bool    bool
	Int     int
	Int8    int8
	Int64   int64
	Uint16  uint16
	Uint64  uint64
	Float32 float32
	Float64 float64
	String  string
	Level   Level

	EscapedBool   bool    `json:"<bool>"`
	EscapedInt    int     `json:"<int>"`
	EscapedUint   uint    `json:"<uint>"`
	EscapedFloat  float64 `json:"<float>"`
	EscapedString string  `json:"<string>"`
	Quoted        *int    `json:"quoted,string"`
	Skipped       int     `json:"-"`

	Pointer, Nil *Point
	Point        Point
	Points       []Point
	Empty, None  []Point
	Strings      []string
	Ints         []int
	Int64s       []int64
	Floats       []float64
	Uint16s      []uint16
	Float32s     []float32
	Pair         [2]float64
	Flags        [2]bool
	Bytes        []byte
	Octets       []Octet
	Digest       [2]byte
	ByName       map[string]int
	ByNumber     map[int]string
	ByAddress    map[netip.Addr]bool
	Any          any
	Shapes       []Shape
	*Embedded
	*hidden

	Time     time.Time
	TimeAt   *time.Time
	Duration time.Duration
	Big      big.Int
	Number   stdjson.Number
	Raw      stdjson.RawMessage
	Address  netip.Addr
	Pointed  *netip.Addr
	Span     Span
	Mask     Mask

	// The type of these differs between platforms.
	Signal, NoSignal syscall.Signal `json:",omitempty"`
	ZeroSignal       syscall.Signal `json:",omitzero"`

	// JSON cannot hold these.
	Channels []chan int     `json:",omitempty"`
	ByPoint  map[Point]int8 `json:",omitempty"`
}

type (
	Level    int8
	Octet    uint8
	Point    struct{ X, Y int }
	Embedded struct{ Promoted int }
	hidden   struct{ Unsettable int }
)

// A Run has as many members as are written after one check for room, with the longest keys and values that allow it.
type Run struct {
	AKeyOf29BytesThatFitsARunNo01, AKeyOf29BytesThatFitsARunNo02, AKeyOf29BytesThatFitsARunNo03, AKeyOf29BytesThatFitsARunNo04 int64
	AKeyOf29BytesThatFitsARunNo05, AKeyOf29BytesThatFitsARunNo06, AKeyOf29BytesThatFitsARunNo07, AKeyOf29BytesThatFitsARunNo08 int64

	ShortKeyRun01, ShortKeyRun02, ShortKeyRun03, ShortKeyRun04, ShortKeyRun05, ShortKeyRun06, ShortKeyRun07, ShortKeyRun08 string
}

// Runs are long enough to meet the end of a buffer.
//
//kiln:generate
type Runs [4]Run

// Addressed is written differently by JSON if it has no address.
//
//kiln:generate json
type Addressed struct{ Mask Mask }

// Sparse may have no members.
//
//kiln:generate
type Sparse struct {
	Number int       `json:"number,omitempty"`
	Text   string    `json:"text" kiln:",omitempty"`
	Point  Point     `json:"point,omitzero"`
	Time   time.Time `json:"time" kiln:",omitzero"`
}

//kiln:skip
type Skipped struct{}

var moment = time.Date(2026, 12, 25, 17, 4, 5, 123456789, time.UTC)

func init() {
	values := &Values{
		true, -1 << 31, -128, math.MaxInt64, 65535, math.MaxUint64, 0.1, -1.5e300, "<é>\n\"\u2028😀", -3,
		true, 1, 2, 2.5, "&", new(7), 0,
		&Point{1, 2}, nil, Point{-33, 128}, []Point{{3, 4}, {256, 65536}}, []Point{}, nil,
		[]string{"", "a"}, []int{0, -1, 24}, []int64{1 << 32, -1 << 40}, []float64{0, 1, 1e-7},
		[]uint16{0, 255, 65535}, []float32{0.1, -2}, [2]float64{1e21, 0.5}, [2]bool{true, false},
		[]byte{0, 255}, []Octet{1, 2}, [2]byte{3, 4},
		map[string]int{"k": 1}, map[int]string{-1: "v"}, map[netip.Addr]bool{netip.IPv6Loopback(): true},
		map[string]any{"k": []any{nil, true, 1.5, "s"}}, []Shape{Circle{2}, &Path{[]Point{{5, 6}}}, nil},
		&Embedded{8}, nil,
		moment, &moment, 90 * time.Minute, *new(big.Int).Lsh(big.NewInt(1), 70), "1e3", stdjson.RawMessage(`{"raw":1}`),
		netip.AddrFrom4([4]byte{192, 0, 2, 1}), new(netip.IPv6Loopback()), Span{9, 10}, 5,
		9, 0, 0,
		nil, nil,
	}
	stored.JSON("values", values, json.Options{})
	stored.Packed("values", values)
	stored.JSON("addressed", &Addressed{5}, json.Options{})

	const n, s = math.MinInt64, "a string of thirty-two bytes ..."
	run := Run{n, n, n, n, n, n, n, n, s, s, s, s, s, s, s, s}
	stored.JSON("runs", &Runs{run, run, run, run}, json.Options{})
	stored.Packed("runs", &Runs{run, run, run, run})

	stored.JSON("sparse_empty", &Sparse{}, json.Options{})
	stored.Packed("sparse_empty", &Sparse{})
	stored.JSON("sparse", &Sparse{1, "a", Point{2, 3}, moment}, json.Options{})
	stored.Packed("sparse", &Sparse{1, "a", Point{2, 3}, moment})
}

// The variants of a union.
type (
	Shape  interface{ isShape() }
	Circle struct{ R float64 }
	Path   struct{ Points []Point }
)

func (Circle) isShape() {}
func (*Path) isShape()  {}

func init() { kiln.Union("type", map[string]Shape{"circle": Circle{}, "path": &Path{}}) }
