package protobuf_test

import (
	"database/sql"
	"errors"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/dynamicpb"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/kiln/kiln"
	. "github.com/kiln/kiln/internal/test/fixture/numbered"
	"github.com/kiln/kiln/internal/test/protoways"
	"github.com/kiln/kiln/protobuf"
)

func TestBadInput(t *testing.T) {
	const syntax, mismatch = kiln.KindSyntax, kiln.KindTypeMismatch
	eachWay(t, protobuf.Options{}, func(t *testing.T, way protoways.Way) {
		for _, c := range []struct {
			into any
			hex  string
			failure
		}{
			{Scalars{}, "08 01 80", failure{syntax, 2, "", "tag is cut off"}},
			{Scalars{}, "08 01 00", failure{syntax, 2, "", "0 is no field number"}},
			{Scalars{}, "08 01 8080808010 00", failure{syntax, 2, "", "536870912 is no field number"}},
			{Scalars{}, "7b 22 61 22 7d", failure{syntax, 0, "string", "cut off or malformed"}},
			{Scalars{}, "08 01 0f", failure{syntax, 2, "", "7 is no wire type"}},
			{Scalars{}, "08 01 0c", failure{syntax, 2, "", "group 1 ends"}},
			{Scalars{}, "08 01 10 ffffffffffffffffff02", failure{syntax, 2, "int", "malformed"}},
			{Scalars{}, "08 01 71 00", failure{syntax, 2, "double", "cut off"}},
			{Scalars{}, "08 01 7a 05 61", failure{syntax, 2, "string", "length of 5 bytes, but only 1 are left"}},
			{Scalars{}, "08 01 7a 01 ff", failure{syntax, 2, "string", "not valid UTF-8"}},
			{Scalars{}, "08 01 18 8001", failure{mismatch, 2, "int8", "128 does not fit a Go int8"}},
			{Scalars{}, "08 01 20 8080808008", failure{mismatch, 2, "int32", "2147483648 does not fit"}},
			{Scalars{}, "08 01 5d 0000ffff", failure{mismatch, 2, "sfixed32", "-65536 does not fit"}},
			{Scalars{}, "08 01 12 00", failure{mismatch, 2, "int", "field 2 holds a string, bytes or a message"}},
			{Scalars{}, "08 01 8a01 01 00", failure{mismatch, 2, "array", "1 bytes do not fit an array of 4"}},
			{Scalars{}, "08 01 9201 06 108094ebdc03", failure{mismatch, 2, "time", "no Timestamp"}},
			{Scalars{}, "08 01 9201 02 0a00", failure{mismatch, 2, "time", "field 1 holds"}},
			{Scalars{}, "08 01 9a01 0d 0801 10ffffffffffffffffff01", failure{mismatch, 2, "duration", "no Duration"}},
			{Scalars{}, "08 01 9a01 06 088080808040", failure{mismatch, 2, "duration", "292 years"}},
			{Scalars{}, "18 8001 7a 05", failure{syntax, 3, "string", "only 0 are left"}},
			{Lists{}, "08 01 0a 04 01 808004", failure{mismatch, 5, "ints[2]", "65536 does not fit"}},
			{Lists{}, "22 09 0000000000000000 00", failure{syntax, 10, "doubles[1]", "packed number is cut off"}},
			{Lists{}, "4a 00 4a 02 0a02 6162", failure{syntax, 4, "items[1].sku", "only 0 are left"}},
			{Lists{}, "62 03 6c6f77 62 01 78", failure{mismatch, 5, "levels[1]", "no such level"}},
			{Maps{}, "0a 06 0a0161 1201ff", failure{syntax, 5, "labels.a", "UTF-8"}},
			{Maps{}, "12 07 0807 1203 108002", failure{mismatch, 6, "items.7.quantity", "256 does not fit"}},
			{Maps{}, "0a 02 1001", failure{mismatch, 2, `labels[""]`, "field 2 holds a varint"}},
			{Drawing{}, "12 00 12 02 6200", failure{mismatch, 4, "others[1]", "unknown variant 12; the known ones are [10 11]"}},
			{Spelt{}, "08 01 23 1001", failure{syntax, 5, "Part", "group 4 has no end"}},
			{Tracked{}, "12 00", failure{kiln.KindMissingField, 0, "", `missing required field "id"`}},
			{Mixed{}, "22 04 0a001000 22 02 1000", failure{kiln.KindMissingField, 10, "parts[1]", `missing required field "name_part"`}},
			{Mixed{}, "1a 05 ba3e 02 1200", failure{kiln.KindMissingField, 7, "options[0].uninterpreted_option[0].name[0]", "name_part"}},
			{Mixed{}, "12 00 1a 04 ba3e 01 12", failure{syntax, 7, "options[0].uninterpreted_option[0].name[0]", "cut off"}},
			{Mixed{}, "0a 0a 0a08 0a0161 1203 1a01ff", failure{syntax, 9, "data.fields.a.string_value", "UTF-8"}},
		} {
			t.Run(c.hex, func(t *testing.T) {
				into := reflect.New(reflect.TypeOf(c.into))
				c.check(t, way.Unmarshal(unhex(c.hex), into.Interface()))
				if !into.Elem().IsZero() {
					t.Errorf("the destination became %+v", into.Elem())
				}
			})
		}

		filled := &Scalars{Int: 5}
		if err := way.Unmarshal(unhex("10 01 18 8001"), filled); err == nil || !reflect.DeepEqual(filled, &Scalars{Int: 5}) {
			t.Errorf("a filled destination became %+v, with the error %v", filled, err)
		}
		if err := way.Unmarshal(unhex("0a 00"), new(Texts)); !errors.Is(err, ErrLevel) {
			t.Errorf("a method's error is not the cause of %v", err)
		}
	})
}

func TestDisallowUnknownFields(t *testing.T) {
	eachWay(t, protobuf.Options{DisallowUnknownFields: true}, func(t *testing.T, way protoways.Way) {
		const unknown = kiln.KindUnknownField
		failure{unknown, 2, "items[0]", "unknown field 3"}.check(t, way.Unmarshal(unhex("4a 02 1801"), new(Lists)))
		failure{unknown, 0, "", "unknown field 3"}.check(t, way.Unmarshal(unhex("1801"), new(Keeper)))
		failure{unknown, 2, "count", "unknown field 3"}.check(t, way.Unmarshal(unhex("12 02 1801"), new(Mixed)))
		failure{unknown, 2, "options[0]", "unknown field 100"}.check(t, way.Unmarshal(unhex("1a 03 a00601"), new(Mixed)))
		// Only protobuf-go can tell whether this is an extension.
		failure{unknown, 5, "options[0]", "unknown field 1000"}.check(t, way.Unmarshal(unhex("1a 03 c03e01"), new(Mixed)))
	})
}

func TestValuesThatWouldNotComeBack(t *testing.T) {
	const unsupported = kiln.KindUnsupported
	cycle := new(Tree)
	cycle.Next = cycle
	eachWay(t, protobuf.Options{Limits: kiln.Limits{MaxDepth: 3}}, func(t *testing.T, way protoways.Way) {
		for _, c := range []struct {
			value any
			failure
		}{
			{&Lists{Strings: []string{"a", "\xff"}}, failure{unsupported, 0, "strings[1]", "not valid UTF-8"}},
			{&Lists{Ints: []int16{1}, Pointers: []*Item{{}, {}, nil, {}}}, failure{unsupported, 0, "pointers[2]", "nil"}},
			{&Maps{Pointers: map[Name]*Item{"a": nil}}, failure{unsupported, 0, "pointers.a", "nil"}},
			{&Optionals{OptInt: kiln.Null[int64]()}, failure{unsupported, 0, "opt_int", "null"}},
			{&Scalars{Time: time.Date(10000, 1, 1, 0, 0, 0, 0, time.UTC)}, failure{unsupported, 0, "time", "the year 10000"}},
			{&Lists{Levels: []Level{0, 2}}, failure{kiln.KindMarshaler, 0, "levels[1]", "no such level"}},
			{&Drawing{Main: Stray{}}, failure{unsupported, 0, "main", "numbered.Stray is none of the variants"}},
			{&Tracked{Limit: new(int32)}, failure{kiln.KindMissingField, 0, "", `"owner"`}},
			{&Tracked{Owner: &Item{}}, failure{unsupported, 0, "limit", "nil"}},
			{&Keeper{Unknown: []byte{8}}, failure{unsupported, 0, "", "whole fields"}},
			{(*descriptorpb.UninterpretedOption_NamePart)(nil), failure{kiln.KindMissingField, 0, "", "is_extension"}},
			{cycle, failure{kiln.KindLimit, 0, "next.next.next", "cycle"}},
			{[]Item{}, failure{unsupported, 0, "", "[]numbered.Item is no message"}},
			{nil, failure{kiln.KindUsage, 0, "", "cannot encode nil"}},
		} {
			data, err := way.Marshal(c.value)
			c.check(t, err)
			if data != nil {
				t.Errorf("%+v gives the bytes %x", c.value, data)
			}
		}
	})
}

type (
	undeclared interface{ isUndeclared() }

	unnumbered        interface{ isUnnumbered() }
	unnumberedVariant struct{}
)

func (unnumberedVariant) isUnnumbered() {}

var declareUnnumbered = sync.OnceFunc(func() { kiln.Union[unnumbered]("type", map[string]unnumbered{"a": unnumberedVariant{}}) })

func TestBadTypes(t *testing.T) {
	declareUnnumbered()
	tagged := func(tag string, value any) reflect.Type {
		return reflect.StructOf([]reflect.StructField{
			{Name: "First", Type: reflect.TypeFor[int](), Tag: `protobuf:"10"`},
			{Name: "Second", Type: reflect.TypeOf(value).Elem(), Tag: reflect.StructTag(tag)},
		})
	}
	type converted wrapperspb.BoolValue
	for want, typ := range map[string]reflect.Type{
		`tag this one protobuf:"11", or protobuf:"-"`: tagged(`json:"second"`, new(int)),
		"First has the number 10 too":                 tagged(`protobuf:"10"`, new(int)),
		"from 19000 to 19999 are reserved":            tagged(`protobuf:"19000"`, new(int)),
		"the number 0 is out of range":                tagged(`protobuf:"0"`, new(int)),
		`"second" is no field number`:                 tagged(`protobuf:"second"`, new(int)),
		`has the option "packed"`:                     tagged(`protobuf:"1,packed"`, new([]int)),
		"zigzag does not apply to uint":               tagged(`protobuf:"1,zigzag"`, new(uint)),
		"put the []int in a struct":                   tagged(`protobuf:"1"`, new([][]int)),
		"put the map[int]int in a struct":             tagged(`protobuf:"1"`, new(*map[int]int)),
		"use a slice, or":                             tagged(`protobuf:"1"`, new([2]int)),
		"keys must be integers":                       tagged(`protobuf:"1"`, new(map[float64]int)),
		"a list of numbers cannot hold nil":           tagged(`protobuf:"1"`, new([]*int)),
		"use a named interface":                       tagged(`protobuf:"1"`, new(any)),
		"no such kind of value as chan int":           tagged(`protobuf:"1"`, new(chan int)),
		"sql.NullString has no field numbers":         tagged(`protobuf:"1"`, new(sql.NullString)),
		"would have no descriptor":                    tagged(`protobuf:"1"`, new(*dynamicpb.Message)),
		"unknown is for one field":                    tagged(`protobuf:",unknown"`, new(string)),
		"oneof is for an interface":                   tagged(`protobuf:",oneof"`, new(Item)),
		"has the number 10, as First has":             tagged(`protobuf:",oneof"`, new(Shape)),
		"declare them with kiln.Union":                tagged(`protobuf:"1"`, new(undeclared)),
		"give it a blank field such as _ struct{}":    tagged(`protobuf:"1"`, new(unnumbered)),
		`unknown option "requierd"`:                   tagged(`protobuf:"1" kiln:",requierd"`, new(int)),
		"a oneof cannot be required":                  tagged(`protobuf:",oneof" kiln:",required"`, new(Shape)),
		`write protobuf:",oneof"`:                     tagged(`protobuf:"1,oneof"`, new(Shape)),
		"another width than int32":                    tagged(`protobuf:"fixed64,1,opt"`, new(int32)),
		`.C: protobuf needs a number for each field; tag this one protobuf:"20001"`: reflect.TypeFor[struct {
			A    int `protobuf:"18999"`
			B, C int
		}](),
		"the fields of time.Time cannot be promoted": reflect.TypeFor[struct {
			Item
			time.Time
		}](),
		"the fields of a generated message but not its": reflect.TypeFor[converted](),
	} {
		_, encodeErr := protobuf.Marshal(reflect.New(typ).Interface())
		for _, err := range []error{encodeErr, protobuf.Unmarshal(nil, reflect.New(typ).Interface())} {
			if kindOf(err) != kiln.KindUsage || !strings.Contains(err.Error(), want) {
				t.Errorf("%v: got %v, want an error with %q", typ, err, want)
			}
		}
	}
	if err := protobuf.For[struct{ A int }](protobuf.Options{}).Err(); kindOf(err) != kiln.KindUsage {
		t.Errorf("Err is %v", err)
	}
	failure{kiln.KindUsage, 0, "", "pass a pointer"}.check(t, protobuf.Unmarshal(nil, Item{}))
}
