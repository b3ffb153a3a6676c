package easyjsonrt

import (
	"bytes"
	"encoding"
	"encoding/json"
	"errors"
	"io"
	"reflect"
	"strings"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/compat/easyjson/internal/bridge"
	"github.com/kiln/kiln/compat/easyjson/jlexer"
)

// decodingError gives an error of Kiln's the type and, where it can, the words that easyjson has for it.
func decodingError(data []byte, err error) error {
	own, ok := err.(*kiln.Error)
	switch {
	case !ok || own.Kind == kiln.KindUsage || own.Kind == kiln.KindUnsupported || own.Offset > int64(len(data)):
		return err
	case errors.Is(own, io.ErrUnexpectedEOF):
		return io.EOF
	case own.Kind == kiln.KindMissingField:
		return own.Err
	case own.Kind == kiln.KindTypeMismatch:
		return mismatchError(data, own, false)
	case own.Kind == kiln.KindUnknownField:
		l := lexerAt(data, own)
		key := l.String()
		return &jlexer.LexerError{Reason: "unknown field", Offset: l.GetPos(), Data: key}
	}
	return inKilnsWords(data, own)
}

func inKilnsWords(data []byte, err *kiln.Error) *jlexer.LexerError {
	return &jlexer.LexerError{Reason: err.Err.Error(), Offset: int(err.Offset), Data: bridge.Excerpt(data[err.Offset:])}
}

func lexerAt(data []byte, err *kiln.Error) *jlexer.Lexer {
	l := &jlexer.Lexer{Data: data}
	bridge.Place(l, int(err.Offset), int(err.Offset))
	return l
}

// mismatchError has a lexer read the value as its Go type asks, and fail in its own words.
func mismatchError(data []byte, err *kiln.Error, nonFatal bool) *jlexer.LexerError {
	l := lexerAt(data, err)
	l.UseMultipleErrors = nonFatal
	if err.Type != nil {
		readAs(l, err.Type, wantsQuotes(data, err))
	}
	if passed := l.GetNonFatalErrors(); len(passed) > 0 {
		return passed[0]
	}
	if fatal, ok := l.Error().(*jlexer.LexerError); ok {
		return fatal
	}
	return inKilnsWords(data, err)
}

// wantsQuotes reports whether a mismatch is in a key or under the string option. Only encoding/json's wording tells.
func wantsQuotes(data []byte, err *kiln.Error) bool {
	if standard, ok := err.Err.(*json.UnmarshalTypeError); ok {
		return strings.HasPrefix(standard.Value, "number") && bytes.HasPrefix(data[err.Offset:], []byte(`"`))
	}
	return strings.Contains(err.Err.Error(), ",string")
}

// numberReaders holds, by kind, how to read a number bare and in quotes.
var numberReaders = map[reflect.Kind][2]func(*jlexer.Lexer){
	reflect.Int:     readers((*jlexer.Lexer).Int, (*jlexer.Lexer).IntStr),
	reflect.Int8:    readers((*jlexer.Lexer).Int8, (*jlexer.Lexer).Int8Str),
	reflect.Int16:   readers((*jlexer.Lexer).Int16, (*jlexer.Lexer).Int16Str),
	reflect.Int32:   readers((*jlexer.Lexer).Int32, (*jlexer.Lexer).Int32Str),
	reflect.Int64:   readers((*jlexer.Lexer).Int64, (*jlexer.Lexer).Int64Str),
	reflect.Uint:    readers((*jlexer.Lexer).Uint, (*jlexer.Lexer).UintStr),
	reflect.Uint8:   readers((*jlexer.Lexer).Uint8, (*jlexer.Lexer).Uint8Str),
	reflect.Uint16:  readers((*jlexer.Lexer).Uint16, (*jlexer.Lexer).Uint16Str),
	reflect.Uint32:  readers((*jlexer.Lexer).Uint32, (*jlexer.Lexer).Uint32Str),
	reflect.Uint64:  readers((*jlexer.Lexer).Uint64, (*jlexer.Lexer).Uint64Str),
	reflect.Float32: readers((*jlexer.Lexer).Float32, (*jlexer.Lexer).Float32Str),
	reflect.Float64: readers((*jlexer.Lexer).Float64, (*jlexer.Lexer).Float64Str),
}

func readers[N any](bare, quoted func(*jlexer.Lexer) N) [2]func(*jlexer.Lexer) {
	return [2]func(*jlexer.Lexer){func(l *jlexer.Lexer) { bare(l) }, func(l *jlexer.Lexer) { quoted(l) }}
}

func readAs(l *jlexer.Lexer, t reflect.Type, quoted bool) {
	for t.Kind() == reflect.Pointer && t.Name() == "" { // named ones may lead round in a circle
		t = t.Elem()
	}
	number, isNumber := numberReaders[t.Kind()]
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[json.Number]():
		l.JsonNumber()
	case kind == reflect.String || reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()):
		l.UnsafeBytes()
	case isNumber && quoted:
		number[1](l)
	case isNumber:
		number[0](l)
	case kind == reflect.Bool:
		l.Bool()
	case kind == reflect.Struct || kind == reflect.Map:
		l.Delim('{')
	case (kind == reflect.Slice || kind == reflect.Array) && t.Elem() == reflect.TypeFor[byte]():
		l.UnsafeBytes()
	case kind == reflect.Slice || kind == reflect.Array:
		l.Delim('[')
	}
}
