package shapes

import (
	"encoding/json"
	"math/big"
	"time"

	"github.com/mailru/easyjson"
	"github.com/mailru/easyjson/jlexer"
	"github.com/mailru/easyjson/jwriter"
	"github.com/mailru/easyjson/opt"

	"trial/shapes/hand"
)

//go:generate easyjson -all $GOFILE

type (
	Octet uint8
	Blob  []byte
	Level int16
)

type Scalars struct {
	B       bool
	S       string
	I       int
	I8      int8
	I16     int16
	I32     int32
	I64     int64
	U       uint
	U8      uint8
	U16     uint16
	U32     uint32
	U64     uint64
	F32     float32
	F64     float64
	L       Level
	N       json.Number
	Skipped int `json:"-"`
	Dash    int `json:"-,"`
	Odd     int `json:"x\"y z"`
	private int
}

type Quoted struct {
	B  bool               `json:",string"`
	S  string             `json:",string"`
	I  int64              `json:",string"`
	U  uint8              `json:",string"`
	F  float64            `json:",string"`
	P  *int               `json:",string"`
	L  []int              `json:",string"`
	A  [2]float32         `json:",string"`
	M  map[string][]Level `json:",string"`
	Up uintptr            `json:",string"`
}

type Containers struct {
	Bytes   []byte
	Blob    Blob
	Sum     [4]byte
	Octets  []Octet
	Pair    [2]Octet
	Ints    []int
	Array   [3]string
	Grid    [][]float64
	Pointer **string
	Points  []*Point
	Structs []Point
	Inline  struct{ A, B int8 }
	Any     any
	Anys    []any
}

type Maps struct {
	ByString map[string]int
	ByInt    map[int8]Point
	ByName   map[hand.Name]*int
	ByLevel  map[Level][]string
	Nested   map[string]map[string]bool
	Any      map[string]any
	Optional map[string]int `json:",omitempty"`
}

type Point struct{ X, Y int16 }

type Omitted struct {
	B  bool           `json:",omitempty"`
	S  string         `json:",omitempty"`
	F  float64        `json:",omitempty"`
	L  []int          `json:",omitempty"`
	P  *Point         `json:",omitempty"`
	T  Point          `json:",omitempty"`
	A  [1]bool        `json:",omitempty"`
	I  any            `json:",omitempty"`
	Z  []int          `json:",omitzero"`
	ZM map[string]int `json:",omitzero"`
	ZF float64        `json:",omitzero"`
	ZT time.Time      `json:",omitzero"`
	ZP *time.Time     `json:",omitzero"`
	ZS Point          `json:",omitzero"`
	ZA [1]bool        `json:",omitzero"`
	M  hand.Maybe     `json:",omitempty"`
	MP *hand.Maybe    `json:",omitempty"`
	MZ hand.Maybe     `json:",omitempty,omitzero"`
	E  hand.Even      `json:",omitzero"`
	EE hand.Even      `json:",omitempty"`
	Bo hand.Both      `json:",omitempty,omitzero"`
}

type Methods struct {
	Colour  hand.Colour
	Colours []hand.Colour
	Cents   hand.Cents
	Price   *hand.Cents
	Name    hand.Name
	Time    time.Time
	Big     *big.Int
	Std     json.RawMessage
	Boxed   Box
	Int     opt.Int
	Text    opt.String  `json:",omitempty"`
	Float   opt.Float32 `json:",omitempty"`
}

type Options struct {
	Needed   int    `json:"n,required"`
	Interned string `json:",intern"`
	Shared   string `json:",nocopy"`
}

type Tree struct {
	Name     string
	Children []Tree `json:",omitempty"`
	Next     *Tree
}

type First struct{ A, Hidden int8 }

type Second struct{ B int8 }

type Embeds struct {
	Z int8
	First
	Level
	Second
	Point  `json:"point"`
	Hidden string
}

type Pointed struct {
	*Second
	ID int8
}

type Open struct {
	easyjson.UnknownFieldsProxy
	Raw easyjson.RawMessage `json:",omitempty"`
	A   int                 `json:",omitempty"`
}

//easyjson:json
type List []Point

// easyjson:json
type Table map[string]List

/*
easyjson:json
*/
type Triple [3]hand.Plain

// Box wraps generated code in hand-written code.
//
//easyjson:skip
type Box struct{ Tree Tree }

func (b Box) MarshalEasyJSON(w *jwriter.Writer) {
	w.RawString(`["box",`)
	b.Tree.MarshalEasyJSON(w)
	w.RawByte(']')
}

func (b *Box) UnmarshalEasyJSON(l *jlexer.Lexer) {
	l.Delim('[')
	l.SkipRecursive()
	l.WantComma()
	b.Tree.UnmarshalEasyJSON(l)
	l.WantComma()
	l.Delim(']')
}
