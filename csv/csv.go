// Package csv writes and reads tables whose rows are structs.
//
// A field's column is named by its csv tag, or else by its json tag or its Go name. The field can be a bool,
// a number, a string, a time, bytes, or a type with MarshalCSV or MarshalText; or a pointer, a [kiln.Opt] or
// a nullable type of package sql that holds one. An empty cell is the zero value, or nil or absent. The fields
// of an embedded struct are columns too, and those of a nested one have names such as home.town.
//
// Files read as people save them: the separator, the header and the spelling of numbers and dates are found
// from the file itself. Text is UTF-8, unless a byte order mark or [Options.Charset] says otherwise. What is
// ambiguous, missing or no record, such as a row of totals, is an error that names the option which settles it.
//
// Text that a spreadsheet would run as a formula is written with an apostrophe in front, which reading takes away again.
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
