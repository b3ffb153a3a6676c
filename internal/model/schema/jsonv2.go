package schema

import (
	"reflect"
	"slices"
)

// JSONv2 is JSON by the rules of encoding/json/v2. Its plans are the same under every toolchain.
var JSONv2 = &Format{
	Name:      "jsonv2",
	TagKeys:   []string{"json"},
	Methods:   []MethodPair{{MarshalJSONTo, UnmarshalJSONFrom}, jsonMethods, kilnMethods, {Encode: AppendText}, textMethods},
	FreeNames: true,
	Rules: &Rules{
		Name:              "jsonv2",
		CaseSensitive:     true,
		IgnoresDelimiters: true,
		PlanOmission:      planJSONv2Omission,

		PointersDefer:     true,
		AlwaysAddressable: true,
		PrefersAppendText: true,

		OnlyPlainBytes:     true,
		ExactArrays:        true,
		StrictText:         true,
		LiteralReplacement: true,

		OnNull:         jsonV2OnNull,
		ZeroesOnNull:   true,
		FreshElements:  true,
		MergesEntries:  true,
		MergesRepeats:  true,
		KeepsHeldTypes: true,
	},
	complete: (*Plan).completeJSONv2,
}

// isJSONv2 goes by the name, since the format's own declaration leads to its callers.
func (p *Plan) isJSONv2() bool { return p.format.Name == "jsonv2" }

// jsonV2Methods are those that encoding/json/v2 looks for.
const jsonV2Methods = MarshalJSONTo | UnmarshalJSONFrom | MarshalJSON | UnmarshalJSON | AppendText | MarshalText | UnmarshalText

func hasJSONv2Methods(t Type) bool {
	_, methods := t.Methods()
	return methods.Has(jsonV2Methods)
}

func (p *Plan) completeJSONv2(n *Node) {
	if n.Encode == MarshalJSONTo || n.Decode == UnmarshalJSONFrom {
		n.Declined = p.node(n.Type, asMember, Style{As: AsFields})
	}
	if n.Builtin != Ordinary || n.Encode != NoMethod && n.Decode != NoMethod {
		p.complete(n)
		return
	}
	switch t := n.Type; {
	case n.Kind == reflect.Map:
		planJSONv2Key(n, t.Key())
		n.Elem = p.node(t.Elem(), asMember, n.ElemStyle())
	case n.Kind == reflect.Struct:
		p.surveyJSONv2(n)
		p.planFields(n)
	case isBytes(t):
		p.expand(n)
		// A slice of a named byte type is an array like any other, and plain bytes are never one.
		if n.Style.Format == "" && t.Elem().PkgPath() == "" {
			n.Style.Format = "base64"
		}
		n.bytes = n.Style.Format != ""
	case IsDuration(t):
		n.Delegated = `time.Duration has no default form; tag the field kiln:",format=string", or pass FormatDurationAsNano`
	case n.Unsupported():
		n.Delegated = t.String() + " is of kind " + n.Kind.String()
	default:
		p.expand(n)
	}
}

// planJSONv2Key serves the keys that are strings, integers or text. In json/v2 a key is any value that is written as a string.
func planJSONv2Key(n *Node, key Type) {
	_, methods := key.Methods()
	n.EncodeKey, n.DecodeKey = keyFormOf(key.Kind()), keyFormOf(key.Kind())
	if methods.Has(AppendText | MarshalText) {
		n.EncodeKey = TextKey
	}
	if methods.Has(UnmarshalText) {
		n.DecodeKey, n.KeyDecoder = TextKey, UnmarshalText
	}
	special := methods.Has(MarshalJSONTo|UnmarshalJSONFrom|MarshalJSON|UnmarshalJSON) || isNumber(key) || IsDuration(key)
	if special || n.EncodeKey == UnsupportedKey || n.DecodeKey == UnsupportedKey {
		n.Delegated = "the keys of " + n.Type.String() + " are not strings, integers or text"
		if IsFloat(key.Kind()) || special {
			n.EncodeKey, n.DecodeKey = TextKey, TextKey
		}
	}
}

// jsonV2OnNull covers the values that [Rules.ZeroesOnNull] does not.
func jsonV2OnNull(n *Node) OnNull {
	switch {
	case n.Decode == UnmarshalText:
	case n.Decode != NoMethod || n.Builtin == Opt:
		return NullAsUsual
	case n.Kind != reflect.Struct && n.Builtin == Ordinary && !(n.Kind == reflect.String && n.Style.Intern):
		return NullAsUsual
	}
	return NullZeroes
}

// planJSONv2Omission has omitempty go by the output. For most kinds that can be told from the value.
func planJSONv2Omission(_ Dialect, f *Field) {
	switch n := f.Node; {
	case !f.OmitEmpty:
	case n.Kind == reflect.Pointer || n.Kind == reflect.Interface:
		f.OmitEmptyOutput = true
	case n.Encode != NoMethod || n.Kind == reflect.Struct:
		f.OmitEmpty, f.OmitEmptyOutput = false, true
	default:
		f.OmitEmpty = hasLength(n)
	}
}

func hasLength(n *Node) bool {
	return n.Kind == reflect.String && n.Builtin != Number || n.Kind == reflect.Map || isList(n.Type)
}

// ChecksOutput reports whether a field has OmitEmptyOutput, and a value that passes its other tests may still be empty.
func (f *Field) ChecksOutput() bool {
	if !f.OmitEmptyOutput {
		return false
	}
	switch n := f.Node.Target(); {
	case n.Builtin == Time:
		return false
	case n.Encode != NoMethod || n.Delegated != "" || n.Builtin == Opt:
		return true
	case n.Kind == reflect.Struct:
		return !slices.ContainsFunc(n.Fields, func(f Field) bool { return !f.MayBeAbsent() })
	default:
		return hasLength(n) || n.Kind == reflect.Pointer || n.Kind == reflect.Interface
	}
}
