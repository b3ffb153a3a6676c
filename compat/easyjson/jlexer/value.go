package jlexer

import (
	"sync"

	"github.com/kiln/kiln/internal/format/json/syntax"
	"github.com/kiln/kiln/internal/kernel/arena"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/kernel/style"
)

// Bool reads true or false.
func (r *Lexer) Bool() bool { return r.take(TokenBool, "bool") && r.Data[r.start] == 't' }

// UnsafeBytes reads a string. The result is a part of Data unless the string has escapes.
func (r *Lexer) UnsafeBytes() []byte {
	if !r.take(TokenString, "string") {
		return nil
	}
	return syntax.Text(r.token())
}

// String reads a string.
func (r *Lexer) String() string { return string(r.UnsafeBytes()) }

// UnsafeString reads a string that may share memory with Data, and so changes if Data does.
func (r *Lexer) UnsafeString() string { return mem.String(r.UnsafeBytes()) }

// UnsafeFieldName is UnsafeString, but with skipUnescape it leaves escapes as they are.
func (r *Lexer) UnsafeFieldName(skipUnescape bool) string {
	if !skipUnescape {
		return r.UnsafeString()
	}
	if !r.take(TokenString, "string") {
		return ""
	}
	return mem.String(r.Data[r.start+1 : r.pos-1])
}

var internTables = sync.Pool{New: func() any { return new(arena.Arena) }}

// StringIntern reads a string, which may share memory with an equal one read before.
func (r *Lexer) StringIntern() string {
	table := internTables.Get().(*arena.Arena)
	defer internTables.Put(table)
	return table.Intern(r.UnsafeBytes())
}

// Bytes reads a string in base64.
func (r *Lexer) Bytes() []byte {
	text := r.UnsafeBytes()
	if text == nil {
		return nil
	}
	base64 := style.Bytes("base64")
	data := make([]byte, base64.DecodedLen(len(text)))
	n, err := base64.Decode(data, text)
	if err != nil {
		r.failAt(r.start, err.Error())
		return nil
	}
	return data[:n]
}

// Interface reads any value, into the types that encoding/json would choose.
func (r *Lexer) Interface() any {
	var v any
	switch kind := r.CurrentToken(); {
	case kind == TokenString:
		return r.String()
	case kind == TokenNumber:
		return r.Float64()
	case kind == TokenBool:
		return r.Bool()
	case kind == TokenNull:
		r.consume()
	case r.delim == '{':
		v = r.object()
	case r.delim == '[':
		v = r.array()
	default:
		r.mismatch("value")
	}
	if !r.Ok() {
		return nil
	}
	return v
}

func (r *Lexer) object() map[string]any {
	members := map[string]any{}
	for r.consume(); !r.IsDelim('}'); r.WantComma() {
		key := r.String()
		r.WantColon()
		members[key] = r.Interface()
	}
	r.consume()
	return members
}

func (r *Lexer) array() []any {
	elements := []any{}
	for r.consume(); !r.IsDelim(']'); r.WantComma() {
		elements = append(elements, r.Interface())
	}
	r.consume()
	return elements
}
