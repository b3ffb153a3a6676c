package native

import (
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/test/stored"
	"github.com/kiln/kiln/json"
)

// Tagged has the options of the kiln tag.
//
//kiln:generate
type Tagged struct {
	_ struct{} `kiln:",naming=snake"`

	HTTPServerID int     `kiln:",required"`
	Retries      int     `kiln:",default=3"`
	Name         *string `kiln:",default=none"`
	Interned     string  `kiln:",intern"`
	Viewed       string  `kiln:",nocopy"`

	Absent, Null, Present kiln.Opt[int] `json:",omitzero"`

	Unix   time.Time     `kiln:",format=unix"`
	Milli  time.Time     `kiln:",format=unixmilli"`
	Micro  time.Time     `kiln:",format=unixmicro"`
	Nano   time.Time     `kiln:",format=unixnano"`
	Date   time.Time     `kiln:",format=date"`
	Layout time.Time     `kiln:",format='Jan 2, 2006'"`
	Wait   time.Duration `kiln:",format=string"`

	Base64       []byte  `kiln:",format=base64"`
	Base64URL    []byte  `kiln:",format=base64url"`
	Base64Raw    []byte  `kiln:",format=base64raw"`
	Base64URLRaw []byte  `kiln:",format=base64urlraw"`
	Base32       []byte  `kiln:",format=base32"`
	Hex          [2]byte `kiln:",format=hex"`
	Ascii85      []byte  `kiln:",format=ascii85"`
	Plain        []byte  `kiln:",format=string"`

	Tuple    Tuple
	Numbered Numbered

	Rest map[string]any `json:"-" kiln:",unknown"`
}

type Tuple struct {
	_    struct{} `kiln:",toarray"`
	A, B int
}

type Numbered struct {
	_     struct{} `kiln:",keyasint,omitempty"`
	Kind  int      `json:"1"`
	Curve int      `json:"-1"`
	Zero  int      `json:"2"`
}

// Renamed has a key of its own in each format.
//
//kiln:generate
type Renamed struct {
	N int `json:"j" codec:"c" msg:"m" cbor:"7,keyasint" binc:"b"`
}

func init() {
	day, data := moment.Truncate(24*time.Hour), []byte{0xfb, 0xff}
	tagged := &Tagged{
		HTTPServerID: 1, Name: new(""), Interned: "i", Viewed: "v", Null: kiln.Null[int](), Present: kiln.Some(0),
		Unix: moment.Truncate(time.Second), Milli: moment.Truncate(time.Millisecond), Micro: moment.Truncate(time.Microsecond),
		Nano: moment, Date: day, Layout: day, Wait: 90 * time.Minute,
		Base64: data, Base64URL: data, Base64Raw: data, Base64URLRaw: data, Base32: data, Hex: [2]byte(data), Ascii85: data, Plain: []byte("é"),
		Tuple: Tuple{A: 1, B: 2}, Numbered: Numbered{Kind: 2, Curve: 6}, Rest: map[string]any{"more": "x"},
	}
	stored.JSON("tagged", tagged, json.Options{})
	stored.Packed("tagged", tagged)
	stored.JSON("renamed", &Renamed{1}, json.Options{})
	stored.Packed("renamed", &Renamed{1})
}
