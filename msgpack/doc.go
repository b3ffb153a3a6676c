// Package msgpack reads and writes MessagePack, by its current specification.
// It also reads the old one, and the times that go-codec and msgp write.
//
// A field is named by its msgpack or msg tag, or else its codec or json tag.
// docs/binary.md says how each Go type is written.
package msgpack
