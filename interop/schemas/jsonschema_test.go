package schemas_test

import (
	"bytes"
	stdjson "encoding/json"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/kiln/kiln/internal/format/catalog"
	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/test/rounds"
)

func parse(t *testing.T, data []byte) any {
	t.Helper()
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
	if err != nil {
		t.Fatalf("%v in %.200s", err, data)
	}
	return value
}

// compile returns the schema of each of a suite's types.
func (s suite) compile(t *testing.T, direction string) map[reflect.Type]*jsonschema.Schema {
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	compiler.AssertContent()
	if err := compiler.AddResource("export.json", parse(t, s.export(t, "-as", "jsonschema", "-for", direction))); err != nil {
		t.Fatal(err)
	}
	schemas := map[reflect.Type]*jsonschema.Schema{}
	for _, typ := range s.types {
		compiled, err := compiler.Compile("export.json#/$defs/" + definitionOf(typ))
		if err != nil {
			t.Fatal(err)
		}
		schemas[typ] = compiled
	}
	return schemas
}

func TestJSONSchemaAgreesWithKiln(t *testing.T) {
	inEachSuite(t, func(t *testing.T, s suite) {
		written, read := s.compile(t, "write"), s.compile(t, "read")
		var count tally
		for _, typ := range s.types {
			r := rand.New(rand.NewPCG(1, 2))
			for _, data := range s.documents(typ, rounds.Of(s.seeds)) {
				if string(data) == "null" { // which each use of a definition adds for itself
					continue
				}
				if err := written[typ].Validate(parse(t, data)); err != nil {
					t.Fatalf("%v writes %.2000s\n%v", typ, data, err)
				}
				count.written++
				if !count.agree(t, read[typ], typ, data, true) {
					continue
				}
				for range 10 {
					changed, inText := mutate(r, parse(t, data))
					count.agree(t, read[typ], typ, changed, inText)
				}
			}
		}
		t.Logf("%d types: %+v", len(s.types), count)
		if count.accepted < count.written || count.refused < count.written/2 || count.excused > count.refused {
			t.Errorf("too few inputs tell anything: %+v", count)
		}
	})
}

type tally struct{ written, accepted, refused, excused int }

// agree compares the verdicts on one input, and reports whether both accept it. inText says that a string's content is in question.
func (count *tally) agree(t *testing.T, read *jsonschema.Schema, typ reflect.Type, data []byte, inText bool) bool {
	t.Helper()
	invalid, err := read.Validate(parse(t, data)), unmarshal(data, reflect.New(typ).Interface())
	switch {
	case invalid == nil && err == nil:
		count.accepted++
		return true
	case invalid != nil && err != nil:
		count.refused++
	case err != nil && isBeyondSchemas(err, typ, data, inText), invalid != nil && isNarrowerOnPurpose(invalid):
		count.excused++
	default:
		t.Fatalf("%v: %.2000s\nthe schema says: %v\nthe decoder says: %v", typ, data, invalid, err)
	}
	return false
}

// isBeyondSchemas reports whether the decoder refuses one of the things that docs/schemas.md lists.
func isBeyondSchemas(err error, typ reflect.Type, data []byte, inText bool) bool {
	offset, isPlaced := offsetOf(err)
	if !isPlaced {
		return true // since it is that of a type's own method
	}
	for n := range schema.NewPlan(catalog.Named(format).Format, schema.Dialect{}).Root(schema.Reflect(typ)).Reachable() {
		if n.Decode == schema.UnmarshalKiln || n.Delegated != "" { // which are any value, though their errors have places
			return true
		}
	}
	return inText && data[offset] == '"' || bytes.HasPrefix(data[offset:], []byte("1e999"))
}

// isNarrowerOnPurpose reports whether the schema refuses where a directive promises more than Go checks,
// or where encoding/json takes any text that starts with a digit for a quoted Number.
func isNarrowerOnPurpose(invalid error) bool {
	causes := invalid.(*jsonschema.ValidationError).GoString()
	return strings.Contains(causes, "/Priority") || strings.Contains(causes, "/Cents") || strings.Contains(causes, "/Number/pattern")
}

var replacements = []any{
	nil, true, "", "x", "12", "-1", "true", "2024-03-09", "2024-03-09T10:00:00Z", "1h", "AAAA",
	stdjson.Number("0"), stdjson.Number("-1"), stdjson.Number("1.5"), stdjson.Number("128"), stdjson.Number("256"), stdjson.Number("65536"),
	stdjson.Number("2147483648"), stdjson.Number("9223372036854775807"), stdjson.Number("9223372036854775808"), stdjson.Number("18446744073709551616"),
	[]any{}, []any{nil}, []any{true}, map[string]any{}, map[string]any{"7": nil}, map[string]any{"no such key": 1},
}

// mutate replaces, drops or adds one value below the top, and reports whether a new string or key is the change.
func mutate(r *rand.Rand, document any) (changed []byte, inText bool) {
	var edits []func(with any)
	var collect func(value any)
	collect = func(value any) {
		switch value := value.(type) {
		case []any:
			for i, element := range value {
				edits = append(edits, func(with any) { value[i] = with })
				collect(element)
			}
		case map[string]any:
			edits = append(edits, func(with any) { value["no such key"], inText = with, true })
			for _, key := range slices.Sorted(maps.Keys(value)) {
				replace := func(with any) { value[key] = with }
				edits = append(edits, replace, replace, func(any) { delete(value, key) })
				collect(value[key])
			}
		}
	}
	collect(document)
	with := replacements[r.IntN(len(replacements))]
	if edits != nil {
		edits[r.IntN(len(edits))](with)
	}
	_, isText := with.(string)
	changed, _ = stdjson.Marshal(document) // which was parsed
	return changed, inText || isText
}
