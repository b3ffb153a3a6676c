package schema

import (
	"reflect"
	"slices"
	"strings"
	"unicode"
)

// This file holds the functions of the EasyJSON layer.

// The packages that stand in for easyjson's.
const (
	EasyJSONPath = Module + "/compat/easyjson"
	WriterPath   = EasyJSONPath + "/jwriter"
	LexerPath    = EasyJSONPath + "/jlexer"
)

func (p *Plan) readEasyTag(tag reflect.StructTag) (t fieldTag) {
	words := strings.Split(tag.Get("json"), ",")
	has := func(option string) bool { return slices.Contains(words[1:], option) }
	if t.skip = words[0] == "-"; !t.skip {
		t.name = words[0]
	}
	t.omitEmpty = (has("omitempty") || p.dialect.OmitEmpty) && !has("!omitempty")
	t.omitZero = (has("omitzero") || p.dialect.Has(OmitZero)) && !has("!omitzero")
	t.sharedOmitZero, t.required = has("omitzero"), has("required")
	t.lenientStyle = Style{Intern: has("intern"), NoCopy: has("nocopy"), Quoted: has("string"), EmptyIsNil: t.omitEmpty && !t.required}
	return t
}

// easySkips keeps the fields of an embedded struct even where its tag is "-", as they have been on the wire.
func easySkips(f StructField, tag fieldTag) bool {
	switch kind := targetOf(f.Type).Kind(); {
	case !f.Embedded || tag.name != "":
		return tag.skip || !f.Exported
	case kind == reflect.Struct:
		return false
	case kind == reflect.Interface || kind == reflect.Func || kind == reflect.Chan:
		return true
	}
	return tag.skip || !f.Exported
}

// planEasyOmission lets a type's own tests stand in for both options. Those of a pointer's target do not count.
func (p *Plan) planEasyOmission(f *Field) {
	methods := f.Node.Type.WrittenMethods(EasyJSON)
	f.HasIsDefined, f.HasIsZero = f.OmitEmpty && methods.Has(IsDefined), f.OmitZero && methods.Has(IsZero)
	if f.HasIsDefined || f.HasIsZero || f.Node.Kind == reflect.Array {
		f.OmitEmpty = false
	}
	if f.HasIsDefined {
		f.OmitZero = false
	}
}

func easyOnNull(n *Node) OnNull {
	if n.Decode != NoMethod || n.Kind == reflect.Map {
		return NullIgnored
	}
	return NullAsUsual
}

// easySnake starts a word at the first capital of a run, and at the last one
// if lower case follows. After a capital, all but lower case counts as one.
func easySnake(goName string) string {
	name := []rune(goName)
	capital := make([]bool, len(name))
	for i, r := range name {
		capital[i] = unicode.IsUpper(r) || i > 0 && capital[i-1] && !unicode.IsLower(r)
	}
	var key []rune
	var beforeRun rune
	for i, r := range name {
		if !capital[i] {
			key, beforeRun = append(key, r), r
			continue
		}
		if i > 0 && i+1 < len(name) && beforeRun != '_' && (!capital[i-1] || !capital[i+1]) {
			key = append(key, '_')
		}
		key = append(key, unicode.ToLower(r))
	}
	return string(key)
}

// easyCamel lowers the leading ASCII capitals, but for one that starts the next
// word. Of any other letter it keeps the first byte, read as Latin-1.
func easyCamel(goName string) string {
	within := func(i int, first, last byte) bool { return i < len(goName) && first <= goName[i] && goName[i] <= last }
	var key []rune
	leading := true
	for i := range goName {
		r := rune(goName[i])
		if leading = leading && within(i, 'A', 'Z'); leading && (i == 0 || !within(i+1, 'a', 'z')) {
			r = unicode.ToLower(r)
		}
		key = append(key, r)
	}
	return string(key)
}

// compareEmbeddedLast orders the ways to two fields: embedded scalars, then own fields, then embedded structs from the last.
func compareEmbeddedLast(a, b *candidate) int {
	rank := func(c *candidate, depth int) int {
		switch step := c.Path[depth]; {
		case depth < len(c.Path)-1:
			return 3*step.Owner.NumField() - step.Index
		case step.Embedded && !c.tagged:
			return step.Index - step.Owner.NumField()
		default:
			return step.Index
		}
	}
	for depth := range min(len(a.Path), len(b.Path)) {
		if order := rank(a, depth) - rank(b, depth); order != 0 {
			return order
		}
	}
	return 0
}
