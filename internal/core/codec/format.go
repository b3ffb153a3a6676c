// Package codec is the one implementation of the API that the formats' packages have in common.
//
// A format describes itself by a [Format], and its streams by a [Framing]. A [Config] turns the first into
// Marshal, Append and Unmarshal, and a [Codec] into For. [Encoder], [EncodeSeq] and [Decoder] are the streams.
//
// The type parameters E, K and D are those of package engine, and T is an engine's compiled type. W and R are
// a format's options for writing and for reading, and S is what its small functions need to know of those.
package codec

import (
	"errors"
	"fmt"
	"io"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/core/limit"
)

// A Format is the descriptor of a format: the steps of a call that only it can take.
//
// Options that are passed by pointer escape to the heap, where those of a single call must not go. Copying
// them is too slow for all other calls. So the two steps that every call takes come in both forms.
type Format[T, W, R any] struct {
	Name string
	// MaxSmall is the size of the longest message that small functions read.
	MaxSmall int

	// Append appends v, which is of type t, or returns dst as it came. t is nil if v is.
	Append     func(options *W, dst []byte, t *T, v any) ([]byte, error)
	AppendOnce func(options W, dst []byte, t *T, v any) ([]byte, error)
	// Write is that of a [StreamWriter].
	Write func(options W, w io.Writer, v any) (encodeErr, writeErr error)
	// Problem reports a bad tag, or a type that the format cannot hold, in all that t reaches.
	Problem func(options W, t *T) error

	// Replace, if set, takes the place of Decode, Check and Describe, in a format whose input cannot be checked without its
	// type. It leaves the target as it was after any error. zero says that the target is known to be zero.
	Replace func(options R, data []byte, t *T, pointer any, zero bool) error

	// Decode reads data into the target of pointer, which is of type t. Unless complete is true, data may be malformed.
	Decode     func(options *R, data []byte, t *T, pointer any) (fault *call.Fault, complete bool)
	DecodeOnce func(options R, data []byte, t *T, pointer any) (fault *call.Fault, complete bool)
	// Check returns what is wrong with data, whatever it is decoded into.
	Check func(options R, data []byte) error
	// Describe returns the error for a fault in well-formed data.
	Describe func(options R, data []byte, t *T, fault *call.Fault) error
	// Refuse returns the error for a destination that is nil, no pointer, or of a type with bad tags.
	Refuse func(options R, data []byte, t *T, v any) error
	// Finish makes the user's error of one from the last three, which is
	// an *engine.UserError, or a [*kiln.Error] with an offset in data.
	Finish func(options R, data []byte, err error) error
}

// BadOptions returns the error for the problems with a format's options, of which at least one is not nil.
func BadOptions(format string, problems ...error) error {
	return &kiln.Error{Kind: kiln.KindUsage, Err: fmt.Errorf("%s: bad options: %w", format, errors.Join(problems...))}
}

// TooLong returns the error for a value that passes MaxBytes.
func TooLong(format string, maxBytes int64) *kiln.Error {
	return &kiln.Error{Kind: kiln.KindLimit, Err: errors.New(format + ": " + limit.Bytes(maxBytes))}
}

// InputChanged returns the error for input that Decode has given up on, although Check finds nothing wrong with it.
func InputChanged(format string) *kiln.Error {
	return &kiln.Error{Kind: kiln.KindUsage, Err: errors.New(format + ": the input changed while it was being decoded")}
}
