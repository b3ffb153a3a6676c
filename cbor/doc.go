// Package cbor reads and writes CBOR (RFC 8949), and sequences of it (RFC 8742).
//
// A field is named by its cbor tag, or else its codec or json tag.
// docs/binary.md says how each Go type is written.
package cbor
