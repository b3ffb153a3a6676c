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
