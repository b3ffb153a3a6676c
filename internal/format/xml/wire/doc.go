// Package wire has the primitives by which generated code and the engine write and read XML.
//
// Each takes a position in the call's buffer and returns the next. Errors are
// kept in the Encoder or Decoder. Their exported methods are part of the runtime
// for generated code, and can never change; what only the engine needs is a function.
package wire
