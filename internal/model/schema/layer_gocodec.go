package schema

import (
	"reflect"
	"slices"
	"strings"
)

// This file holds the functions of the GoCodec layer.

// CodecPath is the package that stands in for go-codec.
const CodecPath = Module + "/compat/codec"

// codecWords returns those of the first tag that is not empty.
func (p *Plan) codecWords(tag reflect.StructTag) []string {
	for _, key := range p.tagKeys {
		if text := tag.Get(key); text != "" {
			return strings.Split(text, ",")
		}
	}
	return []string{""}
}

func (p *Plan) readCodecTag(tag reflect.StructTag) (t fieldTag) {
	words := p.codecWords(tag)
	if t.skip = len(words) == 1 && words[0] == "-"; !t.skip {
		t.name = words[0]
	}
	t.omitEmpty, t.sharedOmitZero = slices.Contains(words[1:], "omitempty"), true
	return t
}

var codecKeyKinds = map[string]reflect.Kind{"int": reflect.Int64, "uint": reflect.Uint64, "float": reflect.Float64, "string": reflect.Invalid}

// readCodecStruct applies the field _struct, which may be promoted, to the whole struct.
func (p *Plan) readCodecStruct(n *Node, o *structOptions) {
	for _, word := range p.codecWords(promotedTag(n.Type, "_struct"))[1:] {
		o.omitEmpty = o.omitEmpty || word == "omitempty"
		o.toArray = o.toArray || word == "toarray"
		if kind, ok := codecKeyKinds[word]; ok {
			n.KeyKind = kind
		}
	}
	o.integerKeys = n.KeyKind == reflect.Int64 || n.KeyKind == reflect.Uint64
	n.OmitsEmptyExtra = o.omitEmpty
	n.NeverArray = p.dialect.Has(NeverArray) || n.Extra != MethodPair{}
	o.toArray = (o.toArray || p.dialect.Has(AlwaysArray|StructToArray)) && !n.NeverArray
}

// promotedTag returns the tag of the field that a selector would find in t, if there is one.
func promotedTag(t Type, name string) reflect.StructTag {
	seen := map[Type]bool{t: true}
	for level := []Type{t}; len(level) > 0; {
		var tags []reflect.StructTag
		var next []Type
		for _, s := range level {
			for i := range s.NumField() {
				if f := s.Field(i); f.Name == name {
					tags = append(tags, f.Tag)
				} else if target := targetOf(f.Type); f.Embedded && target.Kind() == reflect.Struct && !seen[target] {
					seen[target], next = true, append(next, target)
				}
			}
		}
		level = next
		if len(tags) == 1 {
			return tags[0]
		} else if len(tags) > 1 {
			break
		}
	}
	return ""
}

func codecSkips(f StructField, tag fieldTag) bool {
	kind := f.Type.Kind()
	promotes := f.Embedded && kind == reflect.Struct && tag.name == ""
	return tag.skip || kind == reflect.Func || kind == reflect.UnsafePointer || !f.Exported && !promotes
}

// planCodecOmission takes empty to mean that all of a value's memory is zero.
func (p *Plan) planCodecOmission(f *Field) {
	omit := (f.OmitEmpty || f.OmitZero) && !p.dialect.Has(NeverOmit)
	f.OmitEmpty, f.OmitZero, f.HasIsZero = false, omit, false
	f.OmitHollow = omit && p.dialect.Has(RecursiveEmpty)
}

func codecOnNull(n *Node) OnNull {
	switch {
	case n.Builtin == Opt:
		return NullAsUsual
	case n.Kind == reflect.Pointer:
		return NullZeroesTarget
	}
	return NullZeroes
}
