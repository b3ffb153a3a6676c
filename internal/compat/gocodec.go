package compat

import (
	"reflect"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/model/schema"
)

// GoCodec are the rules of github.com/ugorji/go/codec v1.2.12, as its reflection has them.
var GoCodec = schema.Define(&schema.Rules{
	Name:    "codec",
	Foreign: true,

	Marker: "KilnCodec",
	Flags: []schema.Flag{
		{Switch: AlwaysArray, Name: "toarray"},
		{Switch: NeverArray, Name: "!toarray"},
		{Switch: NeverOmit, Name: "!omit_empty"},
	},
	Own:               hookMethods,
	Generated:         schema.MarshalHook | schema.UnmarshalHook,
	OutranksGenerated: ^(schema.MarshalHook | schema.UnmarshalHook),

	TagKeys:         codecTagKeys,
	ReadTag:         readCodecTag,
	Skips:           codecSkips,
	PlanStruct:      planCodecStruct,
	PlanOmission:    planCodecOmission,
	OmitTest:        codecOmitTest,
	FirstRivalWins:  true,
	NullBehindNil:   true,
	CaseSensitive:   true,
	PositionalInput: true,

	Signatures: []schema.Signature{
		{Method: schema.MarshalHook, Name: "CodecEncodeSelf", Func: "func(*" + CodecPath + ".Encoder) ()"},
		{Method: schema.UnmarshalHook, Name: "CodecDecodeSelf", Func: "func(*" + CodecPath + ".Decoder) ()"},
		{Method: schema.ExtraMap, Name: "CodecMissingFields", Func: "func() (map[string]interface {})"},
		{Method: schema.UnmarshalExtra, Name: "CodecMissingField", Func: "func([]uint8, interface {}) (bool)"},
		{Method: schema.MapBySlice, Name: "MapBySlice", Func: "func() ()"},
	},
	MethodByName:      codecMethodByName,
	TextMethods:       []schema.MethodPair{hookMethods, jsonMethods, kilnMethods, textMethods},
	PackedMethods:     []schema.MethodPair{hookMethods, kilnMethods, binaryMethods},
	Extra:             schema.MethodPair{Encode: schema.ExtraMap, Decode: schema.UnmarshalExtra},
	WholePairs:        true,
	PointersDefer:     true,
	AlwaysAddressable: true,
	VerbatimOutput:    true,
	NilTextIsNull:     true,

	IsSpecial:      isRaw,
	OnlyPlainBytes: true,
	NumberIsText:   true,
	AllKinds:       true,
	Floats:         schema.PointedFloats,
	ZeroTimeIsNull: true,
	BareKeys:       true,
	Coerces:        true,

	UpperReplacement: true,

	OnNull:         codecOnNull,
	KeepsTail:      true,
	MergesEntries:  true,
	KeepsHeldTypes: true,
})

var codecTagKeys = []string{"codec", "json"}

func codecMethodByName(t reflect.Type, name string) (reflect.Method, bool) {
	switch name {
	case "CodecEncodeSelf":
		return t.MethodByName("CodecEncodeSelf")
	case "CodecDecodeSelf":
		return t.MethodByName("CodecDecodeSelf")
	case "CodecMissingFields":
		return t.MethodByName("CodecMissingFields")
	case "CodecMissingField":
		return t.MethodByName("CodecMissingField")
	case "MapBySlice":
		return t.MethodByName("MapBySlice")
	case "KilnCodec":
		return t.MethodByName("KilnCodec")
	}
	return reflect.Method{}, false
}

func isRaw(t schema.Type) bool {
	return t.PkgPath() == CodecPath && (t.Name() == "Raw" || t.Name() == "RawExt")
}

// codecWords returns those of the first tag that is not empty.
func codecWords(d schema.Dialect, tag reflect.StructTag) []string {
	keys := codecTagKeys
	if d.Tags != "" {
		keys = strings.Split(d.Tags, ",")
	}
	for _, key := range keys {
		if text := tag.Get(key); text != "" {
			return strings.Split(text, ",")
		}
	}
	return []string{""}
}

func readCodecTag(d schema.Dialect, tag reflect.StructTag) schema.ForeignTag {
	words := codecWords(d, tag)
	if len(words) == 1 && words[0] == "-" {
		return schema.ForeignTag{Skip: true, OmitsAbsent: true}
	}
	return schema.ForeignTag{Name: words[0], OmitEmpty: slices.Contains(words[1:], "omitempty"), OmitsAbsent: true}
}

var codecKeyKinds = map[string]reflect.Kind{"int": reflect.Int64, "uint": reflect.Uint64, "float": reflect.Float64, "string": reflect.Invalid}

// planCodecStruct applies the field _struct, which may be promoted, to the whole struct.
func planCodecStruct(d schema.Dialect, n *schema.Node) schema.StructDefaults {
	options := codecWords(d, promotedTag(n.Type, "_struct"))[1:]
	for _, word := range options {
		if kind, ok := codecKeyKinds[word]; ok {
			n.KeyKind = kind
		}
	}
	n.OmitsEmptyExtra = d.OmitEmpty || slices.Contains(options, "omitempty")
	n.NeverArray = d.Has(NeverArray) || n.Extra != schema.MethodPair{}
	return schema.StructDefaults{
		OmitEmpty:   n.OmitsEmptyExtra,
		IntegerKeys: n.KeyKind == reflect.Int64 || n.KeyKind == reflect.Uint64,
		ToArray:     (slices.Contains(options, "toarray") || d.Has(AlwaysArray|StructToArray)) && !n.NeverArray,
	}
}

// promotedTag returns the tag of the field that a selector would find in t, if there is one.
func promotedTag(t schema.Type, name string) (tag reflect.StructTag) {
	owner, _ := schema.Select(t, func(t schema.Type) bool {
		for f := range schema.FieldsOf(t) {
			if f.Name == name {
				tag = f.Tag
				return true
			}
		}
		return false
	})
	if owner == nil {
		return ""
	}
	return tag
}

func codecSkips(f schema.StructField, name string, skip bool) bool {
	kind := f.Type.Kind()
	promotes := f.Embedded && kind == reflect.Struct && name == ""
	return skip || kind == reflect.Func || kind == reflect.UnsafePointer || !f.Exported && !promotes
}

// planCodecOmission takes empty to mean that all of a value's memory is zero.
func planCodecOmission(d schema.Dialect, f *schema.Field) {
	f.OmitZero = (f.OmitEmpty || f.OmitZero) && !d.Has(NeverOmit)
	f.OmitEmpty, f.HasIsZero = false, false
}

func codecOmitTest(f *schema.Field) func(reflect.Value) bool {
	owner := schema.ReflectType(f.Path[0].Owner)
	switch n := f.Node; {
	case !f.OmitZero:
	case n.Builtin != schema.Opt && schema.DeclaresMarker(owner, n.Rules):
		return codecgenTest(n.Rules, schema.ReflectType(n.Type), owner.PkgPath())
	case n.Switches.Has(RecursiveEmpty):
		return hollow
	}
	return nil
}

// OmitsExtra reports whether a struct leaves out a member that its CodecMissingFields supplies.
func OmitsExtra(n *schema.Node, value any) bool {
	v := reflect.ValueOf(value)
	return n.OmitsEmptyExtra && (!v.IsValid() || v.IsZero() || n.Switches.Has(RecursiveEmpty) && hollow(v))
}

// hollow reports whether v is zero or has no length, or is a pointer or an interface that leads to such a value.
func hollow(v reflect.Value) bool {
	const maxHops = 100 // more are a cycle, which is the encoder's to report
	for range maxHops {
		switch v.Kind() {
		case reflect.Pointer, reflect.Interface:
			if v.IsNil() {
				return true
			}
			v = v.Elem()
		case reflect.Slice, reflect.Map, reflect.Chan:
			return v.Len() == 0
		default:
			return v.IsZero()
		}
	}
	return false
}

func codecOnNull(n *schema.Node) schema.OnNull {
	switch {
	case n.Builtin == schema.Opt:
		return schema.NullAsUsual
	case n.Kind == reflect.Pointer:
		return schema.NullZeroesTarget
	}
	return schema.NullZeroes
}
