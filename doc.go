// Package kiln holds what Kiln's formats share: errors, limits, dialects,
// optional values, unions, extensions, and hand-written encodings.
//
// Each format is a package of its own, such as
// [github.com/kiln/kiln/json]. Their functions take any Go value. A
// type that "go tool kiln gen" has generated code for runs that code, and any
// other runs a reflection engine; the bytes, values and errors are the same.
//
// Later releases keep this API, and read the bytes that it writes. Generated code may
// have to be generated again after an upgrade; docs/compatibility.md gives the rules.
package kiln
