// Package shape holds the types that both libraries are given. Those whose
// names start with Plain have no generated code, and so run on Kiln's engine.
package shape

import (
	"encoding/json"
	"net/netip"
	"time"
)

//go:generate go tool kiln codecgen -nr ^Plain -o shape_codec.go shape.go methods.go

type Scalars struct {
	B   bool
	I   int
	I8  int8
	I16 int16
	I32 int32
	I64 int64
	U   uint
	U8  uint8
	U16 uint16
	U32 uint32
	U64 uint64
	Ptr uintptr
	F32 float32
	F64 float64
	S   string
	N   json.Number
	D   time.Duration
	L   Level
}

type (
	Level int
	Octet uint8
	Name  string
	Blob  []byte
	Names []Name
	Index map[string]Point
	Point struct{ X, Y int16 }
)

type Lists struct {
	Bytes   []byte
	Blob    Blob
	Sum     [4]byte
	Octets  []Octet
	Ints    []int
	Uints   []uint32
	Floats  []float64
	Strings []string
	Names   Names
	Pair    [2]int
	Points  []Point
	Corners [2]Point
	Ptrs    []*Point
	Nested  [][]string
	Ordered Pairs
}

type Maps struct {
	ByString map[string]string
	ByName   map[Name]int
	ByInt    map[int]string
	ByUint   map[uint16]bool
	ByBool   map[bool]int
	ByFloat  map[float32]Name
	ByPoint  map[Point]uint8
	ByStamp  map[Stamp]int
	Index    Index
	Pointers map[string]*Point
	Deep     map[string]map[string][]int
}

type Pointers struct {
	I     *int
	U     *uint8
	S     *string
	Twice **bool
	P     *Point
	List  *[]int
	Next  *Pointers
}

type Times struct {
	T    time.Time
	P    *time.Time
	List []time.Time
	Some time.Time `codec:",omitempty"`
}

type Dynamic struct {
	V    any
	List []any
	Map  map[string]any
	Some any `codec:",omitempty"`
}

type Tags struct {
	Renamed  int    `codec:"r" json:"ignored"`
	FromJSON string `json:"j"`
	Unmerged int    `codec:",omitempty" json:"unused"`
	Skipped  int    `codec:"-"`
	Dash     int    `codec:"-,"`
	Quoted   int    `json:"q,string"`
	Zero     []int  `json:"z,omitzero"`
	Odd      int    `codec:"a<b é"`
	Long     bool   `codec:"a_key_that_is_too_long_for_a_fixed_string"`
	Call     func()
}

type Omitted struct {
	B bool           `codec:",omitempty"`
	I int            `codec:",omitempty"`
	U uint16         `codec:",omitempty"`
	F float64        `codec:",omitempty"`
	L []int          `codec:",omitempty"`
	Y []byte         `codec:",omitempty"`
	M map[string]int `codec:",omitempty"`
	P *int           `codec:",omitempty"`
	T Point          `codec:",omitempty"`
	A [2]int8        `codec:",omitempty"`
}

type (
	Inner struct {
		A, Shadowed int
	}
	Rival struct{ A, B int }
	Audit struct {
		By   int
		Note *int `codec:",omitempty"`
	}
)

type Embedding struct {
	Inner
	Rival
	*Audit
	Point `codec:"point"`
	Level
	Shadowed bool
}

type AllOmitted struct {
	_struct struct{} `codec:",omitempty"` //lint:ignore U1000 its tag is read
	Inner
	L []string
}

type Row struct {
	_struct struct{} `codec:",toarray"` //lint:ignore U1000 its tag is read
	Z       int
	P       Point `codec:",omitempty"`
	L       []int `codec:",omitempty"`
	*Audit
}

type IntKeys struct {
	_struct struct{} `codec:",int"` //lint:ignore U1000 its tag is read
	A       int      `codec:"1"`
	B       string   `codec:"-2"`
	C       bool     `codec:"200,omitempty"`
	D       int      `codec:"10"`
}

type UintKeys struct {
	_struct struct{} `codec:",uint"` //lint:ignore U1000 its tag is read
	A       int      `codec:"200"`
	B       string   `codec:"3"`
}

type FloatKeys struct {
	_struct struct{} `codec:",float"` //lint:ignore U1000 its tag is read
	A       int      `codec:"1.5"`
	B       []int    `codec:"-2,omitempty"`
}

type Methods struct {
	Stamp   Stamp
	Ptr     *Stamp
	Word    Word
	Half    Half
	Address netip.Addr
}

type Nothing struct{}

// Each of these has the fields of its namesake.
type (
	PlainScalars   Scalars
	PlainLists     Lists
	PlainMaps      Maps
	PlainPointers  Pointers
	PlainTimes     Times
	PlainDynamic   Dynamic
	PlainTags      Tags
	PlainOmitted   Omitted
	PlainEmbedding Embedding
	PlainRow       Row
	PlainIntKeys   IntKeys
	PlainMethods   Methods
)

// Pairs is written as a map.
type Pairs []string

func (Pairs) MapBySlice() {}
