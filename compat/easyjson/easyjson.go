// Package easyjson has the API of github.com/mailru/easyjson, on Kiln.
//
// The command "kiln easyjson" generates the methods that its functions call,
// and "kiln migrate" moves a module over. Hand-written methods work as before.
package easyjson

import (
	"io"
	"net/http"
	"reflect"
	"strconv"
	"sync"

	"github.com/kiln/kiln/compat/easyjson/jlexer"
	"github.com/kiln/kiln/compat/easyjson/jwriter"
	easyjsonrt "github.com/kiln/kiln/compat/easyjson/rt"
	"github.com/kiln/kiln/internal/compat/json/easy"
	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/core/stream"
)

// A Marshaler writes itself as one JSON value.
type Marshaler interface {
	MarshalEasyJSON(w *jwriter.Writer)
}

// An Unmarshaler reads itself from one JSON value.
type Unmarshaler interface {
	UnmarshalEasyJSON(w *jlexer.Lexer)
}

// A MarshalerUnmarshaler does both.
type MarshalerUnmarshaler interface {
	Marshaler
	Unmarshaler
}

// An Optional decides for itself whether omitempty keeps it.
type Optional interface {
	IsDefined() bool
}

// An IsZero decides for itself whether omitzero leaves it out.
type IsZero interface {
	IsZero() bool
}

// An UnknownsUnmarshaler is a struct that takes the members for which it has no field.
// It must consume the value. The key may share memory with the input.
type UnknownsUnmarshaler interface {
	UnmarshalUnknown(in *jlexer.Lexer, key string)
}

// An UnknownsMarshaler is a struct that writes further members after its fields.
// A comma must precede them unless first is set.
type UnknownsMarshaler interface {
	MarshalUnknowns(w *jwriter.Writer, first bool)
}

// write returns a writer that holds v. A nil pointer or map is null, whatever its methods say.
// If spare is not nil, generated code writes there, and leaves it as it has grown.
func write(v Marshaler, spare *[]byte) *jwriter.Writer {
	w := new(jwriter.Writer)
	value := reflect.ValueOf(v)
	switch generated, _ := easy.Generated(v); {
	case v == nil || (value.Kind() == reflect.Pointer || value.Kind() == reflect.Map) && value.IsNil():
		w.RawString("null")
	case !generated:
		v.MarshalEasyJSON(w)
	case spare == nil:
		easyjsonrt.Marshal(w, v) // not the method, so that a struct which inherits it keeps its own fields
	default:
		w.Buffer.Buf = (*spare)[:0]
		easyjsonrt.Marshal(w, v)
		*spare = w.Buffer.Buf
	}
	return w
}

var spares = sync.Pool{New: func() any { return new([]byte) }}

func keep(spare *[]byte) {
	if cap(*spare) <= call.MaxKept {
		spares.Put(spare)
	}
}

// Marshal returns the JSON of v.
func Marshal(v Marshaler) ([]byte, error) { return write(v, nil).BuildBytes() }

// MarshalToWriter writes the JSON of v to w. If v cannot be encoded, it writes nothing.
func MarshalToWriter(v Marshaler, w io.Writer) (written int, err error) {
	spare := spares.Get().(*[]byte)
	defer keep(spare)
	return write(v, spare).DumpTo(w)
}

// MarshalToHTTPResponseWriter sends the JSON of v, with its Content-Type and Content-Length.
// Unless started is set, w is untouched, and can still take an error's status.
func MarshalToHTTPResponseWriter(v Marshaler, w http.ResponseWriter) (started bool, written int, err error) {
	spare := spares.Get().(*[]byte)
	defer keep(spare)
	body := write(v, spare)
	if body.Error != nil {
		return false, 0, body.Error
	}
	header := w.Header()
	header.Set("Content-Type", "application/json")
	header.Set("Content-Length", strconv.Itoa(body.Size()))
	written, err = body.DumpTo(w)
	return true, written, err
}

// Unmarshal reads data into v.
func Unmarshal(data []byte, v Unmarshaler) error {
	if _, generated := easy.Generated(v); generated {
		return easyjsonrt.UnmarshalJSON(data, v)
	}
	in := &jlexer.Lexer{Data: data}
	v.UnmarshalEasyJSON(in)
	return in.Error()
}

// UnmarshalFromReader reads all of r, which must hold one value, into v.
func UnmarshalFromReader(r io.Reader, v Unmarshaler) error {
	data, err := io.ReadAll(stream.Progressing(r))
	if err == nil {
		err = Unmarshal(data, v)
	}
	return err
}
