package num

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
