package wire

import (
	"bytes"
	"errors"
	"reflect"
	"strconv"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/format/json/syntax"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/model/tokens"
)

// This file puts the encoder behind a kiln.Writer, and the decoder behind a kiln.Reader.

func (e *Encoder) marshalKiln(i int, k *Key, m kiln.Marshaler) (int, error) {
	i = e.call.SendIfDue(i)
	e.call.Held++ // so that on an error the position is still that of the key
	end, err := e.call.MarshalKiln(sink{e}, e.key(i, k), m)
	e.call.Held--
	if err != nil {
		return i, err
	}
	return end, nil
}

type sink struct{ e *Encoder }

func (s sink) Null(i int) int             { return s.e.Null(i, &noKey) }
func (s sink) Bool(i int, v bool) int     { return s.e.Bool(i, &noKey, v) }
func (s sink) Int(i int, v int64) int     { return s.e.Int(i, &noKey, v) }
func (s sink) Uint(i int, v uint64) int   { return s.e.Uint(i, &noKey, v) }
func (s sink) Float(i int, v float64) int { return s.e.Float64(i, &noKey, v) }
func (s sink) String(i int, v string) int { return s.e.String(i, &noKey, v) }
func (s sink) Bytes(i int, v []byte) int  { return s.e.Bytes(i, &noKey, v) }
func (s sink) Value(i int, v any) int     { return s.e.Any(i, &noKey, v) }
func (s sink) Err() error                 { return s.e.call.SinkErr() }

func (s sink) Begin(i int, isMap bool) (int, bool) {
	if isMap {
		return s.e.begin(i, &noKey, '{')
	}
	return s.e.begin(i, &noKey, '[')
}

func (s sink) End(_, i int, isMap bool, count int) int {
	if count == 0 {
		i++ // there is no comma to replace
	}
	if isMap {
		return s.e.EndObject(i)
	}
	return s.e.EndArray(i)
}

func (s sink) Key(start, i int) int {
	e := s.e
	if key := e.call.Buf[start : i-1]; key[0] != '"' {
		if !isInteger(key) {
			return Fail(e, start, &noKey, kiln.KindUnsupported, nil, errors.New("json: a key must be a string or an integer"))
		}
		e.text = append(e.text[:0], key...)
		i = e.textBytes(start, e.text)
	}
	e.call.Buf[i-1] = ':'
	return i
}

func isInteger(number []byte) bool {
	return syntax.IsNumber(number) && !bytes.ContainsAny(number, ".eE")
}

type source struct{ d *Decoder }

func (s source) Skip(i int) int          { return s.d.skip(i) }
func (s source) AfterKey(i int) int      { return s.d.colon(i) }
func (s source) Err() error              { return s.d.call.ReaderErr() }
func (s source) Refuse(i int, err error) { s.d.call.Refuse(i, err) }

func (s source) SkipRemembering(i int) int { return s.d.skipRemembering(i) }

func (s source) Text(i int) (text []byte, end int, ok bool) { return s.d.stringText(i) }

func (s source) Integer(i int) (n int64, end int, ok bool) {
	faults := s.d.call.Faults()
	end = s.d.Int64(i, &n)
	return n, end, !s.d.IsNull(i) && s.d.call.Faults() == faults && !s.d.call.Stopped
}

func (s source) Peek(i int) tokens.Kind {
	b := s.d.buf
	switch syntax.At(b, i) {
	case 'n':
		return tokens.Null
	case 't', 'f':
		return tokens.Bool
	case '"':
		return tokens.String
	case '[':
		return tokens.Array
	case '{':
		return tokens.Map
	}
	end := s.d.skip(i)
	if s.d.call.Stopped {
		return tokens.None
	}
	if number := b[i:end]; isInteger(number) {
		if _, err := strconv.ParseInt(mem.String(number), 10, 64); err == nil {
			return tokens.Int
		}
		if _, err := strconv.ParseUint(mem.String(number), 10, 64); err == nil {
			return tokens.Uint
		}
	}
	return tokens.Float
}

func (s source) Scalar(i int, pointer any, isKey bool) int {
	d := s.d
	defer d.call.NameType(i, pointer)
	if v := reflect.ValueOf(pointer).Elem(); isKey && (v.CanInt() || v.CanUint()) {
		end, _ := ConvertKey(d, i, d.skip(i), v, schema.NoMethod, nil)
		return end
	}
	switch p := pointer.(type) {
	case *bool:
		return d.Bool(i, p)
	case *int64:
		return d.Int64(i, p)
	case *uint64:
		return d.Uint64(i, p)
	case *float64:
		return d.Float64(i, p)
	case *string:
		return d.String(i, p)
	}
	return d.BytesAs(i, "", pointer)
}

func (s source) Value(i int, pointer any, isKey bool) int {
	if v := reflect.ValueOf(pointer); isKey && v.Kind() == reflect.Pointer && (v.Elem().CanInt() || v.Elem().CanUint()) && v.NumMethod() == 0 {
		return s.Scalar(i, pointer, true)
	}
	return s.d.engine.DecodeDynamic(s.d, i, pointer)
}

func (s source) Begin(i int, isMap bool) (next, left int, ok bool) {
	open := OpenArray
	if isMap {
		open = openObject
	}
	i, opened := open(s.d, i)
	return i, 0, opened == Filled
}

func (s source) Next(i int, isMap bool, _ *int, first bool) (next int, more bool) {
	more = true
	switch {
	case first:
	case isMap:
		i, more = NextMember(s.d, i)
	default:
		i, more = NextElement(s.d, i)
	}
	if more && isMap && SkipKey(s.d, i) == s.d.call.End {
		return s.d.call.Malformed(), false
	}
	return i, more
}
