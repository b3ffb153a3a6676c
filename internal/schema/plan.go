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
	sealed bool
}

// Root returns the node of a value that a call is given, or is given a pointer to.
func (p *Plan) Root(t Type) *Node { return p.node(t, behindPointer) }

// Member returns the node of a field or an element.
func (p *Plan) Member(t Type) *Node { return p.node(t, asMember) }

func (p *Plan) node(t Type, at site) *Node {
	value, pointer := t.Methods()
	builtin := builtinOf(t)
	// Number has methods from Go 1.27 on, which must not change how it is treated.
	isNumber := builtin == Number || t.Kind() == reflect.Pointer && builtinOf(t.Elem()) == Number
	if at == asSealed || isNumber {
		value, pointer = NoMethod, NoMethod
	}
	key := nodeKey{typ: t, sealed: at == asSealed}
	if at == behindPointer || at == asMember && t.Name() != "" {
		key.decode = pointer.first(p.format.Decoders)
	}
	if n := p.nodes[key]; n != nil {
		return n
	}
	n := &Node{
		Type:        t,
		Kind:        t.Kind(),
		Builtin:     builtin,
		Encode:      (value | pointer).first(p.format.Encoders),
		EncodeValue: value.first(p.format.Encoders),
		Decode:      key.decode,
		Sealed:      key.sealed,
	}
	p.nodes[key] = n
	if n.EncodeValue == NoMethod || n.Decode == NoMethod {
		p.expand(n)
	}
	return n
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
		n.Elem = p.node(t.Elem(), at)
	case reflect.Array:
		n.Len = t.Len()
		n.Elem = p.Member(t.Elem())
	case reflect.Slice:
		n.Elem = p.Member(t.Elem())
	case reflect.Map:
		p.planKey(n, t.Key())
		n.Elem = p.Member(t.Elem())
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
		n.DecodeKey, n.KeyDecoder = TextKey, pointer.first([]Method{UnmarshalJSON, UnmarshalText})
	}
}

func builtinOf(t Type) Builtin {
	switch pkg, name := t.PkgPath(), t.Name(); {
	case pkg == "time" && name == "Time":
		return Time
	case pkg == "encoding/json" && name == "Number":
		return Number
	}
	return Ordinary
}

func isEndless(t Type) bool {
	for seen := map[Type]bool{}; t.Kind() == reflect.Pointer; t = t.Elem() {
		if seen[t] {
			return true
		}
		seen[t] = true
	}
	return false
}
