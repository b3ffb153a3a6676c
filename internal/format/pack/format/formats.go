package format

import (
	"math"
	"sync"

	"github.com/kiln/kiln/internal/model/schema"
)

// The formats.
var (
	MessagePack = newMessagePack()
	CBOR        = newCBOR()
	Binc        = newBinc()
	Simple      = newSimple()

	All = [Count]*Format{MessagePack, CBOR, Binc, Simple}
)

// newMessagePack follows github.com/msgpack/msgpack, spec.md.
func newMessagePack() *Format {
	f := &Format{ID: MessagePackID, Schema: schema.MessagePack}
	f.defineValues(0x00, SmallLead, 0, 127)
	f.defineValues(0x80, MapLead, 0, 15)
	f.defineValues(0x90, ArrayLead, 0, 15)
	f.defineValues(0xa0, StringLead, 0, 31)
	f.define(0xc0, NullLead, 0, 0)
	f.defineValues(0xc2, BoolLead, 0, 1)
	f.defineWidths(0xc4, BytesLead, 1, 2, 4)
	f.defineWidths(0xc7, ExtLead, 1, 2, 4)
	f.defineWidths(0xca, FloatLead, 4, 8)
	f.defineWidths(0xcc, UintLead, widths...)
	f.defineWidths(0xd0, SignedLead, widths...)
	for n := range byte(5) {
		f.define(0xd4+n, ExtLead, 0, 1<<n)
	}
	f.defineWidths(0xd9, StringLead, 1, 2, 4)
	f.defineWidths(0xdc, ArrayLead, 2, 4)
	f.defineWidths(0xde, MapLead, 2, 4)
	f.defineValues(0xe0, SmallLead, -32, -1)
	return f.derive()
}

// Break ends a CBOR value of indefinite length.
const Break = 0xff

// The lead bytes that start one.
const openBytes, openString, openArray, openMap = 0x5f, 0x7f, 0x9f, 0xbf

// newCBOR follows RFC 8949, section 3.
func newCBOR() *Format {
	f := &Format{ID: CBORID, Schema: schema.CBOR, ChecksText: true}
	for major, class := range []Class{UintLead, InverseLead, BytesLead, StringLead, ArrayLead, MapLead, TagLead} {
		first := byte(major << 5)
		f.defineValues(first, class, 0, 23)
		f.defineWidths(first+24, class, widths...)
	}
	// The integers from -24 to 23 are all in their lead bytes.
	for n := range byte(24) {
		f.define(0x00+n, SmallLead, 0, n)
		f.define(0x20+n, SmallLead, 0, ^n)
	}
	// Indefinite lengths, of section 3.2.
	f.define(openBytes, OpenLead, 0, uint8(Bytes))
	f.define(openString, OpenLead, 0, uint8(String))
	f.define(openArray, OpenLead, 0, uint8(Array))
	f.define(openMap, OpenLead, 0, uint8(Map))
	// Simple values and floats, of section 3.3.
	f.defineValues(0xe0, SimpleLead, 0, 19)
	f.defineValues(0xf4, BoolLead, 0, 1)
	f.define(0xf6, NullLead, 0, 0)
	f.define(0xf7, UndefinedLead, 0, 23)
	f.defineWidths(0xf8, SimpleLead, 1)
	f.defineWidths(0xf9, FloatLead, 2, 4, 8)
	f.define(Break, BreakLead, 0, 0)
	return f.derive()
}

// floatConstants are the floats that Binc writes in one byte, from bincNaN on.
var floatConstants = [...]float64{math.NaN(), math.Inf(1), math.Inf(-1), 0}

const (
	bincNaN, bincInf, bincMinusInf, bincZero = 0x03, 0x04, 0x05, 0x06

	bincShortFloat64 = 0x3b
	bincSymbol       = 0xb0
	bincWideID       = 0x08
	bincDefinition   = 0x04
)

// newBinc follows github.com/ugorji/binc, SPEC.md, as far as go-codec does.
func newBinc() *Format {
	f := &Format{ID: BincID, Schema: schema.Binc}
	f.define(0x00, NullLead, 0, 0)
	f.defineValues(0x01, BoolLead, 0, 1)
	f.defineValues(bincNaN, ConstantLead, 0, len(floatConstants)-1)
	f.defineValues(0x07, SmallLead, 0, 0)
	f.defineValues(0x08, SmallLead, -1, -1)
	f.defineValues(0x90, SmallLead, 1, 16)
	f.defineWidths(0x10, UintLead, 1, 2, 3, 4, 5, 6, 7, 8)
	f.defineWidths(0x20, MagnitudeLead, 1, 2, 3, 4, 5, 6, 7, 8)
	f.define(0x31, FloatLead, 4, 0)
	f.define(0x33, FloatLead, 8, 0)
	f.define(0x39, ShortLead, 1, 4)
	f.define(bincShortFloat64, ShortLead, 1, 8)
	for first, class := range map[byte]Class{0x40: StringLead, 0x50: BytesLead, 0x60: ArrayLead, 0x70: MapLead, 0xf0: ExtLead} {
		f.defineWidths(first, class, widths...)
		f.defineValues(first+4, class, 0, 11)
	}
	f.defineValues(0x80, TimeLead, 0, 15)
	// A symbol's lead has flags for an id of two bytes and for a definition, and then the width of that text's length.
	for flags := range byte(16) {
		lengthWidth := widths[flags&3]
		if flags&bincDefinition == 0 {
			lengthWidth = 0
		}
		f.define(bincSymbol|flags, SymbolLead, 1+flags/bincWideID, lengthWidth)
	}
	f.derive()

	// go-codec does not always take the fewest bytes. From three on, a positive
	// integer keeps a clear top bit unless it fills four or eight, and a negative one takes four or eight.
	for length := 17; length <= 64; length++ {
		whole := 32 * ((length + 31) / 32)
		f.Uints[length] = f.form(UintLead, largest(min(length+1, whole)))
		f.Negatives[length] = f.form(MagnitudeLead, largest(whole))
	}
	return f
}

// newSimple follows go-codec, since SPEC-simple.md has the wrong widths.
func newSimple() *Format {
	f := &Format{ID: SimpleID, Schema: schema.Simple}
	f.define(0x01, NullLead, 0, 0)
	f.defineValues(0x02, BoolLead, 0, 1)
	f.defineWidths(0x04, FloatLead, 4, 8)
	f.defineWidths(0x08, UintLead, widths...)
	f.defineWidths(0x0c, MagnitudeLead, widths...)
	f.defineWidths(0x18, TimeLead, 1)
	for n, class := range []Class{StringLead, BytesLead, ArrayLead, MapLead, ExtLead} {
		f.defineWidths(0xd8+byte(8*n), class, 0, 1, 2, 4, 8)
	}
	return f.derive()
}

// A Variant is a way in which go-codec writes MessagePack.
type Variant uint8

const (
	// OldSpec has neither str 8 nor bin nor extensions, so bytes are written as strings.
	OldSpec Variant = 1 << iota
	// KeepSign writes a signed Go type in a signed form even where it is positive.
	KeepSign
	// NoFixInts gives every integer a lead byte of its own.
	NoFixInts

	// Variants counts the combinations.
	Variants = 1 << iota
)

// Index is unique among the formats: first come those of All, then the variants, then LaxCBOR.
const (
	laxCBORIndex = Count + Variants
	Indexes      = laxCBORIndex + 1
)

var variants [Variants]struct {
	once   sync.Once
	format *Format
}

// MessagePackAs returns a MessagePack that reads like any other, and has other tables for writing.
func MessagePackAs(v Variant) *Format {
	variants[v].once.Do(func() { variants[v].format = newVariant(v) })
	return variants[v].format
}

// Variant reports whether f came from MessagePackAs, and with what.
func (f *Format) Variant() (v Variant, ok bool) {
	return Variant(f.Index - Count), Count <= f.Index && f.Index < laxCBORIndex
}

func newVariant(v Variant) *Format {
	const str8 = 0xd9
	// The tables for writing are derived without the leads that the variant avoids. Those for reading then get them back.
	f := &Format{ID: MessagePackID, Schema: MessagePack.Schema, Leads: MessagePack.Leads}
	for c, lead := range f.Leads {
		if v&OldSpec != 0 && c == str8 || v&NoFixInts != 0 && lead.Class == SmallLead {
			f.Leads[c] = Lead{}
		}
	}
	f.derive()
	f.Index, f.Leads, f.Words = Count+uint8(v), MessagePack.Leads, MessagePack.Words
	if v&OldSpec != 0 {
		f.heads[BytesLead] = f.heads[StringLead]
	}
	if v&KeepSign == 0 {
		return f
	}
	signed := *f // whose Unsigned still points to f
	for length := range signed.Uints {
		signed.Uints[length] = f.form(SignedLead, largest(min(length+1, 64)))
	}
	for n := range uint64(len(signed.Smalls)) {
		if n > 127 || v&NoFixInts != 0 {
			signed.Smalls[n] = shortEntry(f.form(SignedLead, n<<1).append(nil, n))
		}
	}
	return &signed
}

// LaxCBOR returns a CBOR whose strings need not be UTF-8, and may be read from bytes.
var LaxCBOR = sync.OnceValue(func() *Format {
	f := *CBOR
	f.Index, f.ChecksText = laxCBORIndex, false
	return &f
})
