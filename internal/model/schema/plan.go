package schema

import (
	"cmp"
	"reflect"
	"strings"
)

// A Plan builds and keeps the nodes of one format and dialect. It is not safe for concurrent use.
type Plan struct {
	format  *Format
	dialect Dialect
	rules   *Rules
	tagKeys []string
	nodes   map[nodeKey]*Node
}

// NewPlan returns an empty plan.
func NewPlan(format *Format, dialect Dialect) *Plan {
	p := &Plan{format: format, dialect: dialect, rules: cmp.Or(dialect.Rules, format.Rules, Standard), tagKeys: format.TagKeys, nodes: map[nodeKey]*Node{}}
	if dialect.Tags != "" {
		p.tagKeys = strings.Split(dialect.Tags, ",")
	} else if p.rules.TagKeys != nil {
		p.tagKeys = p.rules.TagKeys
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
	asGenerated                    // see Plan.Generated
)

type nodeKey struct {
	typ     Type
	methods MethodPair
	style   Style
	sealed  bool
}

// Root returns the node of a value that a call is given, or is given a pointer to.
func (p *Plan) Root(t Type) *Node { return p.node(t, behindPointer, Style{}) }

// Member returns the node of a field or an element.
func (p *Plan) Member(t Type) *Node { return p.node(t, asMember, Style{}) }

// Generated returns the node for which a type's code is generated. That is its Root, except
// under another library's rules: there the generated methods win over those that they would outrank.
func (p *Plan) Generated(t Type) *Node {
	if !p.rules.Foreign {
		return p.Root(t)
	}
	return p.node(t, asGenerated, Style{EmptyIsNil: p.rules.ReplacesMaps && p.dialect.OmitEmpty})
}

func (p *Plan) node(t Type, at site, style Style) *Node {
	if t.Kind() == reflect.Uint8 {
		style = Style{Quoted: style.Quoted, As: style.As} // the rest was for the slice or array
	}
	if p.rules.Foreign {
		style = style.narrowed(t)
	}
	builtin := p.builtinOf(t, style)
	methods, encodeValue := p.chooseMethods(t, builtin, at, style)
	key := nodeKey{typ: t, methods: methods, style: style, sealed: at == asSealed}
	if n := p.nodes[key]; n != nil {
		return n
	}
	n := &Node{
		Type:        t,
		Kind:        t.Kind(),
		Builtin:     builtin,
		Style:       style,
		Rules:       p.rules,
		Switches:    p.dialect.Switches,
		Encode:      key.methods.Encode,
		EncodeValue: encodeValue,
		Decode:      key.methods.Decode,
		Sealed:      key.sealed,
		Extensible:  (p.format.Packed || p.dialect.Has(Extensions)) && t.PkgPath() != "" && builtin != Opt && t.Kind() != reflect.Interface && !key.sealed && style == (Style{}),
	}
	p.nodes[key] = n
	if p.rules.OnNull != nil {
		n.OnNull = p.rules.OnNull(n)
	}
	if p.format.complete != nil {
		p.format.complete(p, n)
	} else {
		p.complete(n)
	}
	if p.choosesForms() {
		p.settleForm(n)
	} else if n.Encode == MarshalKiln && !p.rules.Foreign {
		n.KilnPromotion = p.promotion(TargetOf(t), MarshalKiln)
	}
	return n
}

// chooseMethods returns the methods that write an addressable value and read one, and the one that writes any other.
func (p *Plan) chooseMethods(t Type, builtin Builtin, at site, style Style) (methods MethodPair, encodeValue Method) {
	if style.As != AsUsual && style.As.isFor(t) && builtin == Ordinary {
		_, has := t.Methods()
		methods = chooseHalves(has, style.As.methods())
		return methods, methods.Encode
	}
	value, pointer := p.methodsOf(t, builtin, at, style)
	if p.choosesForms() && pointer != NoMethod {
		methods = p.chooseForm(t)
		return methods, methods.Encode
	}
	methods.Encode = p.choose(value | pointer).Encode
	if at == behindPointer || at == asMember && t.Name() != "" || p.format.Packed || p.rules.AlwaysAddressable {
		methods.Decode = p.choose(pointer).Decode
	}
	return methods, p.choose(value).Encode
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
	toNumber := isNumber(TargetOf(t)) && !p.format.Packed
	jsonTime := builtin == Time && !p.format.Packed
	if at == asSealed || style.As != AsUsual || style.Format != "" && leafOf(t) == TargetOf(t) || builtin != Ordinary && !jsonTime || toNumber {
		return NoMethod, NoMethod
	}
	if p.rules.PointersDefer && t.Kind() == reflect.Pointer {
		return NoMethod, NoMethod
	}
	if p.rules.AlwaysAddressable {
		pointer = t.WrittenMethods(p.rules)
		if at == asGenerated {
			pointer &= p.keptBesideGenerated(t)
		}
		return pointer, pointer
	}
	value, pointer = t.Methods()
	switch {
	case !p.format.Packed:
		return p.withAppendText(value), p.withAppendText(pointer)
	case t.Kind() == reflect.Pointer || t.Kind() == reflect.Interface:
		return NoMethod, NoMethod // what it leads to decides
	}
	return pointer, pointer // a value that has no address is copied
}

// withAppendText lets AppendText stand in for MarshalText, where encoding/json does so.
func (p *Plan) withAppendText(set Method) Method {
	if marshalerTo != nil && p.format.Name == "json" && p.rules == Standard && set.Has(AppendText) {
		return set | MarshalText
	}
	return set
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
		style := n.ElemStyle()
		if p.rules.Foreign {
			p.planForeignElements(n)
		}
		n.bytes = t.Elem().Kind() == reflect.Uint8 && (n.Kind == reflect.Slice || p.format.Packed || n.Style.Format != "") && !n.MapBySlice
		n.Elem = p.node(t.Elem(), asMember, style)
	case reflect.Chan:
		if p.rules.AllKinds {
			n.Elem = p.node(t.Elem(), asMember, Style{})
		}
	case reflect.Map:
		if p.format.Packed {
			n.Key = p.node(t.Key(), asMember, Style{})
		} else if p.rules.Foreign {
			p.planForeignKey(n, t.Key())
		} else {
			p.planKey(n, t.Key())
		}
		n.Elem = p.node(t.Elem(), asMember, n.ElemStyle())
	case reflect.Struct:
		p.planFields(n)
	}
}

func keyFormOf(k reflect.Kind) KeyForm {
	switch {
	case k == reflect.String:
		return StringKey
	case IsSigned(k):
		return SignedKey
	case IsUnsigned(k):
		return UnsignedKey
	}
	return UnsupportedKey
}

func (p *Plan) planKey(n *Node, key Type) {
	byKind := keyFormOf(key.Kind())
	n.EncodeKey, n.DecodeKey = byKind, byKind
	value, pointer := key.Methods()
	if p.withAppendText(value).Has(MarshalText) && byKind != StringKey {
		n.EncodeKey = TextKey
	}
	if pointer.Has(UnmarshalText) {
		// UnmarshalText qualifies the key, but UnmarshalJSON then wins.
		n.DecodeKey, n.KeyDecoder = TextKey, p.format.choose(pointer&(UnmarshalJSON|UnmarshalText)).Decode
	}
}

func (p *Plan) builtinOf(t Type, style Style) Builtin {
	switch pkg, name := t.PkgPath(), t.Name(); {
	case IsOpt(t):
		return Opt
	case style.As != AsUsual && !isNumber(t):
		return Ordinary
	case pkg == "time" && name == "Time" && !p.dialect.Has(TimeNotBuiltin):
		return Time
	case p.rules.IsSpecial != nil && p.rules.IsSpecial(t):
		return Special
	case pkg == "time" && name == "Duration" && style.Format != "":
		return Duration
	case !p.format.Packed:
		if isNumber(t) {
			return p.numberBuiltin()
		}
	case isNumber(t) && p.choosesForms():
		return Number
	case pkg == "" && name == "error" && p.choosesForms():
		return Error
	case pkg == Module+"/"+p.format.Name && name == "RawMessage":
		return Raw
	case pkg == "math/big" && name == "Int", pkg == Module+"/internal/format/pack/value":
		return Special
	}
	return Ordinary
}
