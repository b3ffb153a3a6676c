// Package selfer has the types whose bytes kiln codecgen's output wrote.
package selfer

import (
	"time"

	"github.com/kiln/kiln/compat/codec"
	"github.com/kiln/kiln/internal/test/stored"
)

//go:generate go tool kiln codecgen -nr ^(Guest|Own)$ -o selfer.generated.go selfer.go

type Values struct {
	*Embedded
	Int     int `codec:"i" json:"j"`
	Uint    uint
	Float   float64
	String  string
	Bytes   []byte
	Pair    [2]bool
	Counts  map[string]int
	Any     any
	Time    time.Time
	Pointer *Guest
	Empty   Guest `codec:",omitempty"`
	Own     Own
	Tuple   Tuple
	Keyed   Keyed
}

type (
	Embedded struct{ Promoted int }
	Guest    struct{ N int }
)

// Own has hand-written methods.
type Own struct{ n int }

func (o *Own) CodecEncodeSelf(e *codec.Encoder) { e.MustEncode(o.n) }
func (o *Own) CodecDecodeSelf(d *codec.Decoder) { d.MustDecode(&o.n) }

func init() {
	values := &Values{
		&Embedded{1}, -200, 200, 2, "<é>", []byte{0, 255}, [2]bool{true}, map[string]int{"k": 1}, true,
		time.Date(2026, 12, 25, 17, 4, 5, 0, time.UTC), &Guest{3}, Guest{}, Own{4}, Tuple{5, 0}, Keyed{6, 0},
	}
	for _, h := range []codec.Handle{new(codec.JsonHandle), new(codec.MsgpackHandle), new(codec.CborHandle), new(codec.BincHandle), new(codec.SimpleHandle)} {
		stored.Codec("codecgen", values, h)
		stored.Codec("codecgen_keyed", &Keyed{1, 0}, h)
	}
	stored.Codec("codecgen_tuple", &Tuple{1, 0}, new(codec.MsgpackHandle))
	stored.Codec("codecgen_options", values, &codec.JsonHandle{Indent: 1, IntegerAsString: 'A', HTMLCharsAsIs: true})
	stored.Codec("codecgen_options", values, &codec.MsgpackHandle{WriteExt: true, PositiveIntUnsigned: true})
	stored.Codec("codecgen_options", values, &codec.CborHandle{IndefiniteLength: true, TimeRFC3339: true})
	stored.Codec("codecgen_options", values, &codec.BincHandle{AsSymbols: 1})
	stored.Codec("codecgen_options", values, &codec.SimpleHandle{EncZeroValuesAsNil: true})
}
