package engine

import (
	"fmt"
	"reflect"
	"sync"
	"sync/atomic"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/kernel/typecache"
	"github.com/kiln/kiln/internal/model/registry"
	"github.com/kiln/kiln/internal/model/schema"
)

// This file serves the formats whose operations do not have the shape of a [Family]'s, such as a row of cells.
// They compile a type with the parts of the engine that have no type parameters, and keep the result here.

// Caches has a format's Cache for each dialect. T is the compiled form of a type.
type Caches[T any] struct {
	Schema  *schema.Format
	Compile func(registry.View, reflect.Type) *T

	caches sync.Map // by schema.Dialect
}

// For returns the cache of a dialect.
func (f *Caches[T]) For(d kiln.Dialect) (*Cache[T], error) {
	dialect := DialectOf(d)
	c, ok := f.caches.Load(dialect)
	if !ok {
		if err := dialect.Check(); err != nil {
			return nil, err
		}
		c, _ = f.caches.LoadOrStore(dialect, &Cache[T]{compile: f.Compile, view: registry.For(f.Schema, dialect)})
	}
	return c.(*Cache[T]), nil
}

// A Cache keeps each type until generated code is registered that it may have missed. It is safe for concurrent use.
type Cache[T any] struct {
	compile func(registry.View, reflect.Type) *T
	view    registry.View

	mu    sync.Mutex
	types typecache.Table[Entry[T]]
}

// An Entry is one type's place in a Cache. Those who keep it are spared the look-up.
type Entry[T any] struct {
	cache   *Cache[T]
	typ     reflect.Type
	current atomic.Pointer[version[T]]
}

type version[T any] struct {
	generation uint32
	compiled   *T
}

// Entry returns the entry of t, and compiles nothing yet.
func (c *Cache[T]) Entry(t reflect.Type) *Entry[T] {
	if e := c.types.Get(t); e != nil {
		return e
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	e := c.types.Get(t)
	if e == nil {
		e = &Entry[T]{cache: c, typ: t}
		c.types.Put(t, e)
	}
	return e
}

// Current returns the compiled form, or nil if Get must be called. Unlike Get, it is inlined.
func (e *Entry[T]) Current() *T {
	if v := e.current.Load(); v != nil && v.generation == registry.Generation() {
		return v.compiled
	}
	return nil
}

// Get returns the compiled form.
func (e *Entry[T]) Get() *T {
	if compiled := e.Current(); compiled != nil {
		return compiled
	}
	v := &version[T]{generation: registry.Generation()}
	v.compiled = e.cache.compile(e.cache.view, e.typ)
	e.current.Store(v)
	return v.compiled
}

// TagError returns the error for the mistakes in the tags of all that n reaches, or nil.
func TagError(format *schema.Format, n *schema.Node) error {
	err := format.TagError(n)
	if err == nil {
		return nil
	}
	return &kiln.Error{Kind: kiln.KindUsage, Type: schema.ReflectType(n.Type), Err: err}
}

// FlawError returns the error for a type that a format cannot hold, or nil if flaw is.
func FlawError(format *schema.Format, flaw *schema.Flaw) error {
	if flaw == nil {
		return nil
	}
	return &kiln.Error{Kind: kiln.KindUnsupported, Type: schema.ReflectType(flaw.Type), Err: fmt.Errorf("%s: %w", format.Name, flaw)}
}
