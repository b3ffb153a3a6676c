// Package num converts between numbers and their decimal text.
//
// Its functions take a buffer and a position in it, and return the position
// after the number. Their results are those of strconv and encoding/json.
package num

// A Status says how parsing a number went.
type Status uint8

const (
	OK         Status = iota
	Malformed         // the text is no JSON number
	OutOfRange        // the number is too large for its type
)

// Room is how many bytes from b[i] on the Put functions may use. The caller
// guarantees them. Those past the returned end may be overwritten too.
const Room = 48

// The layout of IEEE 754 numbers.
const (
	fractionBits64 = 52
	exponentBias64 = 1023
	infinity64     = 0x7ff << fractionBits64
	fractionBits32 = 23
	exponentBias32 = 127
)
