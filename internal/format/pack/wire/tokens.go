package wire

import (
	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/model/tokens"
)

// This file puts the encoder behind a kiln.Writer, and the decoder behind a kiln.Reader.

type sink struct{ e *Encoder }

func (s sink) Null(i int) int             { return s.e.Null(i, &noKey) }
func (s sink) Bool(i int, v bool) int     { return s.e.Bool(i, &noKey, v) }
func (s sink) Int(i int, v int64) int     { return s.e.Int(i, &noKey, v) }
func (s sink) Uint(i int, v uint64) int   { return s.e.Uint(i, &noKey, v) }
func (s sink) Float(i int, v float64) int { return s.e.Float64(i, &noKey, v) }
func (s sink) String(i int, v string) int { return s.e.String(i, &noKey, v) }
func (s sink) Bytes(i int, v []byte) int  { return s.e.Bytes(i, &noKey, v) }
func (s sink) Value(i int, v any) int     { return s.e.Any(i, &noKey, v) }
func (s sink) Key(_, i int) int           { return i }
func (s sink) Err() error                 { return s.e.call.SinkErr() }

func classOf(isMap bool) format.Class {
	if isMap {
		return format.MapLead
	}
	return format.ArrayLead
}

// Begin claims more than there can be, so that an error inside finds its path. End puts that right.
func (s sink) Begin(i int, isMap bool) (int, bool) {
	// Most containers have a head of this size, so that End need not move all that is in them, once for each around it.
	next, ok := s.e.begin(i, &noKey, classOf(isMap), 1)
	if ok {
		s.e.gaps = append(s.e.gaps, gap{start: i, end: next, isHead: true, class: classOf(isMap)})
	}
	return next, ok
}

func (s sink) End(start, i int, isMap bool, count int) int {
	e := s.e
	e.gaps = e.gaps[:len(e.gaps)-1]
	if isMap {
		count /= 2
	}
	if !e.format.Holds(count) {
		return e.tooLong(start, &noKey, count)
	}
	claimed, _ := e.format.Head(e.call.Buf, start)
	var head [format.MaxHeadSize]byte
	return e.End(e.replace(start, claimed.Next, i, e.format.AppendHead(head[:0], classOf(isMap), uint64(count))))
}

type source struct{ d *Decoder }

func (s source) Skip(i int) int          { return s.d.skip(i) }
func (s source) AfterKey(i int) int      { return i }
func (s source) Err() error              { return s.d.call.ReaderErr() }
func (s source) Refuse(i int, err error) { s.d.call.Refuse(i, err) }

func (s source) SkipRemembering(i int) int { return s.d.skipRemembering(i) }

func (s source) Text(i int) (text []byte, end int, ok bool) {
	t, ok := s.d.text(i, false)
	return t.bytes(), t.end, ok
}

func (s source) Integer(i int) (n int64, end int, ok bool) {
	faults := s.d.call.Faults()
	end = s.d.Int64(i, &n)
	return n, end, !s.d.IsNull(i) && s.d.call.Faults() == faults && !s.d.call.Stopped
}

var tokenKinds = [format.End + 1]tokens.Kind{
	format.Bool: tokens.Bool, format.Float: tokens.Float, format.Uint: tokens.Uint,
	format.String: tokens.String, format.Symbol: tokens.String, format.Bytes: tokens.Bytes,
	format.Array: tokens.Array, format.Map: tokens.Map,
}

func (s source) Peek(i int) tokens.Kind {
	h, flaw := s.d.format.Head(s.d.buf, i)
	switch _, fits := h.Int64(); {
	case flaw != format.NoFlaw || h.Kind == format.End:
		s.d.call.Malformed()
		return tokens.None
	case fits:
		return tokens.Int
	case s.d.IsNull(i):
		return tokens.Null
	case tokenKinds[h.Kind] == tokens.None:
		return tokens.Other
	}
	return tokenKinds[h.Kind]
}

func (s source) Scalar(i int, pointer any, _ bool) int {
	i = s.d.behindTags(i)
	defer s.d.call.NameType(i, pointer)
	switch p := pointer.(type) {
	case *bool:
		return s.d.Bool(i, p)
	case *int64:
		return s.d.Int64(i, p)
	case *uint64:
		return s.d.Uint64(i, p)
	case *float64:
		return s.d.Float64(i, p)
	case *string:
		return s.d.String(i, p)
	}
	return s.d.Bytes(i, pointer.(*[]byte))
}

func (s source) Value(i int, pointer any, _ bool) int {
	return s.d.options.Engine.DecodeDynamic(s.d, i, pointer)
}

func (s source) Begin(i int, isMap bool) (next, left int, ok bool) {
	kind := format.Array
	if isMap {
		kind = format.Map
	}
	i, left = Open(s.d, s.d.behindTags(i), kind)
	return i, left, left >= Indefinite
}

func (s source) Next(i int, _ bool, left *int, _ bool) (next int, more bool) {
	return Next(s.d, i, left)
}
