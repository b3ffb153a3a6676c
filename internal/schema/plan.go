package schema

import (
	"reflect"
	"strings"
)

// A Plan builds and keeps the nodes of one format and dialect. It is not safe for concurrent use.
type Plan struct {
	format  *Format
	dialect Dialect
	tagKeys []string
	nodes   map[nodeKey]*Node
}

// NewPlan returns an empty plan.
func NewPlan(format *Format, dialect Dialect) *Plan {
	p := &Plan{format: format, dialect: dialect, tagKeys: format.TagKeys, nodes: map[nodeKey]*Node{}}
	if dialect.Tags != "" {
		p.tagKeys = strings.Split(dialect.Tags, ",")
	}
	return p
}

// A site is where a value stands. encoding/json looks for unmarshalers on the
// pointers that it meets or makes, so one type can be read differently by site.
type site uint8

const (
	asMember           site = iota // a field or element: only a named type's address is taken
	behindPointer                  // *T has all of T's methods
	behindNamedPointer             // type P *T has none
	asSealed                       // see Node.Sealed
)

type nodeKey struct {
	typ    Type
	decode Method
	style  Style
	sealed bool
}

// Root returns the node of a value that a call is given, or is given a pointer to.
func (p *Plan) Root(t Type) *Node { return p.node(t, behindPointer, Style{}) }

// Member returns the node of a field or an element.
func (p *Plan) Member(t Type) *Node { return p.node(t, asMember, Style{}) }

func (p *Plan) node(t Type, at site, style Style) *Node {
	if t.Kind() == reflect.Uint8 {
		style = Style{} // it was for the slice or array
	}
	builtin := p.builtinOf(t, style)
	value, pointer := p.methodsOf(t, builtin, at, style)
	key := nodeKey{typ: t, style: style, sealed: at == asSealed}
	if at == behindPointer || at == asMember && t.Name() != "" || p.format.Packed {
		key.decode = p.format.choose(pointer).Decode
	}
	if n := p.nodes[key]; n != nil {
		return n
	}
	n := &Node{
		Type:        t,
		Kind:        t.Kind(),
		Builtin:     builtin,
		Style:       style,
		Encode:      p.format.choose(value | pointer).Encode,
		EncodeValue: p.format.choose(value).Encode,
		Decode:      key.decode,
		Sealed:      key.sealed,
		Extensible:  p.format.Packed && t.PkgPath() != "" && builtin != Opt && t.Kind() != reflect.Interface && !key.sealed && style == (Style{}),
	}
	p.nodes[key] = n
	if p.format.complete != nil {
		p.format.complete(p, n)
	} else {
		p.complete(n)
	}
	if n.Opaque && n.Encode == NoMethod && n.Decode == NoMethod && pointer.Has(MarshalJSON) && pointer.Has(UnmarshalJSON) {
		// Its JSON is the only form that it has, so that is converted.
		n.Encode, n.EncodeValue, n.Decode = MarshalJSON, MarshalJSON, UnmarshalJSON
	}
	return n
}

// complete plans the parts of a new node, unless methods always take over.
func (p *Plan) complete(n *Node) {
	if n.Builtin == Opt {
		n.Elem = p.node(n.Type.Field(0).Type, behindPointer, n.Style)
	} else if n.Builtin == Ordinary && (n.EncodeValue == NoMethod || n.Decode == NoMethod) {
		p.expand(n)
	}
}

// methodsOf returns the methods that can be called on a value and on its address.
func (p *Plan) methodsOf(t Type, builtin Builtin, at site, style Style) (value, pointer Method) {
	// Number has methods from Go 1.27 on, which must not change how it is treated.
	toNumber := t.Kind() == reflect.Pointer && p.builtinOf(t.Elem(), style) == Number
	jsonTime := builtin == Time && !p.format.Packed
	if at == asSealed || style.Format != "" && leafOf(t) == targetOf(t) || builtin != Ordinary && !jsonTime || toNumber {
		return NoMethod, NoMethod
	}
	value, pointer = t.Methods()
	switch {
	case !p.format.Packed:
		return value, pointer
	case t.Kind() == reflect.Pointer || t.Kind() == reflect.Interface:
		return NoMethod, NoMethod // what it leads to decides
	}
	return pointer, pointer // a value that has no address is copied
}

// expand plans what a node holds.
func (p *Plan) expand(n *Node) {
	t := n.Type
	switch n.Kind {
	case reflect.Pointer:
		at := behindPointer
		if n.Sealed {
			at = asSealed
		} else if t.Name() != "" {
			at = behindNamedPointer
		}
		n.Endless = isEndless(t)
		n.Elem = p.node(t.Elem(), at, n.Style)
	case reflect.Array, reflect.Slice:
		if n.Kind == reflect.Array {
			n.Len = t.Len()
		}
		n.bytes = t.Elem().Kind() == reflect.Uint8 && (n.Kind == reflect.Slice || p.format.Packed || n.Style.Format != "")
		n.Elem = p.node(t.Elem(), asMember, n.Style)
	case reflect.Map:
		if p.format.Packed {
			n.Key = p.node(t.Key(), asMember, Style{})
		} else {
			p.planKey(n, t.Key())
		}
		n.Elem = p.node(t.Elem(), asMember, n.Style)
	case reflect.Struct:
		p.planFields(n)
	}
}

func (p *Plan) planKey(n *Node, key Type) {
	byKind := UnsupportedKey
	switch k := key.Kind(); {
	case k == reflect.String:
		byKind = StringKey
	case IsSigned(k):
		byKind = SignedKey
	case IsUnsigned(k):
		byKind = UnsignedKey
	}
	n.EncodeKey, n.DecodeKey = byKind, byKind
	value, pointer := key.Methods()
	if value.Has(MarshalText) && byKind != StringKey {
		n.EncodeKey = TextKey
	}
	if pointer.Has(UnmarshalText) {
		// UnmarshalText qualifies the key, but UnmarshalJSON then wins.
		n.DecodeKey, n.KeyDecoder = TextKey, p.format.choose(pointer&(UnmarshalJSON|UnmarshalText)).Decode
	}
}

func (p *Plan) builtinOf(t Type, style Style) Builtin {
	switch pkg, name := t.PkgPath(), t.Name(); {
	case pkg == "time" && name == "Time":
		return Time
	case pkg == "time" && name == "Duration" && style.Format != "":
		return Duration
	case IsOpt(t):
		return Opt
	case !p.format.Packed:
		if pkg == "encoding/json" && name == "Number" {
			return Number
		}
	case pkg == Module+"/"+p.format.Name && name == "RawMessage":
		return Raw
	case pkg == "math/big" && name == "Int", pkg == Module+"/internal/pack/value":
		return Special
	}
	return Ordinary
}

// IsOpt reports whether t is an instance of kiln.Opt.
func IsOpt(t Type) bool { return t.Name() == "Opt" && t.PkgPath() == Module }

func isEndless(t Type) bool {
	for seen := map[Type]bool{}; t.Kind() == reflect.Pointer; t = t.Elem() {
		if seen[t] {
			return true
		}
		seen[t] = true
	}
	return false
}
