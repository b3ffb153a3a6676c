// Package packtest tests MessagePack, CBOR, Binc and Simple together, through
// their public API, in generated code and in the reflection engine. It has only tests.
package packtest
