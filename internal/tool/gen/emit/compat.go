package emit

import (
	"go/types"
	"reflect"
	"slices"
	"strconv"

	"github.com/kiln/kiln/internal/compat"
	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/gen/typeinfo"
)

// This file writes what only the rules of other libraries need in a type's functions.

const compatRuntimePath = schema.Module + "/compat/rt"

// compatRT returns the name under which the file imports the runtime for those rules.
func (o *output) compatRT() string { return o.importPath(compatRuntimePath, "compatrt") }

// whyForeignEngine is whyEngine for the things that are too rare in a layer to be worth code.
func (o *output) whyForeignEngine(n *schema.Node) string {
	switch {
	case !n.Rules.IsForeign():
	case n.MapBySlice:
		return n.Type.String() + " is a MapBySlice"
	case n.Extra.Encode == schema.ExtraMap:
		return n.Type.String() + " is a MissingFielder"
	case n.KeyKind != reflect.Invalid && (n.KeyKind != reflect.Int64 || !o.inPacked):
		return "the keys of " + n.Type.String() + " are numbers"
	case n.Kind == reflect.Chan || n.Kind == reflect.Func || n.Kind == reflect.Complex64 || n.Kind == reflect.Complex128:
		if !n.Unsupported() {
			return n.Type.String() + " is of kind " + n.Kind.String()
		}
	case o.inPacked:
	case n.ToArray:
		return n.Type.String() + " is written as an array"
	case n.Key != nil:
		return "the keys of " + n.Type.String() + " are not strings"
	case n.Builtin == schema.Special:
		return n.Type.String() + " is raw"
	}
	return ""
}

// mayHaveOwnDialect reports whether another file may have generated a node's type, with flags of its own.
func (g *emitter) mayHaveOwnDialect(n *schema.Node) bool {
	return n.MayHaveOwnDialect() && !g.isRoot[n]
}

// mayBeTakenOver reports whether a value must be asked at run time if it is still this file's to handle.
func (g *emitter) mayBeTakenOver(n *schema.Node) bool { return n.Extensible || g.mayHaveOwnDialect(n) }

// checkDialect starts the function of such a type. handOver is the call that gives the value to the engine.
func (g *emitter) checkDialect(c *code, n *schema.Node, handOver string) {
	if !g.mayHaveOwnDialect(n) {
		return
	}
	check := g.once("Check", n, func(c *code, name string) { c.line("var %s %s.DialectCheck", name, g.compatRT()) })
	c.line("if %s {\nreturn %s\n}", call(check+".HasOwn", "&"+g.fileVar, g.v), handOver)
}

// hasNullRule reports whether generated code deals with null before it reads a value. For an interface the engine does.
func hasNullRule(n *schema.Node) bool {
	return n.OnNull != schema.NullAsUsual && n.Kind != reflect.Interface
}

// onNull opens the block for null, whose last statement is lead and the position after it.
func (g *emitter) onNull(c *code, lead string, n *schema.Node, x operand) {
	c.line("if %s {", g.read("IsNull"))
	switch n.OnNull {
	case schema.NullZeroes:
		c.line("%s", call(g.rt()+".Clear", x.address))
	case schema.NullZeroesTarget:
		c.line("%s", call(g.rt()+".Clear", x.value))
	}
	c.line("%s%s", lead, g.read("Mismatch"))
}

// renewEmbedded gives new targets to the embedded pointers that the file can reach.
func (g *emitter) renewEmbedded(c *code, n *schema.Node) {
	steps := slices.DeleteFunc(slices.Clone(n.Renewed), func(step schema.Step) bool { return !g.canSelect(typeinfo.Var(step)) })
	if len(steps) == 0 {
		return
	}
	c.line("if !%s {", g.read("IsNull"))
	for _, step := range steps {
		c.line("%s.%s = nil\n%s = %s", g.v, step.Name, g.i, g.helper("Embed", "&"+g.v+"."+step.Name))
	}
	c.line("}")
}

// replaceMap writes the body of a function that reads a map under Rules.ReplacesMaps.
func (g *emitter) replaceMap(c *code, n *schema.Node, self operand) {
	c.line("%s = nil", self.value)
	if !n.Style.EmptyIsNil {
		c.line("return %s", g.decodeMap(n, self))
		return
	}
	c.line("if %s = %s; %s == 0 {\n%s = nil\n}\nreturn %[1]s", g.i, g.decodeMap(n, self), g.length(self.value), self.value)
}

// hasOwnNumbers reports whether a scalar is a number that its layer writes in a way of its own.
func (g *emitter) hasOwnNumbers(n *schema.Node) bool {
	integer := schema.IsSigned(n.Kind) || schema.IsUnsigned(n.Kind)
	return !g.packed && n.Builtin == schema.Ordinary &&
		(schema.IsFloat(n.Kind) && n.Rules.Floats != schema.StandardFloats || integer && (n.Style.Quoted || n.Rules.Coerces))
}

var floatWriters = map[schema.FloatForm]string{schema.ShortFloats: "ShortFloat", schema.PointedFloats: "PointedFloat"}

// encodeOwnNumber returns the call that writes such a number.
func (g *emitter) encodeOwnNumber(x encoding) string {
	n, form := x.node, "Quotable"
	if n.Style.Quoted {
		form = "Quoted"
	}
	switch {
	case schema.IsSigned(n.Kind):
		return g.write(form+"Int", x, g.valueAs("int64", n, x.operand))
	case schema.IsUnsigned(n.Kind):
		return g.write(form+"Uint", x, g.valueAs("uint64", n, x.operand))
	}
	method, bits := floatWriters[n.Rules.Floats], 64
	if n.Style.Quoted {
		method = "QuotedFloat"
	}
	if n.Kind == reflect.Float32 {
		bits = 32
	}
	return g.write(method, x, g.valueAs("float64", n, x.operand), strconv.Itoa(bits))
}

// isDefined returns the condition of [schema.Field.HasIsDefined].
func (o *output) isDefined(f *schema.Field, a fieldAccess) string {
	portable := func(name string) bool {
		method, _, _ := types.LookupFieldOrMethod(typeinfo.Go(f.Node.Type), true, nil, name)
		return o.Portable(method)
	}
	if f.HasIsZero || a.unchecked || !portable("IsDefined") {
		return "!" + call(o.compatRT()+".IsUndefined", a.address, o.boolean(f.HasIsZero))
	}
	return a.primary() + ".IsDefined()"
}

// omitsAsCodecgen reports whether a field is one of a struct that this file gives codecgen's methods.
func (o *output) omitsAsCodecgen(f *schema.Field) bool {
	owner, named := typeinfo.Go(f.Path[0].Owner).(*types.Named)
	return named && f.Node.Rules == compat.GoCodec && f.Node.Builtin != schema.Opt &&
		slices.ContainsFunc(o.Roots, func(r Root) bool { return types.Identical(r.Type, owner) })
}

// emptyInArray returns the conditions for writing a field as it is, where go-codec has nil for an empty one in an array.
func (g *emitter) emptyInArray(f *schema.Field, a fieldAccess) []string {
	kind := f.Node.Kind
	emptyIsNotNil := kind == reflect.Struct || kind == reflect.Array || (kind == reflect.Slice || kind == reflect.Map) && g.omitsAsCodecgen(f)
	if f.Node.Rules.NullBehindNil && f.OmitZero && emptyIsNotNil {
		return []string{g.notZero(f, a)}
	}
	return nil
}

// foreignKeyFields returns the fields of a struct's Keys that only layers set.
func (g *emitter) foreignKeyFields(n *schema.Node) (fields []string) {
	if n.NeverArray && g.packed {
		fields = append(fields, "NeverArray: "+g.boolean(true))
	}
	if strict, verbatim := n.Switches.Has(schema.DisallowUnknown), n.Switches.Has(schema.VerbatimKeys); strict || verbatim {
		fields = append(fields, "KeyOptions: "+g.runtime()+".KeyOptions{Strict: "+g.boolean(strict)+", Verbatim: "+g.boolean(verbatim)+"}")
	}
	return fields
}
