// Package format knows the bytes of MessagePack, CBOR, Binc and Simple, and
// nothing of Go types.
//
// In all four, a value starts with a lead byte that gives its class, and either
// holds a small number or says how many big-endian bytes hold one. So a format
// is described by a table of its 256 lead bytes, from which the tables for
// writing are derived. One set of primitives then serves all four, with a load
// from a table where code for one format would have a chain of branches.
package format

import (
	"math/bits"

	"github.com/kiln/kiln/internal/model/schema"
)

// An ID tells the formats apart, where a table is not enough.
type ID uint8

const (
	MessagePackID ID = iota
	CBORID
	BincID
	SimpleID

	Count = 4
)

// A Class says what a lead byte starts, and what its number means.
//
// Code tests for ranges of classes, so their order matters. From NullLead to FloatLead a value ends with
// its number, and from StringLead to MapLead the number is a length, which MapLead, last, counts in pairs.
type Class uint8

const (
	Reserved Class = iota
	NullLead
	UndefinedLead
	BoolLead      // Value is 0 or 1
	SmallLead     // Value is the integer, as an int8
	UintLead      // the number is the integer
	SignedLead    // the number is the integer in two's complement
	InverseLead   // the integer is -1 less the number
	MagnitudeLead // the integer is 0 less the number
	FloatLead     // the number is the bits of a float of that width
	ShortLead     // the number counts the leading bytes that follow of a float Value bytes wide
	ConstantLead  // Value indexes floatConstants
	StringLead    // the number, plus Value, is the length
	BytesLead
	ArrayLead
	MapLead
	OpenLead // Value is the Kind, and a break ends it
	BreakLead
	ExtLead    // as StringLead, and one byte of tag follows
	TimeLead   // as StringLead
	TagLead    // the number, plus Value, is the tag
	SimpleLead // the number, plus Value, is the simple value
	SymbolLead // the number is the id; if Value is not 0, a length of so many bytes and the text follow
)

// A Lead describes a lead byte.
type Lead struct {
	Class Class
	Width uint8 // of the number that follows
	Shift uint8 // 64 less the bits of that number
	Value uint8
}

// A LeadWord is a Lead that takes one load, where each field of a Lead in a table takes three instructions.
type LeadWord uint32

// Word packs l.
func (l Lead) Word() LeadWord {
	return LeadWord(l.Class) | LeadWord(l.Shift)<<8 | LeadWord(l.Value)<<16 | LeadWord(l.Width)<<24
}

// Lead unpacks w.
func (w LeadWord) Lead() Lead { return Lead{Class(w), uint8(w >> 24), uint8(w >> 8), uint8(w >> 16)} }

// Class returns the class of w's Lead.
func (w LeadWord) Class() Class { return Class(w) }

// A Format is one format's tables.
type Format struct {
	Leads [256]Lead
	Words [256]LeadWord // the same

	Writing

	// Unsigned has the tables for unsigned Go types. It is the format itself, except under KeepSign.
	Unsigned *Format

	ID     ID
	Index  uint8
	Schema *schema.Format
	// ChecksText says that strings must be valid UTF-8, and that bytes are no strings.
	ChecksText bool

	forms [SymbolLead + 1][]leadForm // by class, shortest first
	// heads has the shortest form of each class for every number below 256, and then for each length in bits.
	heads [SymbolLead + 1]*[256 + 65]Form
}

// Writing is the tables by which the commonest values are written.
type Writing struct {
	// Strings, Arrays, Maps and Smalls have the encoding of each length or
	// integer below 256 in their three low bytes, and its size in the highest.
	Strings, Arrays, Maps, Smalls [256]uint32
	// LongString is the lead byte of a string with a length of two bytes.
	LongString byte
	// Uints has the form of an integer from 256 on by its length in bits.
	// Negatives has that of n below -MaxSmallNegative by the length of ^n + NegativeBias.
	Uints, Negatives [65]Form
	// NegativeFlip turns that number into the one that is written.
	NegativeBias, NegativeFlip uint64
	MaxSmallNegative           int64
	SmallNegatives             [64]byte // the lead byte of -n

	Null, False, True byte
	Float32, Float64  byte
	HasShortFloats    bool
}

// A Form is a lead byte and the width of the number after it.
type Form struct{ Lead, Width, Shift uint8 }

type leadForm struct {
	Form
	value uint8
}

// Name returns the name of the format's package.
func (f *Format) Name() string { return f.Schema.Name }

// widths are those that most classes come in.
var widths = []uint8{1, 2, 4, 8}

func (f *Format) define(lead byte, class Class, width, value uint8) {
	f.Leads[lead] = Lead{class, width, 64 - 8*width, value}
}

// defineValues gives the lead bytes from first on the values from low to high.
func (f *Format) defineValues(first byte, class Class, low, high int) {
	for v := low; v <= high; v++ {
		f.define(first+byte(v-low), class, 0, uint8(v))
	}
}

// defineWidths gives the lead bytes from first on some widths.
func (f *Format) defineWidths(first byte, class Class, widths ...uint8) {
	for n, width := range widths {
		f.define(first+byte(n), class, width, 0)
	}
}

// derive fills in the tables for writing, with the shortest form of everything.
func (f *Format) derive() *Format {
	f.Index, f.Unsigned = uint8(f.ID), f
	for c, lead := range f.Leads {
		f.Words[c] = lead.Word()
	}
	// Going by width puts the shortest forms first.
	for width := range uint8(9) {
		for c, lead := range f.Leads {
			if lead.Width == width {
				f.forms[lead.Class] = append(f.forms[lead.Class], leadForm{Form{byte(c), width, lead.Shift}, lead.Value})
			}
		}
	}
	f.Null, f.False, f.True = f.form(NullLead, 0).Lead, f.form(BoolLead, 0).Lead, f.form(BoolLead, 1).Lead
	f.Float32, f.Float64 = f.form(FloatLead, 1<<31).Lead, f.form(FloatLead, 1<<63).Lead

	for _, class := range []Class{UintLead, InverseLead, StringLead, BytesLead, ArrayLead, MapLead, ExtLead, TimeLead, TagLead, SimpleLead} {
		forms := new([256 + 65]Form)
		for n := range 256 {
			forms[n] = f.form(class, uint64(n))
		}
		for length := range 65 {
			forms[256+length] = f.form(class, largest(length))
		}
		f.heads[class] = forms
	}
	f.HasShortFloats = len(f.forms[ShortLead]) > 0
	f.LongString = f.form(StringLead, 256).Lead
	for n := range uint64(256) {
		f.Strings[n] = shortEntry(f.AppendHead(nil, StringLead, n))
		f.Arrays[n] = shortEntry(f.AppendHead(nil, ArrayLead, n))
		f.Maps[n] = shortEntry(f.AppendHead(nil, MapLead, n))
		f.Smalls[n] = shortEntry(f.AppendHead(nil, UintLead, n))
	}
	for _, small := range f.forms[SmallLead] {
		if n := int64(int8(small.value)); n >= 0 {
			f.Smalls[n] = shortEntry([]byte{small.Lead})
		} else {
			f.SmallNegatives[-n], f.MaxSmallNegative = small.Lead, max(f.MaxSmallNegative, -n)
		}
	}

	// Each format has one of three ways to write a negative integer. The bias and the flip turn CBOR's into the others.
	negative, signBits := InverseLead, 0
	if len(f.forms[MagnitudeLead]) > 0 {
		negative, f.NegativeBias = MagnitudeLead, 1
	} else if len(f.forms[SignedLead]) > 0 {
		negative, f.NegativeFlip, signBits = SignedLead, 1<<64-1, 1
	}
	for length := range 65 {
		f.Uints[length] = f.form(UintLead, largest(length))
		f.Negatives[length] = f.form(negative, largest(min(length+signBits, 64)))
	}
	return f
}

// shortEntry returns up to three bytes as an entry of the tables for numbers below 256.
func shortEntry(b []byte) (word uint32) {
	for n, c := range b {
		word |= uint32(c) << (8 * n)
	}
	return word | uint32(len(b))<<24
}

// largest returns the largest number of some length in bits.
func largest(length int) uint64 { return 1<<length - 1 }

// form returns the shortest form of a class that holds n, or the zero Form if there is none.
func (f *Format) form(class Class, n uint64) Form {
	for _, form := range f.forms[class] {
		if form.Width == 0 && uint64(form.value) == n || form.Width > 0 && bits.Len64(n) <= 8*int(form.Width) {
			return form.Form
		}
	}
	return Form{}
}

// Holds reports whether the format has a form for a length.
func (f *Format) Holds(length int) bool { return f.ID != MessagePackID || uint64(length) < 1<<32 }
