package codec

import (
	"reflect"
)

// A JsonHandle is for go-codec's dialect of JSON, in which a key may be any value.
type JsonHandle struct {
	BasicHandle
	// Indent is the number of spaces for each level, or of tabs if it is negative.
	Indent int8
	// IntegerAsString puts integers in quotes: all of them if it is 'A', and those beyond 2^53 if it is 'L'.
	IntegerAsString byte
	// HTMLCharsAsIs leaves <, > and & unescaped.
	HTMLCharsAsIs bool
	// PreferFloat makes every number a float64 in a nil interface.
	PreferFloat bool
	// TermWhitespace writes a space after each value.
	TermWhitespace bool
	// MapKeyAsString puts keys that are numbers or booleans in quotes, and makes the default MapType map[string]any.
	MapKeyAsString bool
	// RawBytesExt, if set, converts byte slices, which are otherwise written in base64.
	RawBytesExt InterfaceExt
}

// Name returns "json".
func (h *JsonHandle) Name() string { return "json" }

// SetInterfaceExt has a named type written as the value that ext turns it into. The tag is not used. A nil ext undoes that.
func (h *JsonHandle) SetInterfaceExt(rt reflect.Type, tag uint64, ext InterfaceExt) error {
	return h.register(rt, tag, ext)
}

func (h *JsonHandle) own() ownOptions {
	return ownOptions{
		indent: h.Indent, integerAsString: h.IntegerAsString, htmlCharsAsIs: h.HTMLCharsAsIs, preferFloat: h.PreferFloat,
		termWhitespace: h.TermWhitespace, mapKeyAsString: h.MapKeyAsString, rawBytesExt: h.RawBytesExt != nil,
	}
}

// bytesExt is looked up for each use, since it need not be comparable as settings are.
func (h *JsonHandle) bytesExt() InterfaceExt { return h.RawBytesExt }

func bytesExtOf(h Handle) InterfaceExt { return h.(interface{ bytesExt() InterfaceExt }).bytesExt() }
