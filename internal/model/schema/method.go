package schema

import (
	"cmp"
	"iter"
	"strings"
)

// A Method is one of the methods that change how a type is treated, or a set of them.
type Method uint64

// Fingerprints hold these values, so a change of them makes generated code stale.
const (
	MarshalJSON Method = 1 << iota
	UnmarshalJSON
	MarshalText
	UnmarshalText
	MarshalJSONTo
	UnmarshalJSONFrom
	IsZero
	MarshalBinary
	UnmarshalBinary
	MarshalKiln
	UnmarshalKiln
	MarshalXML
	UnmarshalXML
	MarshalXMLAttr
	UnmarshalXMLAttr
	MarshalKilnXML   // MarshalXML, with the Encoder of Kiln's own package
	UnmarshalKilnXML // UnmarshalXML, with its Decoder

	// These are roles, which [Rules.Signatures] give to the methods of another library.
	MarshalHook    // writes the value through that library's own encoder
	UnmarshalHook  // reads it through its decoder
	IsDefined      // reports whether there is a value to write
	MarshalExtra   // writes the members of a struct that no field has
	ExtraMap       // returns those members
	UnmarshalExtra // takes one of them
	MapBySlice     // marks a slice of alternating keys and values

	MarshalCSV        // with a string, as gocarina/gocsv has it
	UnmarshalCSV      // likewise
	MarshalCSVBytes   // MarshalCSV with bytes, as jszwec/csvutil has it
	UnmarshalCSVBytes // likewise
	MarshalCBOR
	UnmarshalCBOR
	MarshalMsgpack
	UnmarshalMsgpack
	MarshalMsg
	UnmarshalMsg
	AppendText

	NoMethod Method = 0

	// writers and readers are the methods that give a type a form of its own in some format.
	writers = MarshalJSON | MarshalJSONTo | MarshalText | AppendText | MarshalBinary | MarshalKiln | xmlWriters |
		MarshalCSV | MarshalCSVBytes | MarshalCBOR | MarshalMsgpack | MarshalMsg
	readers = UnmarshalJSON | UnmarshalJSONFrom | UnmarshalText | UnmarshalBinary | UnmarshalKiln | xmlReaders |
		UnmarshalCSV | UnmarshalCSVBytes | UnmarshalCBOR | UnmarshalMsgpack | UnmarshalMsg
)

// A Signature spells a method for front ends that have no interface to test against.
type Signature struct {
	Method Method
	Name   string
	// Func is the method's type, with full package paths and no parameter names.
	Func string
}

// Signatures lists every Method that is no role.
var Signatures = []Signature{
	{MarshalJSON, "MarshalJSON", "func() ([]uint8, error)"},
	{UnmarshalJSON, "UnmarshalJSON", "func([]uint8) (error)"},
	{MarshalText, "MarshalText", "func() ([]uint8, error)"},
	{UnmarshalText, "UnmarshalText", "func([]uint8) (error)"},
	{MarshalJSONTo, "MarshalJSONTo", "func(*encoding/json/jsontext.Encoder) (error)"},
	{UnmarshalJSONFrom, "UnmarshalJSONFrom", "func(*encoding/json/jsontext.Decoder) (error)"},
	{IsZero, "IsZero", "func() (bool)"},
	{MarshalBinary, "MarshalBinary", "func() ([]uint8, error)"},
	{UnmarshalBinary, "UnmarshalBinary", "func([]uint8) (error)"},
	{MarshalKiln, "MarshalKiln", "func(*" + Module + ".Writer) (error)"},
	{UnmarshalKiln, "UnmarshalKiln", "func(*" + Module + ".Reader) (error)"},
	{MarshalXML, "MarshalXML", "func(*encoding/xml.Encoder, encoding/xml.StartElement) (error)"},
	{UnmarshalXML, "UnmarshalXML", "func(*encoding/xml.Decoder, encoding/xml.StartElement) (error)"},
	{MarshalXMLAttr, "MarshalXMLAttr", "func(encoding/xml.Name) (encoding/xml.Attr, error)"},
	{UnmarshalXMLAttr, "UnmarshalXMLAttr", "func(encoding/xml.Attr) (error)"},
	{MarshalKilnXML, "MarshalXML", "func(*" + Module + "/xml.Encoder, encoding/xml.StartElement) (error)"},
	{UnmarshalKilnXML, "UnmarshalXML", "func(*" + Module + "/xml.Decoder, encoding/xml.StartElement) (error)"},
	{MarshalCSV, "MarshalCSV", "func() (string, error)"},
	{UnmarshalCSV, "UnmarshalCSV", "func(string) (error)"},
	{MarshalCSVBytes, "MarshalCSV", "func() ([]uint8, error)"},
	{UnmarshalCSVBytes, "UnmarshalCSV", "func([]uint8) (error)"},
	{MarshalCBOR, "MarshalCBOR", "func() ([]uint8, error)"},
	{UnmarshalCBOR, "UnmarshalCBOR", "func([]uint8) (error)"},
	{MarshalMsgpack, "MarshalMsgpack", "func() ([]uint8, error)"},
	{UnmarshalMsgpack, "UnmarshalMsgpack", "func([]uint8) (error)"},
	{MarshalMsg, "MarshalMsg", "func([]uint8) ([]uint8, error)"},
	{UnmarshalMsg, "UnmarshalMsg", "func([]uint8) ([]uint8, error)"},
	{AppendText, "AppendText", "func([]uint8) ([]uint8, error)"},
}

// String returns the name of a single method. See [Rules.MethodName] for one that has a role.
func (m Method) String() string {
	for _, s := range Signatures {
		if s.Method == m {
			return s.Name
		}
	}
	return cmp.Or(roleNames[m], "NoMethod")
}

var roleNames = map[Method]string{MarshalHook: "MarshalHook", UnmarshalHook: "UnmarshalHook"}

// Has reports whether the set holds any of the given methods.
func (m Method) Has(methods Method) bool { return m&methods != 0 }

// each yields the single methods of a set.
func (m Method) each() iter.Seq[Method] {
	return func(yield func(Method) bool) {
		for rest := m; rest != 0; rest &= rest - 1 {
			if !yield(rest & -rest) {
				return
			}
		}
	}
}

// IsOutput reports whether a file name is that of a generated file. A method
// declared in one only leads back into Kiln, so both front ends leave it out.
func IsOutput(file string) bool {
	return strings.HasSuffix(file, "_kiln.go") || strings.HasSuffix(file, "_kiln_test.go")
}
