package engine

import (
	"reflect"
	"sync"
	"sync/atomic"

	"github.com/kiln/kiln/internal/model/schema"
)

// Forms is the compiled form of [schema.Forms]. Generated code has only the call of
// a type's method, so it and the engine both come here for the type's other forms.
type Forms[E, K, D any] struct {
	*schema.Forms
	EncodePlain, EncodeFlattened *EncodeValue[E, K]
	DecodePlain, DecodeFlattened *DecodeValue[D]

	// Sampled holds what the format has found in the output of the type's methods for a sample value.
	Sampled atomic.Value
	*MethodCalls
}

// MethodCalls is what has been seen of the calls of one type's methods, in all formats and dialects.
type MethodCalls struct {
	// Running counts those that have not returned, in all goroutines.
	Running  atomic.Int32
	adapters atomic.Uint64
}

var methodCalls sync.Map // by reflect.Type

// NoteAdapter records that a method hands its own receiver back to Kiln, so that only the type's other forms remain.
func (c *MethodCalls) NoteAdapter(m schema.Method) { c.adapters.Or(uint64(m)) }

// IsAdapter reports whether NoteAdapter has been called for a method.
func (c *MethodCalls) IsAdapter(m schema.Method) bool { return schema.Method(c.adapters.Load()).Has(m) }

// FormsOf returns the forms of the type that pointer points to.
func (g *Engine[E, K, D]) FormsOf(pointer any) *Forms[E, K, D] {
	t := g.TypeOf(pointer)
	if forms := t.forms.Load(); forms != nil {
		return forms
	}
	t.forms.CompareAndSwap(nil, g.compiler().compileForms(reflect.TypeOf(pointer).Elem()))
	return t.forms.Load()
}

func (c *Compiler[E, K, D]) compileForms(t reflect.Type) *Forms[E, K, D] {
	c.mu.Lock()
	defer c.mu.Unlock()
	calls, _ := methodCalls.LoadOrStore(t, new(MethodCalls))
	f := &Forms[E, K, D]{Forms: c.engine.View.Forms(t), MethodCalls: calls.(*MethodCalls)}
	if f.Plain != nil {
		f.EncodePlain, f.DecodePlain = new(c.ForValues(f.Plain, c.EncoderOf(f.Plain, true))), new(c.DecoderOf(f.Plain).ReadValue)
	}
	if f.Flattened != nil {
		f.EncodeFlattened, f.DecodeFlattened = new(c.ForValues(f.Flattened, c.EncoderOf(f.Flattened, true))), new(c.DecoderOf(f.Flattened).ReadValue)
	}
	return f
}
