package stream

import "github.com/kiln/kiln"

// A Source has records of one type: the values of a stream, or the elements of an array.
type Source interface {
	// More reports whether another record follows.
	More() (bool, error)
	// Decode reads that record into the zero target of pointer. goOn says that the next can be read.
	Decode(pointer any) (goOn bool, err error)
	// CallsUser reports whether decoding may run a user's code, which may keep the pointer.
	CallsUser() bool
}

// Records yields the records of a source, each decoded into a zero T.
func Records[T any](source Source, yield func(T, error) bool) {
	var zero T
	record, mayKeep := new(T), source.CallsUser()
	for {
		if more, err := source.More(); !more {
			if err != nil {
				yield(zero, err)
			}
			return
		}
		if goOn, err := source.Decode(record); !yield(*record, err) || !goOn {
			return
		}
		if mayKeep {
			record = new(T)
		} else {
			*record = zero
		}
	}
}

// OnlyMismatches reports whether an engine's error says no more than that a record does not fit its type.
func OnlyMismatches(err error) bool {
	own, ok := err.(*kiln.Error)
	return ok && (own.Kind == kiln.KindTypeMismatch || own.Kind == kiln.KindUnknownField || own.Kind == kiln.KindMissingField)
}

// Truncated returns the error, still without its place, for a stream whose good data ends at an offset.
func Truncated(good int64) *kiln.Error {
	return &kiln.Error{Kind: kiln.KindSyntax, Err: &kiln.TruncatedError{Offset: good}}
}
