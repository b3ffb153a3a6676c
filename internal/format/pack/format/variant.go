package format

import "sync"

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
	signed := *f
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
