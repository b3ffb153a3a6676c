package wire

// This file holds what the engine's loops need besides the primitives of generated code.

// Cramped reports whether a member needs more than Key and one of the Put methods.
func Cramped(e *Encoder, i int, k *Key) bool { return e.cramped(i, k) }

// Element is Next for element n of an array, given the count that Open has returned.
func Element(d *Decoder, i, n, count int) (next int, found bool) {
	if count != Indefinite {
		count -= n
	}
	return Next(d, i, &count)
}
