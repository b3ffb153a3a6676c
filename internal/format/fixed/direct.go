package fixed

import "github.com/kiln/kiln/internal/format/fixed/wire"

// A Direct is the generated code of a type of fixed size, for calls in which nothing can go wrong.
// It needs no check against later registrations, since they cannot change a result.
type Direct[T any] struct {
	// Put and Get are nil where there is no such code.
	Put, Get func([]byte, wire.Mode, *T) []byte
	Size     int
	Mode     wire.Mode
}

// DirectOf returns the Direct of T, whose codec is c.
func DirectOf[T any](c Codec) *Direct[T] {
	t := c.entry.Get()
	if c.Err() != nil || !t.exact || int64(t.least) > c.limits.MaxBytes {
		return new(Direct[T])
	}
	var code wire.Code[*T]
	for _, one := range t.registered {
		code.Merge(one.(wire.Registered).Typed.(wire.Code[*T]))
	}
	return &Direct[T]{Put: code.Put, Get: code.Get, Size: t.least, Mode: c.mode}
}
