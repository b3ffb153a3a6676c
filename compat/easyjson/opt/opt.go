// Package opt has values that may be undefined, without pointers. An undefined
// one is left out under omitempty, and is null otherwise. It has the API of
// github.com/mailru/easyjson/opt.
package opt

import (
	"fmt"

	"github.com/kiln/kiln/compat/easyjson/jlexer"
	"github.com/kiln/kiln/compat/easyjson/jwriter"
)

//go:generate go run typesgen.go

// An optional is what each exported type converts to. Those cannot be aliases
// of it, since users' reflection and embedded fields go by their names.
type optional[T any] struct {
	V       T
	Defined bool
}

func (o optional[T]) or(other T) T {
	if o.Defined {
		return o.V
	}
	return other
}

func (o optional[T]) text() string {
	if o.Defined {
		return fmt.Sprint(o.V)
	}
	return "<undefined>"
}

func (o optional[T]) write(w *jwriter.Writer, value func(*jwriter.Writer, T)) {
	if o.Defined {
		value(w, o.V)
	} else {
		w.RawString("null")
	}
}

func read[T any](l *jlexer.Lexer, value func(*jlexer.Lexer) T) optional[T] {
	if l.IsNull() {
		l.Skip()
		return optional[T]{}
	}
	return optional[T]{value(l), true}
}

func marshal(write func(*jwriter.Writer)) ([]byte, error) {
	var w jwriter.Writer
	write(&w)
	return w.BuildBytes()
}

func unmarshal(data []byte, read func(*jlexer.Lexer)) error {
	l := jlexer.Lexer{Data: data}
	read(&l)
	l.Consumed()
	return l.Error()
}
