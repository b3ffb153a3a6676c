// Package wire has the primitives of Protocol Buffers, which generated code and the engine both call.
//
// A message is written backwards, from the end of a buffer, so each length is known when its turn comes and
// nothing is measured first. A primitive takes the position of what has been written so far, and returns a lower one.
//
// A message is read forwards. A primitive takes the position after a field's tag, and returns the one after its value, or
// [Failed]. It checks only against the end of the whole input: a value that runs past its own message is noticed by Close.
//
// Neither direction words what is malformed, or knows a path. Package engine finds both afterwards, from the bytes and the plan.
package wire
