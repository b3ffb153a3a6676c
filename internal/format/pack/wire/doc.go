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
package wire
