//go:build go1.27 && goexperiment.jsonv2

package jsonv2

import (
	v1 "encoding/json"
	"encoding/json/jsontext"
	std "encoding/json/v2"

	"github.com/kiln/kiln/internal/format/json"
)

// A flag is a boolean option of the standard library.
type flag struct {
	name string
	set  func(bool) std.Options
}

// foreignFlags are those that the primitives do not have. The options for times and
// durations are not among them, since the values that they concern are delegated.
var foreignFlags = []flag{
	{"StringifyNumbers", std.StringifyNumbers},
	{"PreserveRawStrings", jsontext.PreserveRawStrings},
	{"CanonicalizeRawInts", jsontext.CanonicalizeRawInts},
	{"CanonicalizeRawFloats", jsontext.CanonicalizeRawFloats},
	{"ReorderRawObjects", jsontext.ReorderRawObjects},
	{"SpaceAfterComma", jsontext.SpaceAfterComma},
	{"CallMethodsWithLegacySemantics", v1.CallMethodsWithLegacySemantics},
	{"FormatByteArrayAsArray", v1.FormatByteArrayAsArray},
	{"FormatBytesWithLegacySemantics", v1.FormatBytesWithLegacySemantics},
	{"MatchCaseSensitiveDelimiter", v1.MatchCaseSensitiveDelimiter},
	{"MergeWithLegacySemantics", v1.MergeWithLegacySemantics},
	{"OmitEmptyWithLegacySemantics", v1.OmitEmptyWithLegacySemantics},
	{"ParseBytesWithLooseRFC4648", v1.ParseBytesWithLooseRFC4648},
	{"ReportErrorsWithLegacySemantics", v1.ReportErrorsWithLegacySemantics},
	{"StringifyWithLegacySemantics", v1.StringifyWithLegacySemantics},
	{"UnmarshalArrayFromAnyLength", v1.UnmarshalArrayFromAnyLength},
}

func valueOf[T any](options std.Options, set func(T) std.Options) T {
	value, _ := std.GetOption(options, set)
	return value
}

// foreignOption names an option that sends the whole call to the standard package, or returns "".
func foreignOption(options std.Options) string {
	for _, f := range foreignFlags {
		if valueOf(options, f.set) {
			return f.name
		}
	}
	spaced, given := std.GetOption(options, jsontext.SpaceAfterColon)
	switch {
	case given && spaced != valueOf(options, jsontext.Multiline):
		return "SpaceAfterColon"
	case valueOf(options, std.WithMarshalers) != nil:
		return "WithMarshalers"
	case valueOf(options, std.WithUnmarshalers) != nil:
		return "WithUnmarshalers"
	}
	return ""
}

// setSwitches translates the options that the primitives have.
func setSwitches(w *json.Writer, r *json.Reader, options std.Options) {
	on := func(set func(bool) std.Options) bool { return valueOf(options, set) }
	w.EscapeHTML, w.PlainSeparators = on(jsontext.EscapeForHTML), !on(jsontext.EscapeForJS)
	w.NilSliceAsEmpty, w.NilMapAsEmpty = !on(std.FormatNilSliceAsNull), !on(std.FormatNilMapAsNull)
	w.NilBytesAsEmpty = w.NilSliceAsEmpty
	w.UnsortedMaps = !on(std.Deterministic)
	if on(jsontext.Multiline) {
		indent, given := std.GetOption(options, jsontext.WithIndent)
		if !given {
			indent = "\t"
		}
		w.Layout = json.Layout{Indented: true, Prefix: valueOf(options, jsontext.WithIndentPrefix), Indent: indent}
	}

	r.FirstFaultStops = true
	r.DisallowUnknownFields = on(std.RejectUnknownMembers)
	r.CaseSensitive = !on(std.MatchCaseInsensitiveNames)
	r.RejectDuplicateKeys = !on(jsontext.AllowDuplicateNames)
	r.RejectInvalidUTF8 = !on(jsontext.AllowInvalidUTF8)
	w.CaseSensitive, w.RejectDuplicateKeys, w.RejectInvalidUTF8 = r.CaseSensitive, r.RejectDuplicateKeys, r.RejectInvalidUTF8
}
