// Package binc reads and writes Binc, with the bytes of github.com/ugorji/go/codec.
//
// A field is named by its binc tag, or else its codec or json tag.
// docs/binary.md says how each Go type is written.
package binc
