// Package engine is what the reflection engines of all formats share. An engine
// compiles each plan once into closures over its format's primitives, and enters
// generated code wherever a type has some.
//
// The type parameters are a format's encoder, key and decoder.
package engine

import (
	"errors"
	"fmt"
	"reflect"
	"sync"
	"sync/atomic"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/kernel/typecache"
	"github.com/kiln/kiln/internal/model/registry"
	"github.com/kiln/kiln/internal/model/schema"
)

type (
	// An Encode writes v, after its key.
	Encode[E, K any] = func(e *E, i int, k *K, v reflect.Value) int
	// A Decode reads into v, which is addressable.
	Decode[D any] = func(d *D, i int, v reflect.Value) int
)

// Code is what generated code registers for one type. Each function takes a
// pointer to that type, and is nil if it was not generated.
type Code[E, K, D any] struct {
	Encode func(e *E, i int, k *K, pointer any) int
	// EncodeValue is there if the type depends on being addressable, for when it is not.
	EncodeValue func(e *E, i int, k *K, pointer any) int
	Decode      func(d *D, i int, pointer any) int
	// Small is the family's [call.Small], for a flat struct.
	Small any
}

// A Family is what an engine needs from formats that share their primitives.
type Family[E, K, D any] struct {
	// Encoder and Decoder compile a node that has no generated code. They
	// leave what every format treats alike to the Compiler's methods.
	Encoder func(c *Compiler[E, K, D], n *schema.Node, addressable bool) Encode[E, K]
	Decoder func(c *Compiler[E, K, D], n *schema.Node) Decode[D]
	// Common is code of the generated kind for types that most programs use.
	Common map[reflect.Type]Code[E, K, D]

	Encoding func(*E) *call.Encoding
	Null     func(e *E, i int, k *K) int
	Any      func(e *E, i int, k *K, v any) int
	Fail     func(e *E, i int, k *K, kind kiln.Kind, t reflect.Type, err error) int
	TooDeep  func(e *E, i int, k *K) int
	// Variant writes v as an object that starts with the member key: name.
	Variant func(e *E, i int, k *K, key, name string, v reflect.Value, encode Encode[E, K]) int
	// DropMember takes a key's members out of the object between start and end, and returns its new end.
	DropMember func(e *E, start, end int, key string) int

	Decoding func(*D) *call.Decoding
	// SkipNull returns the end of the value at i, if that is null.
	SkipNull       func(d *D, i int) (end int, ok bool)
	Skip, Mismatch func(d *D, i int) int
	// Fresh reads any value into an empty interface; MismatchInterface skips one for any other.
	Fresh             func(d *D, i int, p *any) int
	MismatchInterface func(d *D, i int) int
	// FindMember returns the positions of a key and its value in the object at i, and false if i holds no object.
	FindMember func(d *D, i int, key string) (at, value int, isObject bool)
	// FindRival returns the position of a value that the object at i gives a key and that is not name, if there is one.
	FindRival func(d *D, i int, key, name string, folded bool) (value int)
	// Name returns the text of the string at i, valid until the next call.
	Name func(d *D, i int) (text []byte, isString bool)

	// What follows is for the layers of other libraries.

	// UseEncoding and UseDecoding make a call go on in another engine, and return the one that it had.
	UseEncoding func(e *E, g *Engine[E, K, D]) (previous *Engine[E, K, D])
	UseDecoding func(d *D, g *Engine[E, K, D]) (previous *Engine[E, K, D])
	// Interfaces returns a call's options for decoding under [schema.Rules.KeepsHeldTypes].
	Interfaces func(*D) InterfaceOptions
	// Method, which a family may lack, reads any value by one of pointer's methods.
	Method func(d *D, i int, method schema.Method, pointer any) int

	engines sync.Map // by engineKey
}

type engineKey struct {
	format  *schema.Format
	dialect schema.Dialect
}

// An Engine serves one format and dialect.
type Engine[E, K, D any] struct {
	family  *Family[E, K, D]
	format  *schema.Format
	dialect schema.Dialect
	view    registry.View
	current atomic.Pointer[Compiler[E, K, D]]
	// first stands in front of the compiler's table. A type that finds its slot
	// taken leaves it so, or two busy types would have cores fight over it.
	first [256]atomic.Pointer[Type[E, K, D]]
}

// Engine returns the engine of a format and a dialect.
func (f *Family[E, K, D]) Engine(format *schema.Format, d kiln.Dialect) (*Engine[E, K, D], error) {
	return f.EngineFor(format, schema.Dialect{Naming: schema.Naming(d.Naming), OmitEmpty: d.OmitEmpty, Tags: d.Tags})
}

// EngineFor is Engine for a dialect that may be another library's.
func (f *Family[E, K, D]) EngineFor(format *schema.Format, d schema.Dialect) (*Engine[E, K, D], error) {
	key := engineKey{format, d.Plain()}
	g, ok := f.engines.Load(key)
	if !ok {
		if err := key.dialect.Check(); err != nil {
			return nil, err
		}
		g, _ = f.engines.LoadOrStore(key, &Engine[E, K, D]{family: f, format: format, dialect: key.dialect, view: registry.For(format, key.dialect)})
	}
	return g.(*Engine[E, K, D]), nil
}

// A Compiler holds all that was compiled under one generation of the registry.
type Compiler[E, K, D any] struct {
	*Family[E, K, D]
	engine     *Engine[E, K, D]
	generation uint32
	types      typecache.Table[Type[E, K, D]]
	members    typecache.Table[member[E, K, D]]
	natives    typecache.Table[member[E, K, D]] // see Engine.native

	mu       sync.Mutex
	encoders map[encoderKey]*Encode[E, K]
	decoders map[*schema.Node]*Decode[D]
}

// encoderKey has addressability as Go's rules give it. A value that is not
// addressable by those rules may still stand in a variable of the engine's.
type encoderKey struct {
	node        *schema.Node
	addressable bool
}

func (g *Engine[E, K, D]) compiler() *Compiler[E, K, D] {
	if c := g.current.Load(); c != nil && c.generation == registry.Generation() {
		return c
	}
	c := &Compiler[E, K, D]{
		Family:     g.family,
		engine:     g,
		generation: registry.Generation(),
		encoders:   map[encoderKey]*Encode[E, K]{},
		decoders:   map[*schema.Node]*Decode[D]{},
	}
	g.current.Store(c)
	return c
}

// EncoderOf returns the cell that holds a node's function. For a recursive type it is filled in later.
func (c *Compiler[E, K, D]) EncoderOf(n *schema.Node, addressable bool) *Encode[E, K] {
	key := encoderKey{n, addressable || !n.DependsOnAddress()}
	cell := c.encoders[key]
	if cell != nil {
		return cell
	}
	cell = new(Encode[E, K])
	c.encoders[key] = cell
	code := c.code(n)
	if !key.addressable {
		code.Encode = code.EncodeValue
	}
	if code.Encode != nil {
		*cell = c.ThroughPointer(n, code.Encode)
	} else {
		*cell = c.Encoder(c, n, key.addressable)
	}
	return cell
}

// DecoderOf is EncoderOf for decoding.
func (c *Compiler[E, K, D]) DecoderOf(n *schema.Node) *Decode[D] {
	cell := c.decoders[n]
	if cell != nil {
		return cell
	}
	cell = new(Decode[D])
	c.decoders[n] = cell
	if decode := c.code(n).Decode; decode != nil {
		*cell = ByPointer(decode)
	} else {
		*cell = c.withNullRule(n, c.Decoder(c, n))
	}
	return cell
}

// code returns the generated code for a node. Two files may each hold one direction.
func (c *Compiler[E, K, D]) code(n *schema.Node) (merged Code[E, K, D]) {
	if n.Style == (schema.Style{}) && !n.Rules.IsForeign() {
		merged = c.Common[schema.ReflectType(n.Type)]
	}
	for _, registered := range c.engine.view.Code(n) {
		code := registered.(Code[E, K, D])
		if code.Encode != nil {
			merged.Encode, merged.EncodeValue = code.Encode, code.EncodeValue
		}
		if code.Decode != nil {
			merged.Decode = code.Decode
		}
		if code.Small != nil {
			merged.Small = code.Small
		}
	}
	if n.MayHaveOwnDialect() {
		c.delegate(n, &merged)
	}
	return merged
}

// A member is the compiled form of a field or element that generated code hands over.
type member[E, K, D any] struct {
	encode, encodeValue *Encode[E, K]
	decode              *Decode[D]
}

func (g *Engine[E, K, D]) member(t reflect.Type) *member[E, K, D] {
	c := g.compiler()
	if m := c.members.Get(t); m != nil {
		return m
	}
	return c.compileMember(&c.members, t, g.view.Member)
}

func (c *Compiler[E, K, D]) compileMember(table *typecache.Table[member[E, K, D]], t reflect.Type, plan func(reflect.Type) *schema.Node) *member[E, K, D] {
	c.mu.Lock()
	defer c.mu.Unlock()
	m := table.Get(t)
	if m == nil {
		n := plan(t)
		m = &member[E, K, D]{c.EncoderOf(n, true), c.EncoderOf(n, false), c.DecoderOf(n)}
		table.Put(t, m)
	}
	return m
}

// EncodeMember writes *pointer as a field of its type.
func (g *Engine[E, K, D]) EncodeMember(e *E, i int, k *K, pointer any, addressable bool) int {
	v := reflect.ValueOf(pointer).Elem()
	m := g.member(v.Type())
	if addressable {
		return (*m.encode)(e, i, k, v)
	}
	return (*m.encodeValue)(e, i, k, v)
}

// DecodeMember reads into *pointer as into a field of its type.
func (g *Engine[E, K, D]) DecodeMember(d *D, i int, pointer any) int {
	v := reflect.ValueOf(pointer).Elem()
	return (*g.member(v.Type()).decode)(d, i, v)
}

// EncodeDynamic writes v, which is not nil.
func (g *Engine[E, K, D]) EncodeDynamic(e *E, i int, k *K, v any) int {
	return g.TypeOf(v).Encode(e, i, k, v)
}

// DecodeDynamic reads into the target of what should be a pointer, for a user's method.
func (g *Engine[E, K, D]) DecodeDynamic(d *D, i int, pointer any) int {
	state := g.family.Decoding(d)
	if v := reflect.ValueOf(pointer); v.Kind() != reflect.Pointer || v.IsNil() {
		return state.Stop(call.Fault{Kind: kiln.KindUsage, At: i, Value: i, Err: NeedsPointer(pointer)})
	}
	t := reflect.TypeOf(pointer)
	end := g.TypeOf(pointer).DecodeThrough(d, i, pointer)
	state.NoteHeld(i, t)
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
