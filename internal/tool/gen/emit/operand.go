package emit

import (
	"go/types"
	"reflect"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/gen/typeinfo"
)

// An operand is a variable in generated code: the expressions for its value and for its address.
type operand struct{ value, address string }

func variable(expression string) operand { return operand{expression, "&" + expression} }
func pointee(pointer string) operand     { return operand{"*" + pointer, pointer} }

// primary returns the value in a form that a selector or an index can follow.
func (x operand) primary() string {
	if strings.HasPrefix(x.value, "*") {
		return "(" + x.value + ")"
	}
	return x.value
}

// target returns what a pointer points to, or an Opt holds. Its address is nil if there is none.
func (o *output) target(n *schema.Node, x operand) operand {
	if n.Builtin == schema.Opt {
		return pointee(o.rt() + ".ValueOf(" + x.address + ")")
	}
	if n.Type.Name() == "" {
		return pointee(x.value)
	}
	return operand{"*" + x.value, "(*" + o.spell(n.Elem) + ")(" + x.value + ")"}
}

// valueAs converts the value to a predeclared type, unless it has that type.
func (o *output) valueAs(basic string, n *schema.Node, x operand) string {
	if n.Type.PkgPath() == "" && n.Type.Name() == basic {
		return x.value
	}
	return o.predeclared(basic) + "(" + x.value + ")"
}

// underlyingAddress converts the address to a pointer to the underlying type, unless it is one.
func (o *output) underlyingAddress(n *schema.Node, x operand) string {
	t := typeinfo.Go(n.Type)
	if _, named := t.(*types.Named); !named {
		return x.address
	}
	return "(*" + o.spellType(t.Underlying()) + ")(" + x.address + ")"
}

// reachable returns what must hold for the way to a field to have no nil pointer.
func (a fieldAccess) reachable() (all []string) {
	for _, p := range a.pointers {
		all = append(all, p.selector+" != nil")
	}
	return all
}

// conditions returns what must hold for a field to be written.
func (o *output) conditions(f *schema.Field, a fieldAccess) []string {
	if !f.MayBeAbsent() && f.Node.Rules.NullBehindNil {
		return nil
	}
	all := a.reachable()
	if f.OmitEmpty && (a.unchecked || f.Node.Kind != reflect.Struct) {
		all = append(all, o.notEmpty(f.Node, a))
	}
	if f.HasIsDefined {
		all = append(all, o.isDefined(f, a))
	}
	if f.OmitZero || f.Node.Builtin == schema.Opt {
		all = append(all, o.notZero(f, a))
	}
	return slices.Compact(all)
}

func (o *output) notEmpty(n *schema.Node, a fieldAccess) string {
	switch kind := n.Kind; {
	case a.unchecked:
	case kind == reflect.Slice || kind == reflect.Map || kind == reflect.Array:
		return o.length(a.value) + " != 0"
	case kind == reflect.Pointer || kind == reflect.Interface || schema.IsScalar(kind):
		return o.differsFromZero(n, a.operand)
	}
	return "!" + o.rt() + ".IsEmpty(" + a.address + ")"
}

func (o *output) notZero(f *schema.Field, a fieldAccess) string {
	switch kind := f.Node.Kind; {
	case o.omitsAsCodecgen(f) && (a.unchecked || kind == reflect.Struct):
		return "!" + call(o.compatRT()+".IsCodecEmpty", o.v, a.address)
	case o.omitsAsCodecgen(f) && (kind == reflect.Slice || kind == reflect.Map):
		return o.notEmpty(f.Node, a)
	case a.unchecked && f.Node.Rules.IsForeign() && !f.HasIsZero:
		return "!" + o.rt() + ".IsZeroValue(" + a.address + ")"
	case a.unchecked:
	case f.Node.Builtin == schema.Opt:
		return "!" + o.rt() + ".IsAbsent(" + a.address + ")"
	case f.HasIsZero:
		method, _, _ := types.LookupFieldOrMethod(typeinfo.Go(f.Node.Type), true, nil, "IsZero")
		if kind == reflect.Interface || !o.Portable(method) {
			break
		}
		if kind == reflect.Pointer {
			return "!(" + a.value + " == nil || " + a.primary() + ".IsZero())"
		}
		return "!" + a.primary() + ".IsZero()"
	case kind == reflect.Struct || kind == reflect.Array:
		return "!" + o.rt() + ".IsZeroValue(" + a.address + ")"
	default:
		return o.differsFromZero(f.Node, a.operand)
	}
	return "!" + o.rt() + ".IsZero(" + a.address + ")"
}

func (o *output) differsFromZero(n *schema.Node, x operand) string {
	switch kind := n.Kind; {
	case kind == reflect.Bool:
		return o.valueAs("bool", n, x)
	case kind == reflect.String:
		return x.value + ` != ""`
	case schema.IsScalar(kind) || kind == reflect.Complex64 || kind == reflect.Complex128:
		return x.value + " != 0"
	}
	return x.value + " != nil"
}
