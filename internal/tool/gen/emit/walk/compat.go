package walk

import (
	"reflect"
	"slices"

	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/gen/emit"
)

// This file writes what only the output of kiln easyjson and kiln codecgen needs.

// WhyEngine returns why a value is too rare under another library's rules to be worth code in any format, or "".
func WhyEngine(n *schema.Node) string {
	switch {
	case !n.Rules.IsForeign():
	case n.MapBySlice:
		return n.Type.String() + " is a MapBySlice"
	case n.Extra.Encode == schema.ExtraMap:
		return n.Type.String() + " is a MissingFielder"
	case n.KeyKind != reflect.Invalid && n.KeyKind != reflect.Int64:
		return "the keys of " + n.Type.String() + " are numbers"
	case slices.Contains([]reflect.Kind{reflect.Chan, reflect.Func, reflect.Complex64, reflect.Complex128}, n.Kind) && !n.Unsupported():
		return n.Type.String() + " is of kind " + n.Kind.String()
	}
	return ""
}

// mayHaveOwnDialect reports whether another file may have generated a node's type, with flags of its own.
func (w *Walker) mayHaveOwnDialect(n *schema.Node) bool { return n.MayHaveOwnDialect() && !w.IsRoot(n) }

// checkDialect starts the function of such a type. handOver is the call that gives the value to the engine.
func (w *Walker) checkDialect(c *emit.Code, n *schema.Node, handOver string) {
	if !w.mayHaveOwnDialect(n) {
		return
	}
	check := w.Declare("Check", n, func(c *emit.Code, name string) { c.Line("var %s %s", name, w.CompatRT("DialectCheck")) })
	c.Line("if %s.HasOwn(&%s, v) {\nreturn %s\n}", check, w.FileVar(), handOver)
}

// hasNullRule reports whether generated code deals with null before it reads a value. For an interface the engine does.
func hasNullRule(n *schema.Node) bool {
	return n.OnNull != schema.NullAsUsual && n.Kind != reflect.Interface
}

// onNull opens the block for null, whose last statement is lead and the position after it.
func (w *Walker) onNull(c *emit.Code, lead string, n *schema.Node, x emit.Operand) {
	c.Line("if d.IsNull(i) {")
	switch n.OnNull {
	case schema.NullZeroes:
		c.Line("%s(%s)", w.RT("Clear"), x.Address)
	case schema.NullZeroesTarget:
		c.Line("%s(%s)", w.RT("Clear"), x.Value)
	}
	c.Line("%sd.Mismatch(i)", lead) // which steps over null without an error
}

// renewEmbedded gives new targets to the embedded pointers that the file can reach.
func (w *Walker) renewEmbedded(c *emit.Code, n *schema.Node) {
	steps := slices.DeleteFunc(slices.Clone(n.Renewed), func(step schema.Step) bool { return !step.Exported && !w.Owns(step) })
	if len(steps) == 0 {
		return
	}
	c.Line("if !d.IsNull(i) {")
	for _, step := range steps {
		c.Line("v.%s = nil\ni = %s", step.Name, w.Helper("Embed", "&v."+step.Name))
	}
	c.Line("}")
}
