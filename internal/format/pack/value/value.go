// Package value holds the Go types for those values of the binary formats that
// Go has no type for. The formats' packages export them by aliases.
package value

// An Ext is an extension of MessagePack, Binc or Simple that no option has claimed.
type Ext struct {
	Tag  int64
	Data []byte
}

// A Tag is a tagged CBOR value that no option has claimed.
type Tag struct {
	Number  uint64
	Content any
}

// A SimpleValue is a CBOR simple value other than false, true and null.
type SimpleValue uint8

// Undefined is CBOR's undefined.
const Undefined SimpleValue = 23

// A BytesKey is a byte string that is the key of a map, where a []byte cannot be.
type BytesKey string
