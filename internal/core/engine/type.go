package engine

import (
	"reflect"
	"sync/atomic"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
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
	// Marshals says that the type, or its target, has the marshal method of another library's
	// layer, generated or not. Unmarshals says the same of the other method, or of UnmarshalJSON.
	Marshals, Unmarshals bool
	// GeneratedMethods are those of the layer's own that are generated, for it or for a struct that it embeds.
	GeneratedMethods schema.MethodPair

	id         uintptr
	generation uint32
	methods    schema.Method
	encode     *Encode[E, K]

	// forms is filled in on first use: see Engine.FormsOf.
	forms atomic.Pointer[Forms[E, K, D]]

	byReflection func(e *E, i int, k *K, v any) int

	// The rest is for pointer types.
	target       Code[E, K, D] // the target's generated code, to enter without reflection
	targetSize   int
	decodeTarget *Decode[D]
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
	n := c.engine.view.Root(t)
	compiled := &Type[E, K, D]{Engine: c.engine, Node: n, TagError: c.engine.format.TagError(n), id: mem.TypeID(t), generation: c.generation, encode: c.EncoderOf(n, false)}
	compiled.byReflection = compiled.encodeByReflection
	compiled.methods, _ = n.Type.Methods()
	if n.Rules.IsForeign() {
		compiled.noteMarshalers()
	}
	if n.Kind == reflect.Pointer {
		compiled.CallsUser = callsUser(n)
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
		return t.byReflection
	}
	return t.target.Encode
}

func (t *Type[E, K, D]) encodeByReflection(e *E, i int, k *K, v any) int {
	if t.TagError != nil {
		return t.Engine.family.Fail(e, i, k, kiln.KindUsage, reflect.TypeOf(v), t.TagError)
	}
	return (*t.encode)(e, i, k, reflect.ValueOf(v))
}

// DecodeThrough reads into the target of pointer, which is of type t and not nil.
func (t *Type[E, K, D]) DecodeThrough(d *D, i int, pointer any) int {
	switch {
	case t.target.Decode != nil:
		return t.target.Decode(d, i, pointer)
	case t.TagError != nil:
		return t.Engine.family.Decoding(d).Stop(call.Fault{Kind: kiln.KindUsage, At: i, Value: i, Err: t.TagError, Verbatim: true})
	}
	return (*t.decodeTarget)(d, i, reflect.ValueOf(pointer).Elem())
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
func (t *Type[E, K, D]) TargetGenerated() bool { return len(t.Engine.view.Code(t.Node.Elem)) > 0 }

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
