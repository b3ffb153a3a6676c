package easyjson_test

import (
	"errors"

	"github.com/kiln/kiln/compat/easyjson"
	"github.com/kiln/kiln/compat/easyjson/jlexer"
	"github.com/kiln/kiln/compat/easyjson/jwriter"
)

//go:generate go tool kiln easyjson -snake_case -output_filename types_easyjson_test.go types_test.go

//easyjson:json
type (
	Point struct {
		X, Y int8 `json:",omitempty"`
	}

	Open struct {
		easyjson.UnknownFieldsProxy
		A   int                 `json:",omitempty"`
		Raw easyjson.RawMessage `json:",omitempty"`
	}

	Mixed struct {
		*Audit
		List
		N     int            `json:"n,omitempty"`
		Text  string         `json:"<,omitempty"`
		Float float64        `json:",omitempty"`
		Map   map[string]int `json:",omitempty"`
		Bytes []byte         `json:",omitempty"`
		Any   any            `json:",omitempty"`
		Heir  *Heir          `json:",omitempty"`
		Hand  *Hand          `json:",omitempty"`
	}
)

type Audit struct {
	N int `json:"old_n"`
}

type List []int

type Heir struct {
	Point
	Size int
}

var errHand = errors.New("the method fails")

// A Hand has methods that do as they are told.
type Hand struct {
	write func(*jwriter.Writer)
	read  func(*jlexer.Lexer)
}

func (h *Hand) MarshalEasyJSON(w *jwriter.Writer) { h.write(w) }
func (h *Hand) UnmarshalEasyJSON(l *jlexer.Lexer) { h.read(l) }
