package native

import (
	"strconv"

	"github.com/kiln/kiln"
)

// A Span writes itself by tokens.
type Span struct{ from, to int64 }

func (s Span) MarshalKiln(w *kiln.Writer) error {
	w.BeginArray()
	w.Int(s.from)
	w.Int(s.to)
	w.EndArray()
	return nil
}

func (s *Span) UnmarshalKiln(r *kiln.Reader) error {
	r.BeginArray()
	s.from, s.to = r.Int(), r.Int()
	r.EndArray()
	return nil
}

// A Mask has text methods, both on its pointer.
type Mask uint8

func (m *Mask) MarshalText() ([]byte, error) { return strconv.AppendUint(nil, uint64(*m), 2), nil }

func (m *Mask) UnmarshalText(text []byte) error {
	n, err := strconv.ParseUint(string(text), 2, 8)
	*m = Mask(n)
	return err
}
