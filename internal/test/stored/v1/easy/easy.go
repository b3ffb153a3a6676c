// Package easy has the types whose bytes kiln easyjson's output wrote.
package easy

import (
	"encoding/json"
	"time"

	"github.com/kiln/kiln/compat/easyjson"
	"github.com/kiln/kiln/compat/easyjson/jlexer"
	"github.com/kiln/kiln/compat/easyjson/jwriter"
	"github.com/kiln/kiln/compat/easyjson/opt"
	"github.com/kiln/kiln/internal/test/stored"
)

//lint:file-ignore SA5008 The options are easyjson's.

//go:generate go tool kiln easyjson easy.go

//easyjson:json
type Values struct {
	easyjson.UnknownFieldsProxy
	*Embedded
	ID       int     `json:"id,required"`
	Int      int     `json:",string"`
	Uint     uint    `json:",string"`
	Float    float64 `json:",string"`
	Float32  float32
	Interned string `json:",intern"`
	Number   json.Number
	Raw      easyjson.RawMessage
	Digest   [2]byte
	Pair     [2]bool
	Counts   map[string]int `json:",omitempty"`
	Any      any
	Time     time.Time
	Pointer  *Guest
	Snake    Snake
	Own      Own
	Defined  opt.Int `json:",omitempty"`
	Both     Own     `json:",omitempty,omitzero"`
}

type Embedded struct{ Promoted int }

//easyjson:skip
type Guest struct{ N int }

// Own has hand-written methods.
type Own struct{ n int }

func (o Own) MarshalEasyJSON(w *jwriter.Writer)  { w.Int(o.n) }
func (o *Own) UnmarshalEasyJSON(l *jlexer.Lexer) { o.n = l.Int() }
func (o Own) IsDefined() bool                    { return o.n != 0 }
func (o Own) IsZero() bool                       { return o.n == 0 }

func init() {
	values := &Values{
		Embedded: &Embedded{1}, ID: 2, Int: -3, Uint: 4, Float: 0.5, Float32: 1234567, Interned: "<é>", Number: "1e3",
		Raw: easyjson.RawMessage(`[1]`), Digest: [2]byte{1, 2}, Pair: [2]bool{true}, Counts: map[string]int{"k": 1}, Any: []any{1.5, "s"},
		Time: time.Date(2026, 12, 25, 17, 4, 5, 6, time.UTC), Pointer: &Guest{5}, Snake: Snake{URLs: []byte("u")}, Own: Own{6}, Defined: opt.OInt(0),
	}
	stored.Methods("easyjson_methods", stored.EasyJSON("easyjson", values))
	stored.EasyJSON("easyjson_snake", &Snake{URLs: []byte("u")})
	stored.EasyJSON("easyjson_camel", &Camel{URLs: 1})
}
