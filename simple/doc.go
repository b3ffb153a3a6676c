// Package simple reads and writes Simple, with the bytes of github.com/ugorji/go/codec.
//
// A field is named by its simple tag, or else its codec or json tag.
// docs/binary.md says how each Go type is written.
package simple
