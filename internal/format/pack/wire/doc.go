// Package wire holds the primitives that read and write the values of
// MessagePack, CBOR, Binc and Simple, for generated code and for the reflection
// engine alike. They take the format from its tables.
//
// The methods of [Encoder] and [Decoder] reach generated code through rt/pack.
// What only Kiln itself needs is a function instead.
//
// As in JSON's package of this name, every primitive takes a position and
// returns the next, and failures are recorded rather than returned. Each has a
// short path for the common forms, and falls back on [format.Head] for all others.
//
// # Unchecked access
//
// The loads and stores of package mem check no bounds. Reading rests on a comparison with the length of the
// buffer in the same function, or on isFast: from a fast position, Decoder.words has room for the longest
// head and 32 more bytes. Writing rests on [call.Slack], as it does in JSON.
//
// # Where things are
//
// mode.go is where the stand-in for another library plugs in. former.go is all
// that keeps data readable which the first release stored in another form.
package wire
