package kiln

import "io"

// A TruncatedError says that a stream ends within a record, as a log does whose writer was killed.
// In every format it is the cause of the [*Error] that Values and Elements end with, and
// [errors.Is] finds [io.ErrUnexpectedEOF] in it.
//
//	if torn, ok := errors.AsType[*kiln.TruncatedError](err); ok {
//		err = file.Truncate(torn.Offset) // once the tail has been copied aside, since damage can look the same
//	}
type TruncatedError struct {
	_ struct{} // as in Limits

	// Offset is where the good data ends. It counts the bytes as the reader gave them,
	// with any byte order mark, and before any change of character set.
	// It is -1 where a CharsetReader hides that count.
	Offset int64
	// Err is the format's own account of what is missing, or nil.
	Err error
}

// Error returns the message of Err, if there is one.
func (e *TruncatedError) Error() string {
	if e.Err == nil {
		return "unexpected EOF: the input is cut off"
	}
	return e.Err.Error()
}

// Is reports whether target is [io.ErrUnexpectedEOF].
func (e *TruncatedError) Is(target error) bool { return target == io.ErrUnexpectedEOF }

// Unwrap returns Err.
func (e *TruncatedError) Unwrap() error { return e.Err }
