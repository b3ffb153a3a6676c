package engine

import (
	"reflect"
	"sync/atomic"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/kernel/arena"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/model/registry"
	"github.com/kiln/kiln/internal/model/schema"
)

// A Type is the compiled form of what a call is given, or an interface holds.
type Type[E, K, D any] struct {
	Engine *Engine[E, K, D]
	Node   *schema.Node
	// TagError lists the mistakes in the tags of all that the type reaches.
	TagError error
	// CallsUser says that decoding may run a user's method.
	CallsUser bool
	// Outline is that of a pointer type's target.
	Outline arena.Outline
	// Notes is what [Hooks.Annotate] has returned.
	Notes any

	id         uintptr
	generation uint32
	methods    schema.Method

	// forms is filled in on first use: see Engine.FormsOf.
	forms atomic.Pointer[Forms[E, K, D]]

	// encode writes a value of the type by its operation.
	encode func(e *E, i int, k *K, v any) int

	// The rest is for pointer types.
	target       Code[E, K, D] // the target's generated code, to enter directly
	targetSize   int
	decodeTarget *Decoder[D]
}

// Type returns the compiled form of t.
func (g *Engine[E, K, D]) Type(t reflect.Type) *Type[E, K, D] { return g.compiler().compileType(t) }

// TypeOf returns the compiled type of v, or nil if v is nil.
func (g *Engine[E, K, D]) TypeOf(v any) *Type[E, K, D] {
	id := mem.TypeIDOf(v)
	if t := g.first[slotOf(id)].Load(); t != nil && t.id == id && t.generation == registry.Generation() {
		return t
	}
	return g.lookUp(v)
}

func slotOf(id uintptr) uint8 { return uint8(uint64(id) * 0x9e3779b97f4a7c15 >> 56) }

func (g *Engine[E, K, D]) lookUp(v any) *Type[E, K, D] {
	if v == nil {
		return nil
	}
	t := g.compiler().compileType(reflect.TypeOf(v))
	slot := &g.first[slotOf(t.id)]
	if held := slot.Load(); held == nil || held.generation != t.generation {
		slot.Store(t)
	}
	return t
}

// TypeOf is the engine's, for compiled code that meets an interface.
func (c *Compiler[E, K, D]) TypeOf(v any) *Type[E, K, D] { return c.engine.TypeOf(v) }

func (c *Compiler[E, K, D]) compileType(t reflect.Type) *Type[E, K, D] {
	if compiled := c.types.Get(t); compiled != nil {
		return compiled
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if compiled := c.types.Get(t); compiled != nil {
		return compiled
	}
	n := c.engine.View.Root(t)
	compiled := &Type[E, K, D]{Engine: c.engine, Node: n, TagError: c.engine.Format.TagError(n), id: mem.TypeID(t), generation: c.generation}
	compiled.encode = c.rootEncoder(n, compiled.TagError)
	compiled.methods, _ = n.Type.Methods()
	if c.Annotate != nil {
		compiled.Notes = c.Annotate(n)
	}
	if n.Kind == reflect.Pointer {
		compiled.CallsUser, compiled.Outline = callsUser(n), outlineOf(n.Elem, c.engine.Format.Packed)
		compiled.targetSize, compiled.decodeTarget = int(t.Elem().Size()), c.DecoderOf(n.Elem)
		if t.Name() == "" { // generated code takes only *T itself
			compiled.target = c.code(n.Elem)
		}
		if n.Encode != schema.NoMethod { // whose errors name the pointer type
			compiled.target.Encode = nil
		}
	}
	c.types.Put(t, compiled)
	return compiled
}

// callsUser takes any interface but the plain empty one for a union, whose variants may have methods.
func callsUser(pointer *schema.Node) bool {
	for n := range pointer.Elem.Reachable() {
		mayBeUnion := n.Kind == reflect.Interface && schema.ReflectType(n.Type) != reflect.TypeFor[any]()
		if mayBeUnion || n.MayHaveOwnDialect() || n.KeyDecoder != schema.NoMethod || n.Decode != schema.NoMethod && n.Builtin != schema.Time {
			return true
		}
	}
	return false
}

// Encode writes v, which is of type t.
func (t *Type[E, K, D]) Encode(e *E, i int, k *K, v any) int { return t.EncoderOf(v)(e, i, k, v) }

// Small returns the small functions of t's target, or nil. t may be nil.
func (t *Type[E, K, D]) Small() any {
	if t == nil {
		return nil
	}
	return t.target.Small
}

// EncoderOf returns the function that Encode calls. Unlike Encode, it is inlined.
func (t *Type[E, K, D]) EncoderOf(v any) func(e *E, i int, k *K, v any) int {
	if t.target.Encode == nil || mem.MayBeNil(v) {
		return t.encode
	}
	return t.target.Encode
}

// rootEncoder returns the function that finds the variable for a value in an interface, and writes that.
func (c *Compiler[E, K, D]) rootEncoder(n *schema.Node, tagError error) func(e *E, i int, k *K, v any) int {
	encoder, t := c.EncoderOf(n, false), TypeOf(n)
	switch {
	case tagError != nil:
		return func(e *E, i int, k *K, _ any) int { return c.Fail(e, i, k, kiln.KindUsage, t.Reflect, tagError) }
	case encoder.Op == Pointer:
		elem := encoder.Elem
		return func(e *E, i int, k *K, v any) int {
			target := mem.Target(v)
			if target.IsNil() {
				return c.Null(e, i, k)
			}
			return elem.Write(e, i, k, target)
		}
	}
	encodeCopy := c.ForValues(n, encoder)
	inPlace := c.Override == nil && isOnlyRead(t.Reflect) // another library hands its users' hooks a pointer to any value
	return func(e *E, i int, k *K, v any) int {
		if p := t.Boxed(v); inPlace && !p.IsNil() {
			return encoder.Write(e, i, k, p)
		}
		return encodeCopy(e, i, k, reflect.ValueOf(v))
	}
}

// isOnlyRead reports whether encoding can write to no part of a value's own memory, which in an interface
// is shared, and may be read-only. Only a method with a pointer receiver could, and those of a time that set it are never called.
func isOnlyRead(t reflect.Type) bool {
	if t == reflect.TypeFor[time.Time]() || t.Kind() == reflect.Interface {
		return true
	}
	if reflect.PointerTo(t).NumMethod() > t.NumMethod() {
		return false
	}
	switch t.Kind() {
	case reflect.Array:
		return isOnlyRead(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			if !isOnlyRead(field.Type) {
				return false
			}
		}
	}
	return true
}

// DecodeThrough reads into the target of pointer, which is of type t and not nil.
func (t *Type[E, K, D]) DecodeThrough(d *D, i int, pointer any) int {
	switch {
	case t.target.Decode != nil:
		return t.target.Decode(d, i, pointer)
	case t.TagError != nil:
		return t.Engine.Family.Decoding(d).Stop(call.Fault{Kind: kiln.KindUsage, At: i, Value: i, Err: t.TagError, Verbatim: true})
	}
	return t.decodeTarget.Read(d, i, mem.Target(pointer))
}

// Destination looks at what a call is to decode into. t is its type, or nil.
//
// Malformed input must leave the target as it was. One that is zero can be
// decoded in a single pass, and zeroed again on failure.
func (t *Type[E, K, D]) Destination(pointer any) (usable, zero bool) {
	if t == nil || t.decodeTarget == nil || t.TagError != nil {
		return false, false
	}
	return mem.LookAt(pointer, t.targetSize)
}

// Calls reports whether t has a method that Kiln does not bypass.
func (t *Type[E, K, D]) Calls(method schema.Method) bool { return t.methods.Has(method) }

// TargetGenerated reports whether t points to a type that has current generated code.
func (t *Type[E, K, D]) TargetGenerated() bool { return len(t.Engine.View.Code(t.Node.Elem)) > 0 }

// UsageError returns the error for t's bad tags.
func (t *Type[E, K, D]) UsageError() *kiln.Error {
	return &kiln.Error{Kind: kiln.KindUsage, Type: schema.ReflectType(t.Node.Type), Err: t.TagError}
}

// Unsupported yields the types within t that the format cannot hold.
func (t *Type[E, K, D]) Unsupported(yield func(reflect.Type) bool) {
	for n := range t.Node.Reachable() {
		if n.Unsupported() && !yield(schema.ReflectType(n.Type)) {
			return
		}
	}
}

// A Cached holds the compiled form of one type for a codec, and compiles it again after a registration.
type Cached[E, K, D any] struct{ compiled atomic.Pointer[Type[E, K, D]] }

// Current returns the compiled form, or nil if Renew must be called.
func (c *Cached[E, K, D]) Current() *Type[E, K, D] {
	if t := c.compiled.Load(); t != nil && t.generation == registry.Generation() {
		return t
	}
	return nil
}

// Renew compiles the type.
func (c *Cached[E, K, D]) Renew(g *Engine[E, K, D], t reflect.Type) *Type[E, K, D] {
	compiled := g.Type(t)
	c.compiled.Store(compiled)
	return compiled
}
