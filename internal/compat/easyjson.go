package compat

import (
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/kiln/kiln/internal/model/omit"
	"github.com/kiln/kiln/internal/model/schema"
)

// EasyJSON are the rules of github.com/mailru/easyjson v0.9.2.
var EasyJSON = schema.Define(&schema.Rules{
	Name:    "easyjson",
	Foreign: true,

	Marker: easyMarker,
	Flags: []schema.Flag{
		{Switch: SnakeCase, Name: "snake_case"},
		{Switch: LowerCamelCase, Name: "lower_camel_case"},
		{Switch: OmitZero, Name: "omit_zero"},
		{Switch: schema.DisallowUnknown, Name: "disallow_unknown_fields"},
		{Switch: schema.VerbatimKeys, Name: "disable_members_unescape"},
		{Switch: schema.BytesAsText, Name: "byte"},
	},
	Own:       hookMethods,
	Generated: schema.MarshalHook | schema.UnmarshalHook | schema.MarshalJSON | schema.UnmarshalJSON,

	TagKeys:        []string{"json"},
	ReadTag:        readEasyTag,
	Skips:          easySkips,
	Key:            easyKey,
	CompareFields:  compareEmbeddedLast,
	PlanOmission:   planEasyOmission,
	OmitTest:       easyOmitTest,
	SkipHides:      true,
	RenewsEmbedded: true,
	RequiredByKey:  true,
	CaseSensitive:  true,

	Signatures: []schema.Signature{
		{Method: schema.MarshalHook, Name: "MarshalEasyJSON", Func: "func(*" + WriterPath + ".Writer) ()"},
		{Method: schema.UnmarshalHook, Name: "UnmarshalEasyJSON", Func: "func(*" + LexerPath + ".Lexer) ()"},
		{Method: schema.IsDefined, Name: "IsDefined", Func: "func() (bool)"},
		{Method: schema.MarshalExtra, Name: "MarshalUnknowns", Func: "func(*" + WriterPath + ".Writer, bool) ()"},
		{Method: schema.UnmarshalExtra, Name: "UnmarshalUnknown", Func: "func(*" + LexerPath + ".Lexer, string) ()"},
	},
	MethodByName:      easyMethodByName,
	TextMethods:       []schema.MethodPair{hookMethods, jsonMethods, kilnMethods, textMethods},
	Extra:             schema.MethodPair{Encode: schema.MarshalExtra, Decode: schema.UnmarshalExtra},
	PointersDefer:     true,
	AlwaysAddressable: true,
	VerbatimOutput:    true,

	Held:           easyHeld,
	OnlyPlainBytes: true,
	NumberIsText:   true,
	Floats:         schema.ShortFloats,
	NilTextIsEmpty: true,
	NumericEscapes: true,
	PlainFieldKeys: true,

	OnNull:        easyOnNull,
	KeepsTail:     true,
	FreshElements: true,
	ReplacesMaps:  true,
})

// easyHeld is for what easyjson finds in an interface and leaves to encoding/json.
// These are Kiln's own rules, but stay in one call when they meet generated methods.
var easyHeld = &schema.Rules{
	Name:          "held",
	Marker:        easyMarker,
	Own:           schema.MethodPair{Encode: schema.MarshalJSON},
	PointersDefer: true,
}

const easyMarker = "KilnEasyJSON"

func easyMethodByName(t reflect.Type, name string) (reflect.Method, bool) {
	switch name {
	case "MarshalEasyJSON":
		return t.MethodByName("MarshalEasyJSON")
	case "UnmarshalEasyJSON":
		return t.MethodByName("UnmarshalEasyJSON")
	case "IsDefined":
		return t.MethodByName("IsDefined")
	case "MarshalUnknowns":
		return t.MethodByName("MarshalUnknowns")
	case "UnmarshalUnknown":
		return t.MethodByName("UnmarshalUnknown")
	case "KilnEasyJSON":
		return t.MethodByName("KilnEasyJSON")
	}
	return reflect.Method{}, false
}

func readEasyTag(d schema.Dialect, tag reflect.StructTag) schema.ForeignTag {
	words := strings.Split(tag.Get("json"), ",")
	has := func(option string) bool { return slices.Contains(words[1:], option) }
	t := schema.ForeignTag{
		Skip:        words[0] == "-",
		Required:    has("required"),
		OmitEmpty:   (has("omitempty") || d.OmitEmpty) && !has("!omitempty"),
		OmitZero:    (has("omitzero") || d.Has(OmitZero)) && !has("!omitzero"),
		OmitsAbsent: has("omitzero"),
	}
	if !t.Skip {
		t.Name = words[0]
	}
	t.Style = schema.Style{Intern: has("intern"), NoCopy: has("nocopy"), Quoted: has("string"), EmptyIsNil: t.OmitEmpty && !t.Required}
	return t
}

// easySkips keeps the fields of an embedded struct even where its tag is "-", as they have been on the wire.
func easySkips(f schema.StructField, name string, skip bool) bool {
	if f.Embedded && name == "" {
		switch schema.TargetOf(f.Type).Kind() {
		case reflect.Struct:
			return false
		case reflect.Interface, reflect.Func, reflect.Chan:
			return true
		}
	}
	return skip || !f.Exported
}

// planEasyOmission lets a type's own tests stand in for both options. Those of a pointer's target do not count.
func planEasyOmission(_ schema.Dialect, f *schema.Field) {
	methods := f.Node.Type.WrittenMethods(f.Node.Rules)
	f.HasIsDefined, f.HasIsZero = f.OmitEmpty && methods.Has(schema.IsDefined), f.OmitZero && methods.Has(schema.IsZero)
	if f.HasIsDefined || f.HasIsZero || f.Node.Kind == reflect.Array {
		f.OmitEmpty = false
	}
	if f.HasIsDefined {
		f.OmitZero = false
	}
}

func easyOmitTest(f *schema.Field) func(reflect.Value) bool {
	if !f.HasIsDefined {
		return nil
	}
	return func(v reflect.Value) bool { return Undefined(omit.AddressOf(v), f.HasIsZero) }
}

// Undefined is the test of [schema.Field.HasIsDefined].
func Undefined(pointer any, hasIsZero bool) bool {
	return !pointer.(interface{ IsDefined() bool }).IsDefined() && (!hasIsZero || pointer.(zeroer).IsZero())
}

func easyOnNull(n *schema.Node) schema.OnNull {
	if n.Decode != schema.NoMethod || n.Kind == reflect.Map {
		return schema.NullIgnored
	}
	return schema.NullAsUsual
}

func easyKey(s schema.Switches, goName string) string {
	switch {
	case s.Has(LowerCamelCase):
		return easyCamel(goName)
	case s.Has(SnakeCase):
		return easySnake(goName)
	}
	return goName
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
		leading = leading && within(i, 'A', 'Z')
		if leading && (i == 0 || !within(i+1, 'a', 'z')) {
			r = unicode.ToLower(r)
		}
		key = append(key, r)
	}
	return string(key)
}

// compareEmbeddedLast orders the ways to two fields: embedded scalars, then own fields, then embedded structs from the last.
func compareEmbeddedLast(a, b *schema.Field) int {
	rank := func(c *schema.Field, depth int) int {
		switch step := c.Path[depth]; {
		case depth < len(c.Path)-1:
			return 3*step.Owner.NumField() - step.Index
		case step.Embedded && !c.Tagged:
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
