package shape

import "time"

// Scalars has every kind of number.
type Scalars struct {
	Bool    bool    `json:"bool"`
	Int     int     `json:"int"`
	Int8    int8    `json:"i8"`
	Int16   int16   `json:"i16"`
	Int32   int32   `json:"i32"`
	Int64   int64   `json:"i64"`
	Uint    uint    `json:"uint"`
	Uint8   uint8   `json:"u8"`
	Uint16  uint16  `json:"u16"`
	Uint32  uint32  `json:"u32"`
	Uint64  uint64  `json:"u64"`
	Float32 float32 `json:"f32"`
	Float64 float64 `json:"f64"`
	String  string  `json:"s"`
	Bytes   []byte  `json:"a key that is too long for a short header"`
}

// Sized has each kind of value that carries a length.
type Sized struct {
	Text  string          `json:"text"`
	Bytes []byte          `json:"bytes"`
	List  []bool          `json:"list"`
	Map   map[uint16]bool `json:"map"`
}

// Lists has slices, arrays and pointers.
type Lists struct {
	Ints     []int64      `json:"ints"`
	Uints    []uint32     `json:"uints"`
	Floats   []float64    `json:"floats"`
	Singles  []float32    `json:"singles"`
	Strings  []string     `json:"strings"`
	Blobs    [][]byte     `json:"blobs"`
	Grid     [][]int16    `json:"grid"`
	Pairs    [][2]float64 `json:"pairs"`
	Digest   [4]byte      `json:"digest"`
	Pointer  *int32       `json:"pointer"`
	Pointers []*string    `json:"pointers"`
}

// Maps has each kind of key.
type Maps struct {
	ByString map[string]string           `json:"byString"`
	ByInt    map[int64]string            `json:"byInt"`
	ByUint   map[uint32][]int            `json:"byUint"`
	ByBool   map[bool]int8               `json:"byBool"`
	ByFloat  map[float64]bool            `json:"byFloat"`
	Nested   map[string]map[string]uint8 `json:"nested"`
}

// Tree is recursive in every way.
type Tree struct {
	Name     string           `json:"name"`
	Next     *Tree            `json:"next"`
	Children []Tree           `json:"children"`
	ByName   map[string]*Tree `json:"byName"`
}

// Times has a time in each place that one can be.
type Times struct {
	At     time.Time            `json:"at"`
	Maybe  *time.Time           `json:"maybe"`
	List   []time.Time          `json:"list"`
	ByName map[string]time.Time `json:"byName"`
}

// Dynamic holds values whose types only the encoding tells.
type Dynamic struct {
	Value  any            `json:"value"`
	List   []any          `json:"list"`
	ByName map[string]any `json:"byName"`
}

// Sparse leaves out what is empty.
type Sparse struct {
	Bool    bool           `json:"bool,omitempty"`
	Int     int            `json:"int,omitempty"`
	Uint    uint16         `json:"uint,omitempty"`
	Float   float64        `json:"float,omitempty"`
	Kept    int8           `json:"kept"`
	String  string         `json:"string,omitempty"`
	Bytes   []byte         `json:"bytes,omitempty"`
	List    []string       `json:"list,omitempty"`
	Map     map[string]int `json:"map,omitempty"`
	Pointer *int           `json:"pointer,omitempty"`
	Next    *Sparse        `json:"next,omitempty"`
}

// Tuple is written as an array.
type Tuple struct {
	_ struct{} `kiln:",toarray" cbor:",toarray"`
	//lint:ignore U1000 go-codec reads its tag
	_struct struct{} `codec:",toarray"`

	ID    int64   `json:"id"`
	Name  string  `json:"name"`
	Score float32 `json:"score"`
	Rest  []Tuple `json:"rest"`
}
