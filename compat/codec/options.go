package codec

import (
	"reflect"
	"strings"
	"time"
)

// EncodeOptions are those that all formats have for writing.
type EncodeOptions struct {
	// WriterBufferSize has no effect: each value is written in one call.
	WriterBufferSize int
	// ChanRecvTimeout is how long a channel's elements are waited for.
	// With 0 only those that are ready are taken; if it is negative, all until the channel is closed.
	ChanRecvTimeout time.Duration
	// StructToArray writes structs as arrays of their fields.
	StructToArray bool
	// Canonical sorts the keys of maps and structs, so that equal values give equal bytes.
	Canonical bool
	// CheckCircularRef is always in force: a cycle is an error.
	CheckCircularRef bool
	// RecursiveEmptyCheck has omitempty leave out slices and maps without elements
	// too, and pointers and interfaces that lead to something empty.
	RecursiveEmptyCheck bool
	// Raw allows values of type Raw.
	Raw bool
	// StringToRaw writes strings as bytes.
	StringToRaw bool
	// OptimumSize writes CBOR's floats in the fewest bytes that keep their value.
	OptimumSize bool
	// NoAddressableReadonly is always in force: a value without an address is copied before it is given one.
	NoAddressableReadonly bool
}

// DecodeOptions are those that all formats have for reading.
type DecodeOptions struct {
	// MapType is what a map becomes in a nil interface. The default is map[any]any.
	MapType reflect.Type
	// SliceType is what an array becomes in a nil interface. The default is []any.
	SliceType reflect.Type
	// MaxInitLen has no effect: a claimed length is checked against the input before much is allocated for it.
	MaxInitLen int
	// ReaderBufferSize, if positive, lets a Decoder read so many bytes ahead. Otherwise it stops at the end of each value.
	ReaderBufferSize int
	// MaxDepth is the level of nesting that is an error. The default is 1024.
	MaxDepth int16
	// ErrorIfNoField makes a member that no field takes an error.
	ErrorIfNoField bool
	// ErrorIfNoArrayExpand makes input that is too long for a Go array an error.
	ErrorIfNoArrayExpand bool
	// SignedInteger makes every integer an int64 in a nil interface.
	SignedInteger bool
	// MapValueReset reads a map's value into a zero one, and not over the one that its key has.
	MapValueReset bool
	// SliceElementReset zeroes each element of a slice or an array before it is read.
	SliceElementReset bool
	// InterfaceReset reads into every interface as if it were nil, and not into what it holds.
	InterfaceReset bool
	// InternString has no effect: the strings of one call are cut from shared blocks.
	InternString bool
	// PreferArrayOverSlice makes an array a Go array in a nil interface.
	PreferArrayOverSlice bool
	// DeleteOnNilMapValue has no effect, as in go-codec.
	DeleteOnNilMapValue bool
	// RawToString makes bytes a string in a nil interface.
	RawToString bool
	// ZeroCopy lets strings and bytes point into the input, if that is no stream.
	ZeroCopy bool
	// PreferPointerForStructOrArray puts a pointer in a nil interface for an extension whose type is a struct or an array.
	PreferPointerForStructOrArray bool
	// ValidateUnicode makes a string that is not valid UTF-8 an error.
	ValidateUnicode bool
}

// RPCOptions are for the codecs of package net/rpc.
type RPCOptions struct {
	// RPCNoBuffer keeps a codec from reading beyond the message in hand.
	RPCNoBuffer bool
}

// TypeInfos say which struct tags are read.
type TypeInfos struct{ tags string }

// NewTypeInfos returns TypeInfos for some tag keys. The first that a field has counts.
func NewTypeInfos(tags []string) *TypeInfos {
	const noTag = "-" // since an empty list would stand for the default
	if keys := strings.Fields(strings.Join(tags, " ")); len(keys) > 0 {
		return &TypeInfos{strings.Join(keys, ",")}
	}
	return &TypeInfos{noTag}
}
