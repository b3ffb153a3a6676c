// Package wire holds the primitives by which generated code and the engine read and write the cells of a row.
// Generated code reaches them through rt/csv.
//
// A primitive is given the number of its field, k, and returns no error: the first one is recorded.
// One that reads leaves a field as it is if the file has no column for it.
package wire
