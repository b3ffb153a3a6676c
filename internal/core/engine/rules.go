package engine

import (
	"reflect"

	"github.com/kiln/kiln/internal/model/schema"
)

// This file compiles what all formats treat alike in the layers of other libraries.

// delegate replaces the code of a type that was generated with other flags, or
// whose generated methods outrank those of n, by a way into its own dialect.
func (c *Compiler[E, K, D]) delegate(n *schema.Node, code *Code[E, K, D]) {
	t, own := schema.ReflectType(n.Type), n.Rules.Own
	if owner := c.engine.ownerOf(n, own.Encode); owner != nil && c.UseEncoding != nil {
		code.Encode = func(e *E, i int, k *K, pointer any) int {
			previous := c.UseEncoding(e, owner)
			i = (*owner.native(t).encode)(e, i, k, reflect.ValueOf(pointer).Elem())
			c.UseEncoding(e, previous)
			return i
		}
		code.EncodeValue = code.Encode
	}
	if owner := c.engine.ownerOf(n, own.Decode); owner != nil && c.UseDecoding != nil {
		code.Decode = func(d *D, i int, pointer any) int {
			previous := c.UseDecoding(d, owner)
			i = (*owner.native(t).decode)(d, i, reflect.ValueOf(pointer).Elem())
			c.UseDecoding(d, previous)
			return i
		}
	}
}

// ownerOf returns the engine that serves one of a type's generated methods, or nil if n itself does.
func (g *Engine[E, K, D]) ownerOf(n *schema.Node, method schema.Method) *Engine[E, K, D] {
	t := schema.ReflectType(n.Type)
	dialect, ok := schema.OwnDialect(t, n.Rules, method)
	if !ok {
		return nil
	}
	owner, err := g.family.EngineFor(g.format, g.dialect.At(dialect))
	if err != nil || owner == g && g.view.Generated(t) == n {
		return nil
	}
	return owner
}

// native returns the compiled form of a type whose generated methods g serves.
func (g *Engine[E, K, D]) native(t reflect.Type) *member[E, K, D] {
	c := g.compiler()
	if m := c.natives.Get(t); m != nil {
		return m
	}
	return c.compileMember(&c.natives, t, g.view.Generated)
}

// decodedAs returns the node by which a value of n is decoded.
func (g *Engine[E, K, D]) decodedAs(n *schema.Node) *schema.Node {
	if n.MayHaveOwnDialect() {
		if owner := g.ownerOf(n, n.Rules.Own.Decode); owner != nil {
			return owner.view.Generated(schema.ReflectType(n.Type))
		}
	}
	return n
}

// withNullRule has null bypass decode, if the node has a rule for it.
func (c *Compiler[E, K, D]) withNullRule(n *schema.Node, decode Decode[D]) Decode[D] {
	if n.OnNull == schema.NullAsUsual {
		return decode
	}
	return func(d *D, i int, v reflect.Value) int {
		end, null := c.SkipNull(d, i)
		switch {
		case !null:
			return decode(d, i, v)
		case n.OnNull == schema.NullZeroes:
			v.SetZero()
		case n.OnNull == schema.NullZeroesTarget && !v.IsNil():
			v.Elem().SetZero()
		}
		return end
	}
}

// InterfaceOptions say how to decode into interfaces under [schema.Rules.KeepsHeldTypes].
type InterfaceOptions struct {
	// Reset has every interface count as nil.
	Reset bool
	// Implementation, if set, returns a new value for a nil interface of some type, or the zero Value.
	Implementation func(reflect.Type) reflect.Value
}

// keepingDecoder reads into a copy of what an interface holds, and so keeps its dynamic type.
func (c *Compiler[E, K, D]) keepingDecoder(n *schema.Node, fresh Decode[D]) Decode[D] {
	t := schema.ReflectType(n.Type)
	return func(d *D, i int, v reflect.Value) int {
		var options InterfaceOptions
		if c.Interfaces != nil {
			options = c.Interfaces(d)
		}
		held := v.Elem()
		if options.Reset || v.IsNil() {
			held = (reflect.Value{})
			if options.Implementation != nil {
				held = options.Implementation(t)
			}
		}
		if !held.IsValid() {
			v.SetZero()
			return fresh(d, i, v)
		}
		copied := reflect.New(held.Type())
		copied.Elem().Set(held)
		end := c.decodeHeld(d, i, copied.Interface())
		v.Set(copied.Elem())
		return end
	}
}

// unmarshalerDecoder reads through a pointer in an interface only if that has an unmarshal method.
func (c *Compiler[E, K, D]) unmarshalerDecoder(fresh Decode[D]) Decode[D] {
	return func(d *D, i int, v reflect.Value) int {
		if held := v.Elem(); held.Kind() == reflect.Pointer && !held.IsNil() && c.TypeOf(held.Interface()).Unmarshals {
			t := c.TypeOf(held.Interface())
			if _, null := c.SkipNull(d, i); null && c.Method != nil && t.GeneratedMethods.Decode == schema.NoMethod {
				return c.Method(d, i, t.Node.Target().Decode, held.Interface()) // which a field's would be spared
			}
			return c.decodeHeld(d, i, held.Interface())
		}
		v.SetZero()
		return fresh(d, i, v)
	}
}

// noteMarshalers sets what a Type says of the methods of another library's layer.
func (t *Type[E, K, D]) noteMarshalers() {
	n := t.Node.Target()
	generated := func(method schema.Method) schema.Method {
		if _, ok := schema.OwnDialect(schema.ReflectType(n.Type), n.Rules, method); ok {
			return method
		}
		return schema.NoMethod
	}
	own := n.Rules.Own
	t.GeneratedMethods = schema.MethodPair{Encode: generated(own.Encode), Decode: generated(own.Decode)}
	t.Marshals = (t.GeneratedMethods.Encode | n.Encode).Has(own.Encode)
	t.Unmarshals = (t.GeneratedMethods.Decode | n.Decode).Has(own.Decode | schema.UnmarshalJSON)
}

// Rules returns those of the engine's layer.
func (g *Engine[E, K, D]) Rules() *schema.Rules { return g.dialect.Rules.OrStandard() }
