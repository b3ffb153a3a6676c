package legacy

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
	"github.com/kiln/kiln/internal/tool/migrate/query"
)

// A Style is a tool and the flags that it runs with. The zero value stands for encoding/json.
type Style struct {
	Tool *Tool
	schema.Dialect
}

// Contradicts reports whether a style differs from old output in one of the flags that
// the members of a layout do not show: -byte, -disallow_unknown_fields and -ta.
func (s Style) Contradicts(file *File, layouts []Layout) bool {
	shown, err := s.Tool.Style(file.shownFlags())
	if err != nil {
		return true
	}
	// A file says nothing of a flag if it has no code that the flag would change.
	var unshown schema.Switches
	if !bytes.Contains(file.Content, []byte("Base64Bytes(")) {
		unshown |= schema.BytesAsText &^ shown.Switches
	}
	if len(layouts) == 0 {
		unshown |= schema.DisallowUnknown | compat.AlwaysArray | compat.NeverArray
	}
	const wholeFile = schema.BytesAsText | schema.DisallowUnknown | compat.AlwaysArray | compat.NeverArray
	return (s.Switches^shown.Switches)&wholeFile&^unshown != 0
}

// A tagging is what a style reads in a field's tag.
type tagging struct {
	name    string
	options []string
}

func (s Style) readTag(tag reflect.StructTag) tagging {
	var text string
	for key := range strings.SplitSeq(cmp.Or(s.Tags, s.Tool.tagKeys), ",") {
		text = cmp.Or(text, tag.Get(key))
	}
	parts := strings.Split(text, ",")
	if s.Tool == Codecgen && parts[0] == "-" && len(parts) > 1 {
		parts[0] = dashKey
	}
	return tagging{parts[0], parts[1:]}
}

// dashKey stands for the key "-", which is not the "-" that skips a field.
const dashKey = "-,"

func (t tagging) has(option string, byDefault bool) bool {
	return (byDefault || slices.Contains(t.options, option)) && !slices.Contains(t.options, "!"+option)
}

// Key returns a field's key, or false if it is skipped.
func (s Style) Key(field *types.Var, tag reflect.StructTag) (string, bool) {
	if name := s.readTag(tag).name; name != "" {
		return strings.TrimSuffix(name, ","), name != "-"
	}
	return s.Dialect.Key(field.Name()), true
}

// changes counts the members that a style would write otherwise than old output does.
func (s Style) changes(l Layout) (n int) {
	for _, m := range l.Members {
		if key, kept := s.Key(m.Field, m.Tag); !kept || key != m.Key || !s.explainsGuard(l, m) {
			n++
		}
	}
	return n
}

// explainsGuard reports whether a style omits a member just when old output does.
func (s Style) explainsGuard(l Layout, m member) bool {
	tag := s.readTag(m.Tag)
	if s.Tool == Codecgen {
		// Its test for an empty struct or array need not name the field.
		switch m.Field.Type().Underlying().(type) {
		case *types.Struct, *types.Array:
			return true
		}
		return (m.guard != "") == (!s.Has(compat.NeverOmit) && tag.has("omitempty", s.OmitEmpty || s.structOmits(l, m)))
	}
	empty, zero := tag.has("omitempty", s.OmitEmpty), tag.has("omitzero", s.Has(compat.OmitZero))
	says := func(text string) bool { return strings.Contains(m.guard, text) }
	needsEmpty := says("len(") || says(".IsDefined(")
	needsZero := says(".IsZero(") || says("{}") || isCollection(m.Field.Type()) && says("!= nil")
	return (m.guard != "") == (empty || zero) && (empty || !needsEmpty) && (zero || !needsZero) && !(zero && m.guard == "true")
}

// structOmits reports whether a _struct field asks for omitempty. One in an embedded struct counts as the old output has it.
func (s Style) structOmits(l Layout, m member) bool {
	fields := query.StructOf(l.Type)
	for i := range fields.NumFields() {
		if fields.Field(i).Name() == "_struct" && s.readTag(reflect.StructTag(fields.Tag(i))).has("omitempty", false) {
			return true
		}
	}
	return m.guard != "" && !slices.Contains(slices.Collect(fields.Fields()), m.Field)
}

// additions counts the fields that a style would write, and old output does not.
func (s Style) additions(l Layout) (n int) {
	for field, tag := range s.Leaves(query.StructOf(l.Type), nil) {
		key, kept := s.Key(field, tag)
		_, nearest := fieldAt(l.Type, []string{field.Name()})
		if kept && !s.Skips(nearest) && !slices.ContainsFunc(l.Members, func(m member) bool { return m.Field == field || m.Key == key }) {
			n++
		}
	}
	return n
}

// Leaves yields the exported fields of a struct and of those that it embeds.
func (s Style) Leaves(fields *types.Struct, outer []*types.Struct) iter.Seq2[*types.Var, reflect.StructTag] {
	return func(yield func(*types.Var, reflect.StructTag) bool) {
		if slices.Contains(outer, fields) {
			return
		}
		for i := range fields.NumFields() {
			field, tag := fields.Field(i), reflect.StructTag(fields.Tag(i))
			_, isFunc := field.Type().Underlying().(*types.Signature)
			if inner := query.StructOf(query.Pointee(field.Type())); field.Embedded() && inner != nil && s.readTag(tag).name == "" {
				for field, tag := range s.Leaves(inner, append(outer, fields)) {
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

// Misfit counts the ways in which a style differs from layouts. A new field counts for less than a changed one.
func (s Style) Misfit(layouts []Layout) (n int) {
	for _, l := range layouts {
		n += 2*s.changes(l) + s.additions(l)
	}
	return n
}

func isCollection(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Slice, *types.Map:
		return true
	}
	return false
}

// Skips reports whether a field's tag leaves it out.
func (s Style) Skips(tag reflect.StructTag) bool { return s.readTag(tag).name == "-" }
