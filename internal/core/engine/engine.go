// Package engine writes and reads the Go values that have no generated code, in every format.
//
// A [Compiler] turns each node of a plan, once, into an operation on a [mem.Ptr]: an [Encoder] or a
// [Decoder]. A struct becomes a table with an offset and an operation for each field. What follows from
// the Go type is here: pointers, embedding, omitting, slices, maps, Opts, interfaces, unions, required
// fields and defaults. A [Family] of formats supplies the leaves and the framing, by the same primitives
// that generated code calls. Wherever a type has generated code, that is its operation.
//
// The type parameters E, K and D are a family's encoder, key and decoder. Go never inlines a method of a
// type parameter, so the loop over a struct's table belongs to the family. It switches on each field's [Op],
// and so reaches the common leaves by direct calls.
package engine

import (
	"errors"
	"fmt"
	"reflect"
	"sync"
	"sync/atomic"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/model/registry"
	"github.com/kiln/kiln/internal/model/schema"
)

// A Family is what the engine needs from formats that share their primitives.
// It may leave out the functions that serve only methods which it never calls.
type Family[E, K, D any] struct {
	// Encoder and Decoder compile a node that has no generated code. They
	// leave what every format treats alike to the Compiler's methods.
	Encoder func(c *Compiler[E, K, D], n *schema.Node, addressable bool) Encoder[E, K]
	Decoder func(c *Compiler[E, K, D], n *schema.Node) Decoder[D]
	// Collections is for those two to look in.
	Collections Collections[E, K, D]

	Writing[E, K]
	Reading[D]
	Hooks[E, K, D]

	engines sync.Map // by engineKey
}

// Writing holds the primitives by which the shared operations write.
type Writing[E, K any] struct {
	Encoding func(*E) *call.Encoding
	Null     func(e *E, i int, k *K) int
	Any      func(e *E, i int, k *K, v any) int
	Fail     func(e *E, i int, k *K, kind kiln.Kind, t reflect.Type, err error) int
	TooDeep  func(e *E, i int, k *K) int

	// BeginArray reports false if there is nothing more to write. Otherwise EndArray follows the elements.
	BeginArray func(e *E, i int, k *K, length int, isNil bool) (next int, open bool)
	EndArray   func(e *E, i int) int

	// Variant writes v as an object that starts with the member key: name.
	Variant func(e *E, i int, k *K, key, name string, v reflect.Value, encode EncodeValue[E, K]) int
	// DropMember takes a key's members out of the object between start and end, and returns its new end.
	DropMember func(e *E, start, end int, key string) int
}

// Reading holds the primitives by which the shared operations read.
type Reading[D any] struct {
	Decoding func(*D) *call.Decoding
	// SkipNull returns the end of the value at i, if that is null.
	SkipNull       func(d *D, i int) (end int, ok bool)
	Skip, Mismatch func(d *D, i int) int
	// Fresh reads any value into an empty interface; MismatchInterface skips one for any other.
	Fresh             func(d *D, i int, p *any) int
	MismatchInterface func(d *D, i int) int

	// Element goes to element n of an open array, from the end of the one before, or else leaves the array.
	// count is what the family found when it opened that.
	Element func(d *D, i, n, count int) (next int, found bool)

	// FindMember returns the positions of a key and its value in the object at i, and false if i holds no object.
	FindMember func(d *D, i int, key string) (at, value int, isObject bool)
	// FindRival returns the position of a value that the object at i gives a key and that is not name, if there is one.
	FindRival func(d *D, i int, key, name string, folded bool) (value int)
	// Name returns the text of the string at i, valid until the next call.
	Name func(d *D, i int) (text []byte, isString bool)
	// KeepNumbers has an empty interface take numbers exactly, for a while. It is nil where they always do.
	KeepNumbers func(d *D) (restore func())
}

// Hooks are for a family that stands in for another library. Each may be nil.
type Hooks[E, K, D any] struct {
	// Override may change the generated code that serves a node, or supply some.
	Override func(g *Engine[E, K, D], n *schema.Node, code *Code[E, K, D])
	// DecodedAs returns the node that such code follows in place of n, so that an error finds its field.
	DecodedAs func(g *Engine[E, K, D], n *schema.Node) *schema.Node
	// Annotate returns the value of [Type.Notes].
	Annotate func(n *schema.Node) any
}

type engineKey struct {
	format  *schema.Format
	dialect schema.Dialect
}

// An Engine serves one format and dialect.
type Engine[E, K, D any] struct {
	Family  *Family[E, K, D]
	Format  *schema.Format
	Dialect schema.Dialect
	View    registry.View

	current atomic.Pointer[Compiler[E, K, D]]
	// first stands in front of the compiler's table. A type that finds its slot
	// taken leaves it so, or two busy types would have cores fight over it.
	first [256]atomic.Pointer[Type[E, K, D]]
}

// DialectOf returns a public dialect as plans take it.
func DialectOf(d kiln.Dialect) schema.Dialect {
	return schema.Dialect{Naming: schema.Naming(d.Naming), OmitEmpty: d.OmitEmpty, Tags: d.Tags}
}

// Engine returns the engine of a format and a dialect.
func (f *Family[E, K, D]) Engine(format *schema.Format, d kiln.Dialect) (*Engine[E, K, D], error) {
	return f.EngineFor(format, DialectOf(d))
}

// EngineFor is Engine for a dialect with switches that are not public.
func (f *Family[E, K, D]) EngineFor(format *schema.Format, d schema.Dialect) (*Engine[E, K, D], error) {
	key := engineKey{format, d.Plain()}
	g, ok := f.engines.Load(key)
	if !ok {
		if err := key.dialect.Check(); err != nil {
			return nil, err
		}
		g, _ = f.engines.LoadOrStore(key, &Engine[E, K, D]{Family: f, Format: format, Dialect: key.dialect, View: registry.For(format, key.dialect)})
	}
	return g.(*Engine[E, K, D]), nil
}

// EncodeMember writes *pointer as a field of its type, for generated code.
func (g *Engine[E, K, D]) EncodeMember(e *E, i int, k *K, pointer any, addressable bool) int {
	compiled := g.member(pointer)
	if addressable {
		return compiled.Encoder.Write(e, i, k, mem.Target(pointer))
	}
	return compiled.ValueEncoder.Write(e, i, k, mem.Target(pointer))
}

// DecodeMember reads into *pointer as into a field of its type, for generated code.
func (g *Engine[E, K, D]) DecodeMember(d *D, i int, pointer any) int {
	return g.member(pointer).Decoder.Read(d, i, mem.Target(pointer))
}

func (g *Engine[E, K, D]) member(pointer any) *Compiled[E, K, D] {
	c, t := g.compiler(), reflect.TypeOf(pointer)
	if compiled := c.members.Get(t); compiled != nil {
		return compiled
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	compiled := c.members.Get(t)
	if compiled == nil {
		compiled = c.compile(g.View.Member(t.Elem()))
		c.members.Put(t, compiled)
	}
	return compiled
}

// EncodeDynamic writes v, which is not nil.
func (g *Engine[E, K, D]) EncodeDynamic(e *E, i int, k *K, v any) int {
	return g.TypeOf(v).Encode(e, i, k, v)
}

// DecodeDynamic reads into the target of what should be a pointer, for a user's method.
func (g *Engine[E, K, D]) DecodeDynamic(d *D, i int, pointer any) int {
	state := g.Family.Decoding(d)
	if v := reflect.ValueOf(pointer); v.Kind() != reflect.Pointer || v.IsNil() {
		return state.Stop(call.Fault{Kind: kiln.KindUsage, At: i, Value: i, Err: NeedsPointer(pointer)})
	}
	end := g.TypeOf(pointer).DecodeThrough(d, i, pointer)
	state.NoteHeld(i, reflect.TypeOf(pointer))
	return end
}

// NeedsPointer words the finding of a destination that is nil or no pointer.
func NeedsPointer(v any) error {
	switch t := reflect.TypeOf(v); {
	case t == nil:
		return errors.New("cannot decode into nil; pass a pointer")
	case t.Kind() == reflect.Pointer:
		return fmt.Errorf("cannot decode into a nil %v", t)
	default:
		return fmt.Errorf("cannot decode into a %v; pass a pointer", t)
	}
}
