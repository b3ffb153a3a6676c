// Package engine holds what easyjson and go-codec add to the shared engine in every format. The packages
// of this name beside each format's hooks make a family of their own with it, which the core knows nothing of.
package engine

import (
	"maps"
	"reflect"
	"sync"

	"github.com/kiln/kiln/internal/compat"
	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/model/schema"
)

// A Host has what this package needs from a format.
type Host[E, K, D any] struct {
	// UseEncoding and UseDecoding make a call go on in another engine, and return the one that it had.
	UseEncoding func(e *E, g *core.Engine[E, K, D]) (previous *core.Engine[E, K, D])
	UseDecoding func(d *D, g *core.Engine[E, K, D]) (previous *core.Engine[E, K, D])
	// Interfaces returns a call's options for decoding under [schema.Rules.KeepsHeldTypes].
	Interfaces func(*D) InterfaceOptions
	// Method, which a format may lack, reads any value by one of pointer's methods.
	Method func(d *D, i int, method schema.Method, pointer any) int
}

// InterfaceOptions say how to decode into interfaces under [schema.Rules.KeepsHeldTypes].
type InterfaceOptions struct {
	// Reset has every interface count as nil.
	Reset bool
	// Implementation, if set, returns a new value for a nil interface of some type, or the zero Value.
	Implementation func(reflect.Type) reflect.Value
}

// Hooks returns those for the format's family.
func (h *Host[E, K, D]) Hooks() core.Hooks[E, K, D] {
	return core.Hooks[E, K, D]{Override: h.delegate, DecodedAs: decodedAs[E, K, D], Annotate: annotate}
}

// delegate replaces the code of a type that was generated with other flags, or
// whose generated methods outrank those of n, by a way into its own dialect.
func (h *Host[E, K, D]) delegate(g *core.Engine[E, K, D], n *schema.Node, code *core.Code[E, K, D]) {
	if owner := ownerOf(g, n, n.Rules.Own.Encode); owner != nil {
		native := compileLater(owner, n)
		code.Encode = func(e *E, i int, k *K, pointer any) int {
			previous := h.UseEncoding(e, owner)
			i = native().Encoder.Write(e, i, k, mem.Target(pointer))
			h.UseEncoding(e, previous)
			return i
		}
		code.EncodeValue = code.Encode
	}
	if owner := ownerOf(g, n, n.Rules.Own.Decode); owner != nil {
		native := compileLater(owner, n)
		code.Decode = func(d *D, i int, pointer any) int {
			previous := h.UseDecoding(d, owner)
			i = native().Decoder.Read(d, i, mem.Target(pointer))
			h.UseDecoding(d, previous)
			return i
		}
	}
}

// compileLater waits for the first use, since the owner may be the very engine that is compiling.
func compileLater[E, K, D any](owner *core.Engine[E, K, D], n *schema.Node) func() *core.Compiled[E, K, D] {
	return sync.OnceValue(func() *core.Compiled[E, K, D] {
		return owner.Compile(owner.View.Generated(schema.ReflectType(n.Type)))
	})
}

// ownerOf returns the engine that serves one of a type's generated methods, or nil if n itself does.
func ownerOf[E, K, D any](g *core.Engine[E, K, D], n *schema.Node, method schema.Method) *core.Engine[E, K, D] {
	if !n.MayHaveOwnDialect() {
		return nil
	}
	t := schema.ReflectType(n.Type)
	dialect, ok := schema.OwnDialect(t, n.Rules, method)
	if !ok {
		return nil
	}
	owner, err := g.Family.EngineFor(g.Format, g.Dialect.At(dialect))
	if err != nil || owner == g && g.View.Generated(t) == n {
		return nil
	}
	return owner
}

func decodedAs[E, K, D any](g *core.Engine[E, K, D], n *schema.Node) *schema.Node {
	if owner := ownerOf(g, n, n.Rules.Own.Decode); owner != nil {
		return owner.View.Generated(schema.ReflectType(n.Type))
	}
	return n
}

// Methods says which of a library's methods a type has, or the target of a pointer.
type Methods struct {
	// Marshals says that it has the library's marshal method, generated or not.
	// Unmarshals says the same of the other method, or of UnmarshalJSON.
	Marshals, Unmarshals bool
	// Generated are those of the library's own that are generated, for it or for a struct that it embeds.
	Generated schema.MethodPair
}

// MethodsOf returns what was found when t was compiled.
func MethodsOf[E, K, D any](t *core.Type[E, K, D]) *Methods { return t.Notes.(*Methods) }

func annotate(root *schema.Node) any {
	m, n := new(Methods), root.Target()
	if !root.Rules.Foreign {
		return m
	}
	generated := func(method schema.Method) schema.Method {
		if _, ok := schema.OwnDialect(schema.ReflectType(n.Type), n.Rules, method); ok {
			return method
		}
		return schema.NoMethod
	}
	own := n.Rules.Own
	m.Generated = schema.MethodPair{Encode: generated(own.Encode), Decode: generated(own.Decode)}
	m.Marshals = (m.Generated.Encode | n.Encode).Has(own.Encode)
	m.Unmarshals = (m.Generated.Decode | n.Decode).Has(own.Decode | schema.UnmarshalJSON)
	return m
}

// WithNullRule has null bypass a decoder, if the node has a rule for it.
func WithNullRule[E, K, D any](c *core.Compiler[E, K, D], n *schema.Node, other core.Decoder[D]) core.Decoder[D] {
	if n.OnNull == schema.NullAsUsual {
		return other
	}
	t, skipNull := core.TypeOf(n), c.SkipNull
	return core.Reader(func(d *D, i int, p mem.Ptr) int {
		end, null := skipNull(d, i)
		switch {
		case !null:
			return other.Read(d, i, p)
		case n.OnNull == schema.NullZeroes:
			t.Zero(p)
		case n.OnNull == schema.NullZeroesTarget && !p.Deref().IsNil():
			t.Value(p).Elem().SetZero()
		}
		return end
	})
}

// InterfaceDecoder compiles an interface that is no union.
func (h *Host[E, K, D]) InterfaceDecoder(c *core.Compiler[E, K, D], n *schema.Node) core.Decoder[D] {
	fresh := new(c.IndirectDecoder(n)).ReadValue
	if n.Rules.KeepsHeldTypes {
		return core.ReadByValue(n, h.keepingDecoder(c, fresh))
	}
	return core.ReadByValue(n, h.unmarshalerDecoder(c, fresh))
}

// keepingDecoder reads into a copy of what an interface holds, and so keeps its dynamic type.
func (h *Host[E, K, D]) keepingDecoder(c *core.Compiler[E, K, D], fresh core.DecodeValue[D]) core.DecodeValue[D] {
	return func(d *D, i int, v reflect.Value) int {
		options, held := h.Interfaces(d), v.Elem()
		if options.Reset || v.IsNil() {
			held = reflect.Value{}
			if options.Implementation != nil {
				held = options.Implementation(v.Type())
			}
		}
		if !held.IsValid() {
			v.SetZero()
			return fresh(d, i, v)
		}
		copied := reflect.New(held.Type())
		copied.Elem().Set(held)
		end := c.DecodeHeld(d, i, copied.Interface())
		v.Set(copied.Elem())
		return end
	}
}

// unmarshalerDecoder reads through a pointer in an interface only if that has an unmarshal method.
func (h *Host[E, K, D]) unmarshalerDecoder(c *core.Compiler[E, K, D], fresh core.DecodeValue[D]) core.DecodeValue[D] {
	return func(d *D, i int, v reflect.Value) int {
		held := v.Elem()
		if held.Kind() != reflect.Pointer || held.IsNil() || !MethodsOf(c.TypeOf(held.Interface())).Unmarshals {
			v.SetZero()
			return fresh(d, i, v)
		}
		t := c.TypeOf(held.Interface())
		if _, null := c.SkipNull(d, i); null && h.Method != nil && MethodsOf(t).Generated.Decode == schema.NoMethod {
			return h.Method(d, i, t.Node.Target().Decode, held.Interface()) // which a field's would be spared
		}
		return c.DecodeHeld(d, i, held.Interface())
	}
}

// A Field is a struct's field, for the encoders that go key by key.
type Field[E, K any] struct {
	*schema.Field
	core.Member
	Type    *mem.Type
	Encoder *core.Encoder[E, K]
}

// FieldsOf compiles the fields of a struct.
func FieldsOf[E, K, D any](c *core.Compiler[E, K, D], n *schema.Node) []Field[E, K] {
	fields := make([]Field[E, K], len(n.Fields))
	for i := range fields {
		f := &n.Fields[i]
		fields[i] = Field[E, K]{f, core.MemberOf(f), core.TypeOf(f.Node), c.EncoderOf(f.Node, true)}
	}
	return fields
}

// A MissingFielder is a struct with go-codec's methods for the members that no field has.
type MissingFielder interface {
	CodecMissingField(field []byte, value any) bool
	CodecMissingFields() map[string]any
}

// MissingFields returns those of such members that are written for the struct of a node, which may have no such methods.
func MissingFields(n *schema.Node, pointer any) map[string]any {
	if n.Extra.Encode == schema.NoMethod {
		return nil
	}
	missing := maps.Clone(pointer.(MissingFielder).CodecMissingFields())
	maps.DeleteFunc(missing, func(key string, value any) bool { return key == "" || compat.OmitsExtra(n, value) })
	return missing
}

// Entries returns slices with copies of a map's keys and of their values.
func Entries(m reflect.Value) (keys, values reflect.Value) {
	count := m.Len()
	keys = reflect.MakeSlice(reflect.SliceOf(m.Type().Key()), count, count)
	values = reflect.MakeSlice(reflect.SliceOf(m.Type().Elem()), count, count)
	for n, entries := 0, m.MapRange(); n < count && entries.Next(); n++ {
		keys.Index(n).SetIterKey(entries)
		values.Index(n).SetIterValue(entries)
	}
	return keys, values
}
