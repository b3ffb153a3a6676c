// Package csv writes and reads tables whose rows are structs.
//
// A field's column is named by its csv tag, or else by its json tag or its Go name. It can be
// a bool, a number, a string, a time, bytes or a text marshaler, or a pointer or a [kiln.Opt] of one.
// The fields of embedded structs are columns too. An empty cell is the zero value, or nil or absent.
//
// Files read as people save them: the encoding, the separator, the header and the spelling of
// numbers and dates are found from the file itself. What is ambiguous is an error
// that names the option which settles it. Text that a spreadsheet would run as
// a formula is written with an apostrophe in front, which reading takes away again.
//
// Every function takes any such struct. Code from "kiln gen -formats csv" makes it faster, and changes nothing else.
package csv

var defaults = new(Options).config()

// Marshal returns the table for v, which is a slice of structs or of pointers to them, or one struct.
func Marshal(v any) ([]byte, error) { return defaults.Append(nil, v) }

// Append appends the table for v to dst, header included. On an error it returns dst as it came.
func Append(dst []byte, v any) ([]byte, error) { return defaults.Append(dst, v) }

// Unmarshal decodes a table into a new slice, and stores that in the one that v points to.
// If v points to a struct, the table must have one row. Nothing points back into data.
//
// Malformed input leaves the destination as it was. After a cell that does not
// fit its field, all other cells and rows are still decoded, and the first error is returned.
func Unmarshal(data []byte, v any) error { return defaults.Unmarshal(data, v) }
