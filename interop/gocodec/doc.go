// Package gocodec tests compat/codec against github.com/ugorji/go/codec v1.2.12.
//
// That library uses its reflection on the types of package shape, since the
// methods which Kiln generates for them take Kiln's Encoder and Decoder.
package gocodec
