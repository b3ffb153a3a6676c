//go:build go1.27 && goexperiment.jsonv2

package json

import (
	"encoding/json/jsontext"
	std "encoding/json/v2"
)

// These are the standard package's own types, so values pass freely between the two.
type (
	// Options is one option or a set of them, from this package, jsontext or encoding/json. Later ones override earlier ones.
	Options = std.Options
	// A SemanticError says that a JSON value and a Go value do not fit each other, and where.
	SemanticError = std.SemanticError

	// Marshaler is a type that returns its own JSON.
	Marshaler = std.Marshaler
	// MarshalerTo is a type that writes itself to an encoder. The encoder's offset, depth and pointer start at this value.
	MarshalerTo = std.MarshalerTo
	// Unmarshaler is a type that reads its own JSON. It must copy what it keeps.
	Unmarshaler = std.Unmarshaler
	// UnmarshalerFrom is a type that reads itself from a decoder. That holds only the one value.
	UnmarshalerFrom = std.UnmarshalerFrom

	// Marshalers is a list of functions that write values of certain types: see [WithMarshalers].
	Marshalers = std.Marshalers
	// Unmarshalers is a list of functions that read values of certain types: see [WithUnmarshalers].
	Unmarshalers = std.Unmarshalers
)

// ErrUnknownName is the cause of a [SemanticError] for a member that [RejectUnknownMembers] forbids.
var ErrUnknownName = std.ErrUnknownName

// DefaultOptionsV2 returns the defaults, which undo the options that give encoding/json's behaviour.
func DefaultOptionsV2() Options { return std.DefaultOptionsV2() }

// JoinOptions returns one set of all the options in srcs.
func JoinOptions(srcs ...Options) Options { return std.JoinOptions(srcs...) }

// GetOption returns the value that opts have for the option of a setter, and whether they have one.
func GetOption[T any](opts Options, setter func(T) Options) (T, bool) {
	return std.GetOption(opts, setter)
}

// Deterministic sorts the members of maps by their names.
func Deterministic(v bool) Options { return std.Deterministic(v) }

// FormatNilSliceAsNull writes a nil slice as null, where it would be [] or "".
func FormatNilSliceAsNull(v bool) Options { return std.FormatNilSliceAsNull(v) }

// FormatNilMapAsNull writes a nil map as null, where it would be {}.
func FormatNilMapAsNull(v bool) Options { return std.FormatNilMapAsNull(v) }

// OmitZeroStructFields treats every field as if it were tagged omitzero. Calls with it use the engine, and no generated code.
func OmitZeroStructFields(v bool) Options { return std.OmitZeroStructFields(v) }

// MatchCaseInsensitiveNames matches names to fields whatever their case, hyphens and underscores.
func MatchCaseInsensitiveNames(v bool) Options { return std.MatchCaseInsensitiveNames(v) }

// RejectUnknownMembers makes a member that matches no field an error.
func RejectUnknownMembers(v bool) Options { return std.RejectUnknownMembers(v) }

// StringifyNumbers writes and reads numbers as strings. Calls with it go to the standard package.
func StringifyNumbers(v bool) Options { return std.StringifyNumbers(v) }

// WithMarshalers has functions write the values of their types. Calls with it go to the standard package.
func WithMarshalers(v *Marshalers) Options { return std.WithMarshalers(v) }

// WithUnmarshalers has functions read the values of their types. Calls with it go to the standard package.
func WithUnmarshalers(v *Unmarshalers) Options { return std.WithUnmarshalers(v) }

// MarshalFunc returns a list of one function, which returns the JSON of a T.
func MarshalFunc[T any](fn func(T) ([]byte, error)) *Marshalers { return std.MarshalFunc(fn) }

// MarshalToFunc returns a list of one function, which writes a T to an encoder, or declines with errors.ErrUnsupported.
func MarshalToFunc[T any](fn func(*jsontext.Encoder, T) error) *Marshalers {
	return std.MarshalToFunc(fn)
}

// JoinMarshalers returns one list of all the functions in ms. The first that takes a value counts.
func JoinMarshalers(ms ...*Marshalers) *Marshalers { return std.JoinMarshalers(ms...) }

// UnmarshalFunc returns a list of one function, which reads JSON into a T. That is a pointer or an interface.
func UnmarshalFunc[T any](fn func([]byte, T) error) *Unmarshalers { return std.UnmarshalFunc(fn) }

// UnmarshalFromFunc is [UnmarshalFunc] for a function that reads from a decoder, or declines with errors.ErrUnsupported.
func UnmarshalFromFunc[T any](fn func(*jsontext.Decoder, T) error) *Unmarshalers {
	return std.UnmarshalFromFunc(fn)
}

// JoinUnmarshalers returns one list of all the functions in us. The first that takes a value counts.
func JoinUnmarshalers(us ...*Unmarshalers) *Unmarshalers { return std.JoinUnmarshalers(us...) }
