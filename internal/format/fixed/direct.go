package fixed

import (
	"github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/format/fixed/wire"
)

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
	d, t := &Direct[T]{Mode: c.mode}, c.entry.Get()
	if c.Err() != nil || !t.exact || int64(t.least) > c.limits.MaxBytes {
		return d
	}
	for _, one := range t.registered {
		code := one.(engine.Registered[wire.Code[any]]).Typed.(wire.Code[*T])
		d.Size = t.least
		if code.Put != nil {
			d.Put = code.Put
		}
		if code.Get != nil {
			d.Get = code.Get
		}
	}
	return d
}
