// Package wire has the primitives by which generated code and the engine write and read XML.
// Generated code reaches them through rt/xml.
//
// Each takes a position in the call's buffer and returns the next. Errors are kept in the Encoder or Decoder.
package wire
