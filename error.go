package kiln

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/kiln/kiln/internal/kernel/excerpt"
)

// An Error says what went wrong and where. [errors.As] finds one in every
// error that Kiln itself makes, except that package json/v2 has the standard package's errors.
type Error struct {
	_ struct{} // as in Limits

	// Kind says what sort of error it is.
	Kind Kind
	// Record is the number of the value or element concerned, counted from 1, in Values,
	// Elements, EncodeSeq and the Decoders of CSV and the binary formats. Elsewhere it is 0.
	Record int64
	// Offset counts the bytes of input before the place, and is 0 when encoding.
	Offset int64
	// Line and Column count from 1, Column in characters. They are 0 where there is no input text.
	Line, Column int
	// Path leads to the value, as in orders[3].price. It is empty at the top.
	// An ellipsis stands for what follows the first 128 bytes of a key, and for the middle of a path of over 1 KiB.
	Path string
	// Type is the Go type concerned, if there is one.
	Type reflect.Type
	// Err is the cause.
	Err error
}

// Error returns the cause's message, followed by the place.
func (e *Error) Error() string {
	message := e.Kind.String()
	if e.Err != nil {
		message = excerpt.Message(e.Err.Error())
	}
	var place []string
	if e.Record > 0 {
		place = append(place, fmt.Sprintf("record %d", e.Record))
	}
	if e.Line > 0 {
		place = append(place, fmt.Sprintf("line %d, column %d", e.Line, e.Column))
	} else if e.Offset > 0 {
		place = append(place, fmt.Sprintf("offset %d", e.Offset))
	}
	if e.Path != "" {
		place = append(place, "at "+shorten(e.Path))
	}
	if len(place) == 0 {
		return message
	}
	return message + " (" + strings.Join(place, ", ") + ")"
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

// shorten keeps the ends of a path that is too long to read.
func shorten(path string) string {
	const end = 80
	if len(path) <= 3*end {
		return path
	}
	return excerpt.Ends(path, end)
}

// Kind sorts errors by what a caller can do about them.
type Kind uint8

// The kinds of error. A later release may add more.
const (
	KindSyntax       Kind = iota + 1 // the input is malformed or cut off
	KindTypeMismatch                 // a value does not fit its Go type
	KindLimit                        // one of the [Limits] was passed
	KindUnknownField                 // a key matches no field, and the options forbid that
	KindMissingField                 // a required field is absent
	KindDuplicateKey                 // a key is repeated, and the options forbid that
	KindUnsupported                  // the format cannot hold a Go type or value
	KindMarshaler                    // a type's marshal method failed, or wrote something malformed
	KindUsage                        // a tag, an option or an argument is wrong
)

var kindNames = [...]string{
	KindSyntax:       "syntax error",
	KindTypeMismatch: "type mismatch",
	KindLimit:        "limit passed",
	KindUnknownField: "unknown field",
	KindMissingField: "missing field",
	KindDuplicateKey: "duplicate key",
	KindUnsupported:  "unsupported type or value",
	KindMarshaler:    "marshaler failed",
	KindUsage:        "wrong usage",
}

// String describes the kind in a few words.
func (k Kind) String() string {
	if k == 0 || int(k) >= len(kindNames) {
		return fmt.Sprintf("Kind(%d)", k)
	}
	return kindNames[k]
}
