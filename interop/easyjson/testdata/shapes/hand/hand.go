// Package hand has types with hand-written methods, and none generated.
package hand

import (
	"errors"
	"strconv"
	"strings"

	"github.com/mailru/easyjson"
	"github.com/mailru/easyjson/jlexer"
	"github.com/mailru/easyjson/jwriter"
)

// Colour is an enumeration in the manner of cdproto.
type Colour bool

func (c Colour) MarshalEasyJSON(w *jwriter.Writer) {
	w.String(map[Colour]string{false: "black", true: "<white>"}[c])
}

func (c *Colour) UnmarshalEasyJSON(l *jlexer.Lexer) {
	switch name := l.String(); name {
	case "black", "<white>":
		*c = name != "black"
	default:
		l.AddError(errors.New("unknown colour"))
	}
}

func (c Colour) MarshalJSON() ([]byte, error)     { return easyjson.Marshal(c) }
func (c *Colour) UnmarshalJSON(data []byte) error { return easyjson.Unmarshal(data, c) }

// Cents has standard methods, on a pointer.
type Cents struct{ N int32 }

func (c *Cents) MarshalJSON() ([]byte, error) { return []byte(strconv.Itoa(int(c.N))), nil }

func (c *Cents) UnmarshalJSON(data []byte) error {
	n, err := strconv.ParseInt(string(data), 10, 32)
	c.N = int32(n)
	return err
}

// Name has text methods, which easyjson uses for keys too.
type Name string

func (n Name) MarshalText() ([]byte, error) { return []byte("T" + n), nil }

func (n *Name) UnmarshalText(text []byte) error {
	*n = Name(strings.TrimPrefix(string(text), "T"))
	return nil
}

// Maybe, Even and Both decide for themselves when they are omitted.
type (
	Maybe struct{ V int8 }
	Even  struct{ V int8 }
	Both  struct{ V int8 }
)

func (m Maybe) IsDefined() bool { return m.V > 0 }
func (e *Even) IsZero() bool    { return e.V%2 == 0 }
func (b Both) IsDefined() bool  { return b.V > 0 }
func (b Both) IsZero() bool     { return b.V%2 == 0 }

// Plain has no methods, so it takes the flags of whatever reaches it.
type Plain struct {
	PlainID  int
	SomeTags [2]string
}
