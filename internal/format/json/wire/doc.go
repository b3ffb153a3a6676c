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
//
// # Unchecked access
//
// The loads and stores of package mem check no bounds, so each rests on one of these:
//
//   - Reading, on a comparison with the length of the buffer in the same function, or with
//     Decoder.fieldEnd or Decoder.stringEnd, which lie far enough before its end for a key or a short string.
//   - Writing, on [call.Slack] bytes being free from any position up to Limit. Once cramped has said no, or
//     makeRoom has run, that holds a key and a short value, and then a run of members: see [call.RunLength].
//     So a store may be wider than what it writes. Limit also keeps a byte for closing each open container.
//
// # Other libraries
//
// A call that follows another library's rules has a mode: see [EncodeMode]. Only slow paths look at it.
package wire
