package migrate

import (
	"bytes"
	"cmp"
	"go/types"
	"iter"
	"reflect"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/compat"
	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/gen/recipe"
	"github.com/kiln/kiln/internal/tool/gen/source"
)

// A style is a tool and the flags that it runs with. The zero value stands for encoding/json.
type style struct {
	tool *tool
	schema.Dialect
}

func styleOf(t *tool, rec recipe.Recipe) style { return style{t, rec.Dialect} }

// wholeFileFlags are those that the members of a layout do not show.
var wholeFileFlags = []struct {
	switches schema.Switches
	name     string
}{
	{schema.BytesAsText, "-byte"},
	{schema.DisallowUnknown, "-disallow_unknown_fields"},
	{compat.AlwaysArray | compat.NeverArray, "-ta"},
}

// contradiction returns such a flag in which a style differs from old output, or "".
func (r *run) contradiction(s style, file *source.File, content []byte, layouts []layout) string {
	shown, err := r.styleOfFlags(s.tool, shownFlags(s.tool, file, content))
	if err != nil {
		return err.Error()
	}
	var unshown schema.Switches
	if !bytes.Contains(content, []byte("Base64Bytes(")) {
		unshown |= schema.BytesAsText &^ shown.Switches
	}
	if len(layouts) == 0 {
		unshown |= schema.DisallowUnknown | compat.AlwaysArray | compat.NeverArray
	}
	for _, flag := range wholeFileFlags {
		if (s.Switches^shown.Switches)&^unshown&flag.switches != 0 {
			return flag.name
		}
	}
	return ""
}

// A tagging is what a style reads in a field's tag.
type tagging struct {
	name    string
	options []string
}

func (s style) read(tag reflect.StructTag) tagging {
	var text string
	for key := range strings.SplitSeq(cmp.Or(s.Tags, s.tool.tagKeys), ",") {
		text = cmp.Or(text, tag.Get(key))
	}
	parts := strings.Split(text, ",")
	if s.tool == codecgen && parts[0] == "-" && len(parts) > 1 {
		parts[0] = dashKey
	}
	return tagging{parts[0], parts[1:]}
}

// dashKey stands for the key "-", which is not the "-" that skips a field.
const dashKey = "-,"

func (t tagging) has(option string, byDefault bool) bool {
	return (byDefault || slices.Contains(t.options, option)) && !slices.Contains(t.options, "!"+option)
}

// key returns a field's key, or false if it is skipped.
func (s style) key(field *types.Var, tag reflect.StructTag) (string, bool) {
	if name := s.read(tag).name; name != "" {
		return strings.TrimSuffix(name, ","), name != "-"
	}
	return s.Key(field.Name()), true
}

// changes counts the members that a style would write otherwise than old output does.
func (s style) changes(l layout) (n int) {
	for _, m := range l.members {
		if key, kept := s.key(m.field, m.tag); !kept || key != m.key || !s.explainsGuard(l, m) {
			n++
		}
	}
	return n
}

func (s style) explainsGuard(l layout, m member) bool {
	tag := s.read(m.tag)
	if s.tool == codecgen {
		// Its test for an empty struct or array need not name the field.
		switch m.field.Type().Underlying().(type) {
		case *types.Struct, *types.Array:
			return true
		}
		return (m.guard != "") == (!s.Has(compat.NeverOmit) && tag.has("omitempty", s.OmitEmpty || s.structOmits(l, m)))
	}
	empty, zero := tag.has("omitempty", s.OmitEmpty), tag.has("omitzero", s.Has(compat.OmitZero))
	says := func(text string) bool { return strings.Contains(m.guard, text) }
	needsEmpty := says("len(") || says(".IsDefined(")
	needsZero := says(".IsZero(") || says("{}") || isCollection(m.field.Type()) && says("!= nil")
	return (m.guard != "") == (empty || zero) && (empty || !needsEmpty) && (zero || !needsZero) && !(zero && m.guard == "true")
}

// structOmits reports whether a _struct field asks for omitempty. One in an embedded struct counts as the old output has it.
func (s style) structOmits(l layout, m member) bool {
	fields := structOf(l.typ)
	for i := range fields.NumFields() {
		if fields.Field(i).Name() == "_struct" && s.read(reflect.StructTag(fields.Tag(i))).has("omitempty", false) {
			return true
		}
	}
	return m.guard != "" && !slices.Contains(slices.Collect(fields.Fields()), m.field)
}

// additions counts the fields that a style would write, and old output does not.
func (s style) additions(l layout) (n int) {
	for field, tag := range s.leaves(structOf(l.typ), nil) {
		key, kept := s.key(field, tag)
		_, nearest := fieldAt(l.typ, []string{field.Name()})
		hidden := s.read(nearest).name == "-"
		if kept && !hidden && !slices.ContainsFunc(l.members, func(m member) bool { return m.field == field || m.key == key }) {
			n++
		}
	}
	return n
}

// leaves yields the exported fields of a struct and of those that it embeds.
func (s style) leaves(fields *types.Struct, outer []*types.Struct) iter.Seq2[*types.Var, reflect.StructTag] {
	return func(yield func(*types.Var, reflect.StructTag) bool) {
		if slices.Contains(outer, fields) {
			return
		}
		for i := range fields.NumFields() {
			field, tag := fields.Field(i), reflect.StructTag(fields.Tag(i))
			_, isFunc := field.Type().Underlying().(*types.Signature)
			if inner := structOf(pointee(field.Type())); field.Embedded() && inner != nil && s.read(tag).name == "" {
				for field, tag := range s.leaves(inner, append(outer, fields)) {
					if !yield(field, tag) {
						return
					}
				}
			} else if field.Exported() && !isFunc && !yield(field, tag) {
				return
			}
		}
	}
}

// misfit counts the ways in which a style differs from layouts. A new field counts for less than a changed one.
func (s style) misfit(layouts []layout) (n int) {
	for _, l := range layouts {
		n += 2*s.changes(l) + s.additions(l)
	}
	return n
}
