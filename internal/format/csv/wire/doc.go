// Package wire holds the primitives by which generated code and the engine read and
// write the cells of a row. The exported methods of Row and Writer are for generated
// code, which reaches them through rt/csv; what only Kiln's own packages need are functions.
//
// A primitive is given the number of its field, and returns no error: the first one is recorded.
package wire
