package gocodec

import (
	"bytes"
	"flag"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kiln/kiln/interop/gocodec/shape"
)

var seeds = flag.Uint64("seeds", 2, "the number of values for each type, format and setting")

var settings = []setting{
	{},
	{"StructToArray": true}, {"Canonical": true}, {"RecursiveEmptyCheck": true}, {"StringToRaw": true}, {"OptimumSize": true},
	{"TimeNotBuiltin": true}, {"CheckCircularRef": true, "NoAddressableReadonly": true, "Raw": true, "WriterBufferSize": 16},
	{"Canonical": true, "StructToArray": true, "RecursiveEmptyCheck": true},

	{"MapType": reflect.TypeFor[map[string]any]()}, {"SliceType": reflect.TypeFor[list]()}, {"SignedInteger": true}, {"RawToString": true},
	{"PreferArrayOverSlice": true}, {"MapValueReset": true}, {"SliceElementReset": true}, {"InterfaceReset": true},
	{"ErrorIfNoField": true, "ErrorIfNoArrayExpand": true}, {"MaxDepth": 3}, {"ZeroCopy": true}, {"ValidateUnicode": true},
	{"InternString": true, "DeleteOnNilMapValue": true, "MaxInitLen": 2, "ReaderBufferSize": 16},

	{"WriteExt": true}, {"NoFixedNum": true}, {"PositiveIntUnsigned": true}, {"NoFixedNum": true, "PositiveIntUnsigned": true},
	{"WriteExt": true, "Canonical": true}, {"WriteExt": true, "StringToRaw": true}, {"WriteExt": true, "RawToString": true},
	{"WriteExt": true, "PositiveIntUnsigned": true, "TimeNotBuiltin": true},
	{"IndefiniteLength": true}, {"TimeRFC3339": true}, {"SkipUnexpectedTags": true}, {"TimeRFC3339": true, "StringToRaw": true},
	{"IndefiniteLength": true, "Canonical": true, "OptimumSize": true},
	{"AsSymbols": 1}, {"AsSymbols": 2}, {"AsSymbols": 1, "Canonical": true}, {"AsSymbols": 1, "StringToRaw": true},
	{"EncZeroValuesAsNil": true}, {"EncZeroValuesAsNil": true, "StringToRaw": true},
	{"Indent": 2}, {"Indent": -1}, {"IntegerAsString": 'A'}, {"IntegerAsString": 'L'}, {"HTMLCharsAsIs": true},
	{"PreferFloat": true}, {"TermWhitespace": true}, {"MapKeyAsString": true}, {"MapKeyAsString": true, "Canonical": true},
}

type list []any

// A trial is both libraries under one format and setting.
type trial struct {
	*testing.T
	format       string
	setting      setting
	theirs, ours library
}

func eachTrial(t *testing.T, settings []setting, run func(trial)) {
	for _, format := range formats {
		for _, s := range settings {
			if theirs, ours, ok := libraries(format, s); ok {
				t.Run(format+"/"+s.String(), func(t *testing.T) { run(trial{t, format, s, theirs, ours}) })
			}
		}
	}
}

func TestExchange(t *testing.T) {
	eachTrial(t, settings, func(t trial) {
		if t.format == "json" && t.setting.has("StringToRaw") {
			return // go-codec cannot read this back; see TestStringToRawInJSON
		}
		for n, typ := range allTypes {
			if t.format == "json" && t.setting.has("TimeNotBuiltin") && holdsInterfaces(typ) {
				continue // see TestDifferences
			}
			if _, generated := reflect.PointerTo(typ).MethodByName("KilnCodec"); generated && t.setting.has("RecursiveEmptyCheck") {
				continue // codecgen's output ignores the option, and here go-codec has only its reflection
			}
			for seed := range *seeds {
				seed += uint64(1000*n + 100*len(t.Name()))
				if problem := t.exchange(typ, seed); problem != "" {
					t.Errorf("%v, seed %d: %s", typ, seed, problem)
					break
				}
			}
		}
	})
}

// exchange has both libraries write one value, and read that in all ways.
func (t trial) exchange(typ reflect.Type, seed uint64) (problem string) {
	v := random(typ, seed)
	want, theirErr := t.theirs.encode(v)
	got, ourErr := t.ours.encode(v)
	if theirErr != nil || ourErr != nil {
		return fmt.Sprintf("encoding gave %v in go-codec and %v in Kiln", theirErr, ourErr)
	}
	if !t.sameBytes(want, got, v) {
		return "the bytes differ" + difference(t.show(want), t.show(got))
	}
	destinations := map[string]func() any{
		"zero":      func() any { return reflect.New(typ).Interface() },
		"interface": func() any { return new(any) },
		"prefilled": func() any { return random(typ, seed+1) },
		"itself":    func() any { return random(typ, seed) },
	}
	if holdsInterfaces(typ) {
		// go-codec cuts input off at the length of a slice that an interface holds, and ignores SliceElementReset for []any.
		delete(destinations, "prefilled")
		if t.setting.has("SliceElementReset") {
			delete(destinations, "itself")
		}
	}
	for name, destination := range destinations {
		if problem := t.compareReading(want, want, destination); problem != "" {
			return "reading go-codec's output into " + name + ": " + problem
		}
		if name != "zero" || bytes.Equal(want, got) {
			continue
		}
		if problem := t.compareReading(got, want, destination); problem != "" {
			return "go-codec's reading of Kiln's output: " + problem
		}
	}
	return ""
}

// sameBytes allows for the random order of maps.
func (t trial) sameBytes(want, got []byte, v any) bool {
	if t.setting.has("IndefiniteLength") && beyondASCII.MatchString(dump(v)) {
		return true // go-codec cuts characters in two
	}
	if t.setting.has("Canonical") || !hasUnorderedMap(reflect.ValueOf(v)) {
		return bytes.Equal(want, got)
	}
	return t.setting.has("AsSymbols") || slices.Equal(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got)))
}

func hasUnorderedMap(v reflect.Value) bool {
	var parts []reflect.Value
	switch v.Kind() {
	case reflect.Map:
		if v.Len() > 1 {
			return true
		}
		for _, value := range v.Seq2() {
			parts = append(parts, value)
		}
	case reflect.Pointer, reflect.Interface:
		parts = append(parts, v.Elem())
	case reflect.Slice, reflect.Array:
		for n := range v.Len() {
			parts = append(parts, v.Index(n))
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() {
				parts = append(parts, value)
			}
		}
	}
	return slices.ContainsFunc(parts, hasUnorderedMap)
}

// compareReading expects the same values, or errors from both.
func (t trial) compareReading(forThem, forUs []byte, destination func() any) (problem string) {
	want, got := destination(), destination()
	theirErr, ourErr := t.theirs.decode(forThem, want), t.ours.decode(forUs, got)
	switch {
	case theirErr != nil && ourErr != nil:
	case ourErr != nil && t.setting.has("SignedInteger") && beyondInt64.MatchString(ourErr.Error()): // which go-codec makes negative
	case ourErr != nil && t.setting.has("MaxDepth") && t.format == "cbor" && bytes.Contains(forUs, []byte{0xc1}): // a tag is a level in Kiln
	case ourErr != nil && t.setting.has("MapType") && t.format != "json" && strings.Contains(ourErr.Error(), "into string"): // it takes any key for a length
	case theirErr != nil || ourErr != nil:
		return fmt.Sprintf("go-codec gave %v and Kiln %v for %.200s", theirErr, ourErr, t.show(forUs))
	case dump(want) != dump(got):
		return difference(dump(want), dump(got))
	}
	return ""
}

var (
	beyondInt64 = regexp.MustCompile(`number (9\d{18}|\d{20}) into `)
	beyondASCII = regexp.MustCompile(`[^\x00-\x7f]|\\[uU]|Odd:`) // that field has such a key
)

func holdsInterfaces(t reflect.Type) bool {
	return t.Name() == "" || t.Name() == "Open" || strings.HasSuffix(t.Name(), "Dynamic")
}

func (t trial) show(data []byte) string {
	if t.format == "json" {
		return string(data)
	}
	return fmt.Sprintf("%x", data)
}

func TestStringToRawInJSON(t *testing.T) {
	theirs, ours, _ := libraries("json", setting{"StringToRaw": true})
	for _, v := range []any{new("text"), &shape.Index{"key": {}}, &shape.Names{"a"}, &shape.Dynamic{V: "held"}} {
		trial{t, "json", nil, theirs, ours}.compare(v, v)
	}
}
