// Package walk writes the functions of the formats whose values describe themselves: JSON and the binary formats.
//
// A [Walker] follows the plan through pointers, Opts, slices, arrays and maps, and decides which types get functions.
// How a struct is framed, and which values have forms of their own, it asks its [Family].
//
// Every generated function takes a position i in the call's buffer and a pointer v, and returns the next position:
//
//	func(e *Encoder, i int, k *Key, v *T) int
//	func(d *Decoder, i int, v *T) int
package walk

import (
	"fmt"
	"go/types"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/gen/emit"
	"github.com/kiln/kiln/internal/tool/gen/typeinfo"
)

// Locals are the variables of the functions that this package writes.
var Locals = []string{"d", "e", "i", "k", "v", "n", "ok", "start", "keys", "field", "seen", "end", "data", "options", "pointer"}

// A Family writes what is particular to some formats.
type Family interface {
	// EncodeStruct writes the body of a struct's encoder.
	EncodeStruct(c *emit.Code, n *schema.Node, addressable bool)
	// EncodeElement writes the struct v as an element of an array, where the variable keys is ready.
	EncodeElement(c *emit.Code, n *schema.Node, addressable bool)
	// Shortcut returns the field of a root's registration that names a function to try before its encoder, or "".
	Shortcut(n *schema.Node) string
	// ReadyKeys returns how many keys the Encoder has for a struct, if nothing unusual stands in the way.
	ReadyKeys(n *schema.Node) int
	// EncodeMap returns the call that writes a map.
	EncodeMap(x emit.Value) string
	// EncodeBytes returns the call that writes bytes other than a plain []byte.
	EncodeBytes(x emit.Value) string
	// EncodeLeaf returns the call that writes a value in a form of the family's own, or "".
	EncodeLeaf(x emit.Value) string
	// EncodeTarget is EncodeLeaf for what the pointer or Opt holder holds.
	EncodeTarget(holder *schema.Node, x emit.Value) string
	// IsOwnScalar reports whether a scalar is one that EncodeLeaf writes, which keeps it out of runs and whole slices.
	IsOwnScalar(n *schema.Node) bool

	// DecodeMembers writes the loop over a struct's members.
	DecodeMembers(c *emit.Code, n *schema.Node)
	// DecodeMap returns the call that reads a map.
	DecodeMap(n *schema.Node, x emit.Operand) string
	// DecodeElements returns the call that reads a slice or an array in a way of the family's own, or "".
	DecodeElements(n *schema.Node, x emit.Operand) string
	// DecodeLeaf returns the call that reads any other value in a way of the family's own, or "".
	DecodeLeaf(n *schema.Node, x emit.Operand) string

	// KeyFields returns the fields of a struct's Keys that only this family has.
	KeyFields(n *schema.Node) []string
}

// Primitives lists the methods in which the families' runtimes differ.
type Primitives struct {
	EndArray     string   // closes an array
	RunWriters   []string // write a scalar without a check for room, such as PutInt
	SliceWriters []string // write a whole slice, such as Ints
	SliceReaders []string // read one
}

// A Walker writes one format's function for each type and direction. It implements [emit.Emitter].
type Walker struct {
	*emit.Unit
	family     Family
	primitives Primitives
}

// New returns the walker of a unit.
func New(u *emit.Unit, family Family, primitives Primitives) *Walker {
	return &Walker{u, family, primitives}
}

// Select takes every root, since any part of one can be handed to the engine.
func (w *Walker) Select(r emit.Root) (emit.Root, bool) { return r, true }

// Functions returns the fields of a root's registration.
func (w *Walker) Functions(n *schema.Node) []string {
	fields := w.Directions(n, w.Encoder, w.Decoder)
	if w.Only.Decodes() && w.IsFlat(n) {
		fields = append(fields, "ReadSmall: "+w.readSmall(n))
	}
	if !w.Only.Encodes() {
		return fields
	}
	if shortcut := w.family.Shortcut(n); shortcut != "" {
		fields = append(fields, shortcut)
	}
	return fields
}

// Slot returns the address of a slice's or map's slot.
func (w *Walker) Slot(n *schema.Node) string {
	return "&" + w.Declare("Slot", n, func(c *emit.Code, name string) { c.Line("var %s %s", name, w.RT("Slot")) })
}

// Keys returns the address of a struct's keys.
func (w *Walker) Keys(n *schema.Node) string {
	return "&" + w.Declare("Keys", n, func(c *emit.Code, name string) {
		fields := []string{"Names: " + emit.Strings(n.Keys())}
		if integers := n.IntegerKeys(); integers != nil {
			fields = append(fields, "Integers: []bool"+emit.List("%t", integers))
		}
		if n.ToArray {
			fields = append(fields, "ToArray: true")
		}
		if n.KeepsUnknown() {
			fields = append(fields, "KeepUnknown: true")
		}
		if aliases := n.Aliases(); aliases != nil {
			var entries []string
			for _, alias := range slices.Sorted(maps.Keys(aliases)) {
				entries = append(entries, fmt.Sprintf("%q: %d", alias, aliases[alias]))
			}
			fields = append(fields, "Aliases: map[string]int"+emit.List("%s", entries))
		}
		fields = append(fields, w.family.KeyFields(n)...)
		c.Line("var %s = %s{%s}", name, w.Runtime("Keys"), strings.Join(fields, ", "))
	})
}

// Method spells the constant that names a marshal method.
func (w *Walker) Method(m schema.Method) string { return w.RT(m.String()) }

// isComposite reports whether a node that no method takes over has parts that generated code goes through.
func (w *Walker) isComposite(n *schema.Node) bool {
	switch n.Kind {
	case reflect.Struct, reflect.Slice, reflect.Array, reflect.Map:
		return n.Builtin == schema.Ordinary && !n.Opaque && w.WhyEngine(n) == ""
	}
	return false
}

// mayBeTakenOver reports whether only the running program can tell if an extension, or another file, handles a value.
func (w *Walker) mayBeTakenOver(n *schema.Node) bool { return n.Extensible || w.mayHaveOwnDialect(n) }

// asksFirst reports whether a node is always reached through its own function, which starts by asking that.
func (w *Walker) asksFirst(n *schema.Node) bool { return w.mayBeTakenOver(n) && w.WhyEngine(n) == "" }

// checkExtension offers a value to the extensions of the Encoder or the Decoder.
func (w *Walker) checkExtension(c *emit.Code, n *schema.Node, receiver, arguments string) {
	if n.Extensible && w.asksFirst(n) {
		c.Line("if %s.HasExtensions() {\nif end, ok := %[1]s.Extension(%s); ok {\nreturn end\n}\n}", receiver, arguments)
	}
}

// IsPlainAny reports whether a node is an interface that can be no union and lists no marshal method.
func IsPlainAny(n *schema.Node) bool {
	return n.Kind == reflect.Interface && n.Type.PkgPath() == "" && n.Encode == schema.NoMethod && n.Builtin != schema.Error
}

// IsAny reports whether a node is the empty interface.
func IsAny(n *schema.Node) bool {
	return IsPlainAny(n) && typeinfo.Go(n.Type).Underlying().(*types.Interface).Empty()
}
