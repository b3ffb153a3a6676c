package stream

import "github.com/kiln/kiln"

// Truncated returns the error, still without its place, for a stream whose good data ends at an offset.
func Truncated(good int64) *kiln.Error {
	return &kiln.Error{Kind: kiln.KindSyntax, Err: &kiln.TruncatedError{Offset: good}}
}
