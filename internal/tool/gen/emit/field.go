package emit

import (
	"fmt"
	"go/types"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/gen/typeinfo"
)

// This file spells what generated code does with a value, whatever the format: get at it, test it, and give it its default.

// An Operand is a variable in generated code: the expressions for its value and for its address.
type Operand struct{ Value, Address string }

// Variable returns the operand of an addressable expression.
func Variable(expression string) Operand { return Operand{expression, "&" + expression} }

// Pointee returns what a pointer points to.
func Pointee(pointer string) Operand { return Operand{"*" + pointer, pointer} }

// Self is the value that a generated function reads or writes. Its parameter v points to it.
var Self = Pointee("v")

// Primary returns the value in a form that a selector or an index can follow.
func (x Operand) Primary() string {
	if strings.HasPrefix(x.Value, "*") {
		return "(" + x.Value + ")"
	}
	return x.Value
}

// Index returns an element.
func (x Operand) Index(index string) Operand { return Variable(x.Primary() + "[" + index + "]") }

// As converts the value of a node to a predeclared type, unless it has that type.
func (x Operand) As(basic string, n *schema.Node) string {
	if IsBasic(n, basic) {
		return x.Value
	}
	return Call(basic, x.Value)
}

// IsBasic reports whether a node's type is the predeclared one of some name.
func IsBasic(n *schema.Node, name string) bool {
	return n.Type.PkgPath() == "" && n.Type.Name() == name
}

// Scalar returns the name that encoders have for a scalar's kind, such as Int, and the value converted for that method.
func (x Operand) Scalar(n *schema.Node) (method, value string) {
	switch {
	case schema.IsSigned(n.Kind):
		return "Int", x.As("int64", n)
	case schema.IsUnsigned(n.Kind):
		return "Uint", x.As("uint64", n)
	}
	return Title(n.Kind.String()), x.As(n.Kind.String(), n)
}

// Target returns what a pointer points to, or an Opt holds. Its address is nil if there is none.
func (o *Output) Target(n *schema.Node, x Operand) Operand {
	if n.Builtin == schema.Opt {
		return Pointee(Call(o.RT("ValueOf"), x.Address))
	}
	if n.Type.Name() == "" {
		return Pointee(x.Value)
	}
	return Operand{"*" + x.Value, "(*" + o.Spell(n.Elem) + ")(" + x.Value + ")"}
}

// UnderlyingAddress converts the address to a pointer to the underlying type, unless it is one.
func (o *Output) UnderlyingAddress(n *schema.Node, x Operand) string {
	if !IsNamed(n) {
		return x.Address
	}
	return "(*" + o.spellType(typeinfo.Go(n.Type).Underlying()) + ")(" + x.Address + ")"
}

// IsNamed reports whether a node's type comes from a declaration.
func IsNamed(n *schema.Node) bool {
	_, named := typeinfo.Go(n.Type).(*types.Named)
	return named
}

// An Access is how generated code gets at a field of the struct v.
type Access struct {
	Operand
	// Pointers are the embedded pointers on the way, outermost first.
	Pointers []EmbeddedPointer
	// Unchecked says that the field's type may differ between builds, so that only the engine may look into it.
	Unchecked bool
}

// An EmbeddedPointer lies on the way to a promoted field.
type EmbeddedPointer struct {
	Selector string
	Settable bool
}

// Access returns the way to a field of a struct that is not left to the engine, and notes what is.
func (u *Unit) Access(n *schema.Node, f *schema.Field) Access {
	selectors, _ := u.selectors(n, f)
	a := Access{Operand: Variable("v" + selectors[len(selectors)-1])}
	for i, step := range f.Embedded() {
		if step.Type.Kind() == reflect.Pointer {
			a.Pointers = append(a.Pointers, EmbeddedPointer{"v" + selectors[i], step.Exported || n.Rules.RenewsEmbedded})
		}
	}

	declared, pos := typeinfo.Var(f.Declared()), Position(f.Declared(), u.Roots[0].Pos)
	if why, ok := u.unchecked[f.Declared().ID()]; ok {
		u.Notef(pos, Fallback, "%s is left to the engine: %s", Describe(f), why)
		a.Unchecked = true
		return a
	}
	u.explain(f.Node, pos, Describe(f))
	if !u.isLocal(declared) && holdsStructLiteral(declared.Type()) && u.whyUnnameable(declared.Type()) == "" {
		// A field added to the literal would make it another type, and break the
		// build. An assertion still compiles, and stale code is never run.
		a.Operand = Pointee(Call(u.Any(), a.Address) + ".(*" + u.Spell(f.Node) + ")")
	}
	return a
}

// Reachable returns what must hold for the way to a field to have no nil pointer.
func (a Access) Reachable() []string {
	var all []string
	for _, p := range a.Pointers {
		all = append(all, p.Selector+" != nil")
	}
	return all
}

// Conditions returns what must hold for a field to be written.
func (o *Output) Conditions(f *schema.Field, a Access) []string {
	if !f.MayBeAbsent() && f.Node.Rules.NullBehindNil {
		return nil
	}
	all := a.Reachable()
	if f.OmitEmpty && (a.Unchecked || f.Node.Kind != reflect.Struct) {
		all = append(all, o.NotEmpty(f.Node, a))
	}
	if f.HasIsDefined {
		all = append(all, o.isDefined(f, a))
	}
	if f.OmitZero || f.Node.Builtin == schema.Opt {
		all = append(all, o.NotZero(f, a))
	}
	return slices.Compact(all)
}

// NotEmpty returns the condition of omitempty.
func (o *Output) NotEmpty(n *schema.Node, a Access) string {
	switch kind := n.Kind; {
	case a.Unchecked:
	case kind == reflect.Slice || kind == reflect.Map || kind == reflect.Array:
		return "len(" + a.Value + ") != 0"
	case kind == reflect.Pointer || kind == reflect.Interface || schema.IsScalar(kind):
		return differsFromZero(n, a.Operand)
	}
	return "!" + Call(o.RT("IsEmpty"), a.Address)
}

// NotZero returns the condition of omitzero.
func (o *Output) NotZero(f *schema.Field, a Access) string {
	not := func(function string) string { return "!" + Call(o.RT(function), a.Address) }
	switch kind := f.Node.Kind; {
	case o.OmitsAsCodecgen(f) && (a.Unchecked || kind == reflect.Struct):
		return "!" + Call(o.CompatRT("IsCodecEmpty"), "v", a.Address)
	case o.OmitsAsCodecgen(f) && (kind == reflect.Slice || kind == reflect.Map):
		return o.NotEmpty(f.Node, a)
	case a.Unchecked && f.Node.Rules.IsForeign() && !f.HasIsZero:
		return not("IsZeroValue")
	case a.Unchecked:
		return not("IsZero")
	case f.Node.Builtin == schema.Opt:
		return not("IsAbsent")
	case f.HasIsZero && (kind == reflect.Interface || !o.hasPortableMethod(f.Node, "IsZero")):
		return not("IsZero")
	case f.HasIsZero && kind == reflect.Pointer:
		return "!(" + a.Value + " == nil || " + a.Primary() + ".IsZero())"
	case f.HasIsZero:
		return "!" + a.Primary() + ".IsZero()"
	case kind == reflect.Struct || kind == reflect.Array:
		return not("IsZeroValue")
	}
	return differsFromZero(f.Node, a.Operand)
}

// isDefined returns the condition of [schema.Field.HasIsDefined].
func (o *Output) isDefined(f *schema.Field, a Access) string {
	if f.HasIsZero || a.Unchecked || !o.hasPortableMethod(f.Node, "IsDefined") {
		return "!" + Call(o.CompatRT("IsUndefined"), a.Address, strconv.FormatBool(f.HasIsZero))
	}
	return a.Primary() + ".IsDefined()"
}

// hasPortableMethod reports whether a method that n has is there in every build of the output, which may then call it.
func (o *Output) hasPortableMethod(n *schema.Node, name string) bool {
	method, _, _ := types.LookupFieldOrMethod(typeinfo.Go(n.Type), true, nil, name)
	return o.Portable(method)
}

func differsFromZero(n *schema.Node, x Operand) string {
	switch kind := n.Kind; {
	case kind == reflect.Bool:
		return x.As("bool", n)
	case kind == reflect.String:
		return x.Value + ` != ""`
	case schema.IsScalar(kind) || kind == reflect.Complex64 || kind == reflect.Complex128:
		return x.Value + " != 0"
	}
	return x.Value + " != nil"
}

// StartTracking declares what a struct's decoder needs to know afterwards which of its required and defaulted fields came.
func StartTracking(c *Code, n *schema.Node) {
	if tracked := n.Tracked(); len(tracked) > 0 {
		c.Line("start := i\nvar seen [%d]bool", len(tracked))
	}
}

// MarkSeen records that a field has come, if it is tracked.
func MarkSeen(c *Code, n *schema.Node, f *schema.Field) {
	if at := slices.Index(n.Tracked(), f); at >= 0 {
		c.Line("seen[%d] = true", at)
	}
}

// FinishTracking reports the required fields that were absent, and gives the others their defaults.
func (u *Unit) FinishTracking(c *Code, n *schema.Node) {
	tracked := n.Tracked() // the required ones first
	if len(tracked) == 0 {
		return
	}
	c.Line("if d.WasStruct(start) {")
	var required []string
	for _, f := range tracked {
		if f.Required {
			required = append(required, strconv.Quote(f.Key))
		}
	}
	if len(required) > 0 {
		c.Line("d.Require(start, seen[:], %s)", strings.Join(required, ", "))
	}
	for at, f := range tracked {
		if f.Default != nil {
			a := u.Access(n, f)
			absent := append([]string{fmt.Sprintf("!seen[%d]", at)}, a.Reachable()...)
			c.If(absent, func() { c.Line("%s", u.SetDefault(f, a)) })
		}
	}
	c.Line("}")
}

// SetDefault returns the call that gives a field its default.
func (o *Output) SetDefault(f *schema.Field, a Access) string {
	function, literal := "Default", fmt.Sprint(f.Default)
	if f.Node.Kind == reflect.Pointer {
		function = "DefaultPointer"
	}
	if _, isText := f.Default.(string); isText {
		literal = strconv.Quote(literal)
	}
	return Call(o.RT(function), a.Address, literal)
}

// A Value is something to write with an Encoder e that takes a position i and a key.
type Value struct {
	Node *schema.Node
	Operand
	Key         string
	Addressable bool
}

// Write returns the call of one of the Encoder's methods.
func (x Value) Write(method string, arguments ...string) string {
	return Call("e."+method, append([]string{"i", x.Key}, arguments...)...)
}

// WriteByEngine returns the call that hands the value to the engine.
func (x Value) WriteByEngine() string {
	return x.Write("Reflect", x.Address, strconv.FormatBool(x.Addressable))
}

// Read returns the call of a method of the Decoder d, at the position i.
func Read(method string, arguments ...string) string {
	return Call("d."+method, append([]string{"i"}, arguments...)...)
}

// Key returns the address of a field's key.
func Key(index int) string { return fmt.Sprintf("&keys[%d]", index) }

// StringReader returns the method of the Decoder that reads a string.
func StringReader(n *schema.Node) string {
	switch {
	case n.Style.Intern:
		return "InternedString"
	case n.Style.NoCopy:
		return "StringView"
	}
	return "String"
}

// Format spells the layout or encoding that a node's tag names.
func Format(n *schema.Node) string { return strconv.Quote(n.Style.Format) }
