// Package engine reads and writes JSON for any Go type by reflection. It
// compiles each plan once into closures over the primitives of package wire,
// and enters generated code wherever a type has some.
package engine

import (
	"errors"
	"fmt"
	"reflect"
	"sync"
	"sync/atomic"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/json/wire"
	"github.com/kiln/kiln/internal/registry"
	"github.com/kiln/kiln/internal/schema"
	"github.com/kiln/kiln/internal/typecache"
)

// Code is what generated code registers for one type. Each function takes a
// pointer to that type, and is nil if it was not generated.
type Code struct {
	Encode func(e *wire.Encoder, i int, k *wire.Key, pointer any) int
	// EncodeValue is there if the type depends on being addressable, for when it is not.
	EncodeValue func(e *wire.Encoder, i int, k *wire.Key, pointer any) int
	Decode      func(d *wire.Decoder, i int, pointer any) int
}

// An Engine serves one dialect.
type Engine struct {
	view    registry.View
	current atomic.Pointer[compiler]
}

// Default is the engine of the zero dialect.
var Default = &Engine{view: registry.For(schema.JSON, schema.Dialect{})}

var engines sync.Map // by schema.Dialect

// For returns the engine of a dialect.
func For(dialect schema.Dialect) (*Engine, error) {
	if dialect == (schema.Dialect{}) {
		return Default, nil
	}
	g, ok := engines.Load(dialect)
	if !ok {
		if err := dialect.Check(); err != nil {
			return nil, err
		}
		g, _ = engines.LoadOrStore(dialect, &Engine{view: registry.For(schema.JSON, dialect)})
	}
	return g.(*Engine), nil
}

// A compiler holds all that was compiled under one generation of the registry.
type compiler struct {
	engine     *Engine
	generation uint32
	types      typecache.Table[Type]
	members    typecache.Table[member]

	mu       sync.Mutex
	encoders map[encoderKey]*encodeFunc
	decoders map[*schema.Node]*decodeFunc
}

func (g *Engine) compiler() *compiler {
	c, generation := g.current.Load(), registry.Generation()
	if c == nil || c.generation != generation {
		c = &compiler{
			engine:     g,
			generation: generation,
			encoders:   map[encoderKey]*encodeFunc{},
			decoders:   map[*schema.Node]*decodeFunc{},
		}
		g.current.Store(c)
	}
	return c
}

// A Type is the compiled form of what a call is given, or an interface holds.
type Type struct {
	compiler *compiler
	node     *schema.Node
	methods  schema.Method
	tagError error
	encode   *encodeFunc

	// The rest is for pointer types.
	target       Code // the target's generated code, to enter without reflection
	targetSize   int
	decodeTarget *decodeFunc
}

// Type returns the compiled form of t.
func (g *Engine) Type(t reflect.Type) *Type {
	c := g.compiler()
	if compiled := c.types.Get(t); compiled != nil {
		return compiled
	}
	return c.compileType(t)
}

func (c *compiler) compileType(t reflect.Type) *Type {
	c.mu.Lock()
	defer c.mu.Unlock()
	if compiled := c.types.Get(t); compiled != nil {
		return compiled
	}
	n := c.engine.view.Root(t)
	compiled := &Type{compiler: c, node: n, tagError: tagError(n), encode: c.encoder(n, false)}
	compiled.methods, _ = n.Type.Methods()
	if n.Kind == reflect.Pointer {
		compiled.target = c.code(n.Elem)
		compiled.targetSize = int(t.Elem().Size())
		compiled.decodeTarget = c.decoder(n.Elem)
		if t.Name() != "" {
			compiled.target = Code{} // which takes only *T itself
		}
	}
	c.types.Put(t, compiled)
	return compiled
}

// Current reports whether no code has been registered since t was compiled.
func (t *Type) Current() bool { return t.compiler.generation == registry.Generation() }

// Calls reports whether t has a method that Kiln does not bypass.
func (t *Type) Calls(method schema.Method) bool { return t.methods.Has(method) }

// TargetGenerated reports whether t points to a type that has current generated code.
func (t *Type) TargetGenerated() bool { return len(t.compiler.engine.view.Code(t.node.Elem)) > 0 }

// Err reports a bad tag, or a type that JSON cannot hold, in all that t reaches.
func (t *Type) Err() *kiln.Error {
	if t.tagError != nil {
		return t.usageError()
	}
	for n := range t.node.Reachable() {
		if n.Unsupported() {
			return wire.UnsupportedType(schema.ReflectType(n.Type))
		}
	}
	return nil
}

func (t *Type) usageError() *kiln.Error {
	return &kiln.Error{Kind: kiln.KindUsage, Type: schema.ReflectType(t.node.Type), Err: t.tagError}
}

func tagError(n *schema.Node) error {
	var list []error
	for _, problem := range n.Problems() {
		list = append(list, fmt.Errorf("json: %w", problem))
	}
	return errors.Join(list...)
}

// code returns the generated code for a node, in the directions where no method takes over.
func (c *compiler) code(n *schema.Node) Code {
	merged := commonTypes[schema.ReflectType(n.Type)]
	for _, registered := range c.engine.view.Code(n) {
		code := registered.(Code)
		if code.Encode != nil {
			merged.Encode, merged.EncodeValue = code.Encode, code.EncodeValue
		}
		if code.Decode != nil {
			merged.Decode = code.Decode
		}
	}
	if !n.DependsOnAddress() {
		merged.EncodeValue = merged.Encode
	}
	if n.Encode != schema.NoMethod {
		merged.Encode = nil
	}
	return merged
}

// A member is the compiled form of a field or element that generated code hands over.
type member struct {
	encode, encodeValue *encodeFunc
	decode              *decodeFunc
}

func (g *Engine) member(t reflect.Type) *member {
	c := g.compiler()
	if m := c.members.Get(t); m != nil {
		return m
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	m := c.members.Get(t)
	if m == nil {
		n := g.view.Member(t)
		m = &member{c.encoder(n, true), c.encoder(n, false), c.decoder(n)}
		c.members.Put(t, m)
	}
	return m
}
