// Package wire holds the primitives that read and write JSON values, for
// generated code and for the reflection engine alike.
//
// The methods of [Encoder] and [Decoder] reach generated code through rt/json.
// What only Kiln itself needs is a function instead.
//
// # Positions
//
// Every primitive takes a position in its buffer and returns the next, which
// keeps the cursor in a register. None returns an error. A failure is recorded,
// and from then on containers refuse to open, so callers soon run out of work.
//
// A decoding primitive starts on the first byte of a value and returns the
// position after its last. An encoding primitive writes a key, which may be
// empty, then the value, then a comma. Whatever closes a container overwrites
// the last comma, so no code needs to know whether it writes the first member.
package wire
