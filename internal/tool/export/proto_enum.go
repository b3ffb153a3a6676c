package export

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/model/about"
	"github.com/kiln/kiln/internal/model/schema"
)

// isEnum reports whether a value is an integer with constants, and all its values are those of an enumeration: 32 bits with a sign.
func (f *protoFile) isEnum(v schema.ProtoValue) bool {
	if v.ByMethod || v.Kind < schema.ProtoInt32 || v.Kind > schema.ProtoUint64 {
		return false
	}
	known := f.Program.Type(v.Node.Type)
	isWide := func(c about.Constant) bool {
		value, ok := c.Value.(int64)
		return !ok || value != int64(int32(value))
	}
	_, most := schema.RangeOf(v.Node.Kind)
	return known.Constants != nil && (known.Closed || most <= math.MaxInt32) && !slices.ContainsFunc(known.Constants, isWide)
}

// enum writes an enumeration. Its values share the file's scope, where taken has the names so far.
func (f *protoFile) enum(n *schema.Node, taken map[string]bool) {
	f.open("enum", n)
	constants := slices.Clone(f.Program.Type(n.Type).Constants)
	zero := about.Constant{Name: "Unspecified", Value: int64(0)}
	if at := slices.IndexFunc(constants, func(c about.Constant) bool { return c.Value == zero.Value }); at >= 0 {
		zero = constants[at]
		constants = slices.Delete(constants, at, at+1)
	}
	prefix, own := fieldName(f.names[n.Type])+"_", fieldNames{}
	for _, c := range slices.Insert(constants, 0, zero) { // proto3 wants zero first
		name := own.take(strings.TrimPrefix(fieldName(c.Name), fieldName(n.Type.Name())+"_"))
		f.comment("  ", c.Comment)
		fmt.Fprintf(&f.out, "  %s = %d", about.Unique(strings.ToUpper(prefix+name), taken), c.Value)
		if c.Deprecated {
			f.out.WriteString(" [deprecated = true]")
		}
		f.out.WriteString(";\n")
	}
	f.out.WriteString("}\n")
}
