package wire

import (
	"bytes"
	"errors"
	"reflect"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/place"
	"github.com/kiln/kiln/internal/format/json/syntax"
	"github.com/kiln/kiln/internal/model/schema"
)

// This file serves a call that stands in for encoding/json/v2, which only later toolchains can import.

// A Delegate is that package with the options of a call. It takes the values that the primitives cannot.
type Delegate interface {
	// Marshal returns the compact JSON of the target of pointer.
	Marshal(pointer any) ([]byte, error)
	Unmarshal(data []byte, pointer any) error
	// AppendRaw checks what a MarshalJSON method has returned, and appends it in its compact and normal spelling.
	AppendRaw(dst, raw []byte) ([]byte, error)
}

func rulesWith(delegate Delegate) *schema.Rules {
	if delegate == nil {
		return schema.Standard
	}
	return schema.JSONv2.Rules
}

// A PlacedError is the cause of every encoding error under a Delegate, with the place in the compact output.
type PlacedError struct {
	Err    error
	Offset int
	Steps  []place.Step
}

func (e *PlacedError) Error() string { return e.Err.Error() }

// An UnmarshalerError says, under a Delegate, which method of which type has failed.
type UnmarshalerError struct {
	Method schema.Method
	Type   reflect.Type
	Err    error
}

func (e *UnmarshalerError) Error() string { return e.Err.Error() }

// ErrMalformedOutput stands for the error of [Delegate.AppendRaw].
var ErrMalformedOutput = errors.New("its output is not one valid JSON value")

// normalRaw writes the output of a method under a Delegate.
func (e *Encoder) normalRaw(i int, k *Key, output []byte) (int, error) {
	depth := e.call.Limit - e.call.Floor
	if e.isNormal(output, depth) {
		return e.raw(e.key(i, k), output), nil
	}
	var err error
	if e.text, err = e.options.Delegate.AppendRaw(e.text[:0], output); err != nil {
		return i, errors.Join(ErrMalformedOutput, err)
	}
	return e.checkedRaw(i, k, e.text), nil
}

// isNormal reports whether output is certain to be left as it is by [Delegate.AppendRaw].
func (e *Encoder) isNormal(output []byte, depth int) bool {
	mayEscape := e.options.EscapeHTML || !e.options.PlainSeparators
	return bytes.IndexByte(output, '\\') < 0 && syntax.IsCompact(output, depth) && syntax.HasValidText(output) &&
		!(mayEscape && syntax.MayNeedHTMLEscapes(output)) && (!isContainer(output) || syntax.HasUniqueKeys(output))
}

func isContainer(value []byte) bool { return value[0] == '{' || value[0] == '[' }

// checkedRaw writes compact JSON of which only the depth is in doubt.
func (e *Encoder) checkedRaw(i int, k *Key, text []byte) int {
	if depth := e.call.Limit - e.call.Floor; len(text) > 2*depth && !syntax.Valid(text, depth) {
		return TooDeep(e, i, k)
	}
	return e.raw(e.key(i, k), text)
}

// doubtKeys notes that the object being written may repeat a key.
func (e *Encoder) doubtKeys() { e.doubtful = e.options.RejectDuplicateKeys }

// checkKeys settles such doubts about the finished output.
func (e *Encoder) checkKeys(output []byte) *kiln.Error {
	if e.call.Sent {
		return &kiln.Error{Kind: kiln.KindUnsupported, Err: errors.New("json: output that has gone in pieces cannot be checked for duplicate keys")}
	}
	if syntax.HasUniqueKeys(output) {
		return nil
	}
	const unlimited = 1 << 62 // the output is the program's own
	at, _, _ := syntax.FindDuplicateKey(output, unlimited)
	if at == syntax.Bad {
		return nil
	}
	steps := syntax.LocateExactly(output[:syntax.SkipString(output, at)+len(":")])
	return &kiln.Error{Kind: kiln.KindDuplicateKey, Path: place.Path(steps), Err: &PlacedError{errors.New("json: duplicate key"), at, steps}}
}

// Hold returns i, where a member starts, and keeps it in the buffer until DropEmpty.
func (e *Encoder) Hold(i int) int {
	e.call.Held++
	return i
}

// DropEmpty takes back the member between start and end, if its value is null, "", {} or [].
func (e *Encoder) DropEmpty(start, end int) int {
	e.call.Held--
	if e.call.Err != nil {
		return end
	}
	// No other member ends so, and none is shorter than "":0 and its comma.
	switch member := e.call.Buf[start:end]; string(member[len(member)-4:]) {
	case `:"",`, `:{},`, `:[],`, `ull,`:
		return start
	}
	return end
}
