package wire

// This file holds what the engine's loops need besides the primitives of generated code.

// Cramped reports whether a member needs more than Key and one of the Put methods.
func Cramped(e *Encoder, i int, k *Key) bool { return e.cramped(i, k) }

// MakeRoom ends that. It may write the key, and then returns one that writes nothing.
func MakeRoom(e *Encoder, i int, k *Key) (int, *Key) { return e.makeRoom(i, k) }

// KeyList returns the keys that BeginObject does.
func KeyList(keys *Keys) []Key { return keys.list() }

// MayOpen reports whether a struct needs no more than Key and Open.
func MayOpen(e *Encoder, i int, k *Key) bool { return !e.cramped(i, k) && e.call.Limit > e.call.Floor }

// Element goes to element n of an open array, or else out of it. count is 0 for one that was found Empty.
func Element(d *Decoder, i, n, count int) (next int, found bool) {
	switch {
	case n == 0:
		return i, count != 0
	case d.tightComma(i):
		return i + 1, true
	}
	return NextElement(d, i)
}
