// Package csvrt is the runtime through which generated code reads and writes the rows of CSV.
// It is not for use by hand: see package [rt].
//
// k is the number of a field in its row. A field whose column the file lacks stays as it is.
package csvrt

import (
	"reflect"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/format/csv/wire"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/kernel/num"
	"github.com/kiln/kiln/internal/model/optional"
	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/rt"
)

type (
	// A Row reads the cells of one row.
	Row = wire.Row
	// A Writer writes cells, one after another.
	Writer = wire.Writer
)

// Code is the generated code for the row that P points to.
type Code[P any] = wire.Code[P]

// Register makes generated code the way to write and read its type.
func Register[P any](file *rt.File, code Code[P]) {
	var untyped Code[any]
	if encode := code.Encode; encode != nil {
		untyped.Encode = func(w *Writer, pointer any) { encode(w, pointer.(P)) }
	}
	if decode := code.Decode; decode != nil {
		untyped.Decode = func(r *Row, pointer any) { decode(r, pointer.(P)) }
	}
	engine.Register(file, schema.CSV, reflect.TypeFor[P](), code.Fingerprint, untyped)
}

// Signed reads a signed integer of any width.
func Signed[T num.Signed](r *Row, k int, p *T) { wire.Signed(r, k, p) }

// Unsigned reads an unsigned integer of any width.
func Unsigned[T num.Unsigned](r *Row, k int, p *T) { wire.Unsigned(r, k, p) }

// Renew zeroes a field that has a column, and reports whether its cell is to be read.
func Renew[T any](r *Row, k int, p *T) bool {
	if !r.Has(k) {
		return false
	}
	*p = *new(T)
	return r.Filled(k)
}

// Method has a value read itself.
func Method[T any](r *Row, k int, p *T) {
	if Renew(r, k, p) {
		r.Unmarshal(k, p)
	}
}

// Percent reads a percentage as a fraction.
func Percent[T ~float32 | ~float64](r *Row, k int, p *T) {
	if x, ok := r.Percent(k, 8*mem.SizeOf[T]()); ok {
		*p = T(x)
	}
}

// Pointer gives a pointer a new target to read the cell into, and returns that. For an empty cell both are nil.
func Pointer[E any](r *Row, k int, p **E) *E {
	if !Renew(r, k, p) {
		return nil
	}
	Embed(r, p)
	return *p
}

// Opt is Pointer for an Opt, which an empty cell leaves absent.
func Opt[E any](r *Row, k int, o *kiln.Opt[E]) *E {
	if !Renew(r, k, o) {
		if r.IsNull(k) {
			*o = kiln.Null[E]()
		}
		return nil
	}
	value, state := optional.Parts((*optional.Box[E])(o))
	*state = optional.Present
	return value
}

// Embed makes sure that a pointer to an embedded or nested struct is not nil.
func Embed[E any](r *Row, p **E) {
	if *p == nil {
		r.Charge(mem.SizeOf[E]())
		*p = new(E)
	}
}
