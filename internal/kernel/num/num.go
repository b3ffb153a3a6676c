// Package num converts numbers to and from decimal text, and times to and from RFC 3339.
//
// Its functions take a buffer and a position in it, and return the position
// after the value. Their results are those of strconv, time and encoding/json.
package num

// A Status says how parsing a number went.
type Status uint8

const (
	OK         Status = iota
	Malformed         // the text is no JSON number
	OutOfRange        // the number is too large for its type
)

// Room is how many bytes from b[i] on the Put functions may use. The caller
// guarantees them, since their stores do not check bounds. They store whole
// words, so the bytes past the returned end may be overwritten too.
const Room = 48

// The layout of IEEE 754 numbers.
const (
	fractionBits64 = 52
	exponentBias64 = 1023
	infinity64     = 0x7ff << fractionBits64
	fractionBits32 = 23
	exponentBias32 = 127
)

// Signed and Unsigned are the integer types.
type (
	Signed interface {
		~int | ~int8 | ~int16 | ~int32 | ~int64
	}
	Unsigned interface {
		~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
	}
)

// Fits reports whether a T can hold n.
func Fits[T Signed | Unsigned](n int64) bool { return int64(T(n)) == n && (T(n) < 0) == (n < 0) }
