package stream

import "github.com/kiln/kiln"

// Truncated returns the error for a stream that ends within the given record, whose good data ends at offset.
func Truncated(record, offset int64) *kiln.Error {
	return &kiln.Error{Kind: kiln.KindSyntax, Record: record, Offset: offset, Err: &kiln.TruncatedError{Offset: offset}}
}
