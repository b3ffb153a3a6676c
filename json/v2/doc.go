// Package json reads and writes JSON with the results of encoding/json/v2, several times faster.
// It needs Go 1.27 or later, and is empty before that.
//
// It has the whole API of the standard package, on that package's own options and errors and on the
// types of encoding/json/jsontext. So changing the import is the whole migration:
//
//	import "github.com/kiln/kiln/json/v2"
//
//	data, err := json.Marshal(&order, json.Deterministic(true))
//	err = json.Unmarshal(data, &order, json.RejectUnknownMembers(true))
//
// "go tool kiln gen -formats jsonv2" makes it faster still. [Append] reuses a buffer, [For] fixes a type,
// its options and its limits, and [Values] and [Elements] read streams of any length.
//
// # Rules
//
// Tags, methods and the treatment of each Go type are as documented for [encoding/json/v2]. Names are
// case-sensitive, and duplicate names and invalid UTF-8 are errors. Nil slices and maps are written as
// [] and {}, and maps are not sorted. The kiln tag, kiln.Opt, unions and kiln.Marshaler work as in Kiln's other formats.
//
// # What goes to the standard package
//
// These options run on Kiln's own code: [Deterministic], [FormatNilSliceAsNull], [FormatNilMapAsNull],
// [OmitZeroStructFields], [MatchCaseInsensitiveNames] and [RejectUnknownMembers]; jsontext's AllowDuplicateNames,
// AllowInvalidUTF8, EscapeForHTML, EscapeForJS, Multiline, WithIndent and WithIndentPrefix; and encoding/json's
// FormatDurationAsNano and ParseTimeWithLooseRFC3339. Any other sends the whole call to the standard package,
// as [MarshalEncode] and [UnmarshalDecode] do.
//
// Single values go there too: those with the methods MarshalJSONTo and UnmarshalJSONFrom, durations, maps whose keys
// are not strings, integers or text, and structs with rare or mistaken json tags.
//
// The standard package knows nothing of the kiln tag, kiln.Opt, unions, kiln.Marshaler, a dialect or
// Limits.MaxMemory. A call that would need it for such a value fails with a *kiln.Error that names both causes.
//
// # Errors
//
// Errors are the standard package's [SemanticError] and jsontext.SyntacticError. A limit that is passed, or
// a mistake in a kiln tag, gives a *kiln.Error. Malformed input leaves the destination as it was. To word an error,
// a call is often repeated by the standard package, so the methods before the failure may be called twice.
// The few other differences are listed in docs/json-v2.md.
package json
