package gocodec

import (
	"maps"
	"math"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/kiln/kiln/internal/tool/randval"
	"github.com/kiln/kiln/interop/gocodec/shape"
)

func typesOf(values ...any) (types []reflect.Type) {
	for _, v := range values {
		types = append(types, reflect.TypeOf(v))
	}
	return types
}

var allTypes = typesOf(
	shape.Scalars{}, shape.Lists{}, shape.Maps{}, shape.Pointers{}, shape.Times{}, shape.Dynamic{}, shape.Tags{}, shape.Omitted{},
	shape.Embedding{}, shape.AllOmitted{}, shape.Row{}, shape.IntKeys{}, shape.UintKeys{}, shape.FloatKeys{}, shape.Methods{},
	shape.Nothing{}, shape.Open{}, shape.Index{}, shape.Names{}, shape.Level(0), shape.Pairs{},
	shape.PlainScalars{}, shape.PlainLists{}, shape.PlainMaps{}, shape.PlainPointers{}, shape.PlainTimes{}, shape.PlainDynamic{},
	shape.PlainTags{}, shape.PlainOmitted{}, shape.PlainEmbedding{}, shape.PlainRow{}, shape.PlainIntKeys{}, shape.PlainMethods{},
	"", 0, uint64(0), float32(0), []byte{}, []any{}, map[string]any{}, time.Time{},
)

// random returns a pointer to a value that depends only on its arguments.
func random(t reflect.Type, seed uint64) any {
	v, filler := reflect.New(t), randval.New(seed)
	filler.Size = 40
	filler.Dynamic = typesOf(0, uint8(0), int64(0), uint64(0), float32(0), []byte{}, time.Time{}, shape.Point{}, &shape.Point{}, shape.Names{})
	filler.Fill(v.Interface())
	tame(v.Elem())
	return v.Interface()
}

// tame takes out the values that go-codec gets wrong. Each has a test of its own among the differences.
func tame(v reflect.Value) {
	switch v.Kind() {
	case reflect.Int, reflect.Int64:
		if n := v.Int(); -math.MaxUint32 <= n && n <= -0xff800000 { // which its Binc corrupts
			v.SetInt(n / 4)
		}
	case reflect.Float32, reflect.Float64:
		if v.Float() == 0 { // its Binc loses the sign
			v.SetFloat(0)
		}
	case reflect.String:
		if v.Len() == 0 { // its omitempty keeps an empty string that has an address
			v.SetZero()
		}
	case reflect.Pointer:
		tame(v.Elem())
	case reflect.Interface:
		if !v.IsNil() {
			v.Set(tamed(v.Elem()))
		}
	case reflect.Slice, reflect.Array:
		if v.Type() == reflect.TypeFor[shape.Pairs]() {
			v.SetLen(v.Len() &^ 1)
			for n := 0; n < v.Len(); n += 2 { // it reads a repeated key's value over the first, and cuts it off
				v.Index(n).SetString(strconv.Itoa(n) + v.Index(n).String())
			}
		}
		for n := range v.Len() {
			tame(v.Index(n))
		}
	case reflect.Map:
		for _, key := range v.MapKeys() {
			value := tamed(v.MapIndex(key))
			v.SetMapIndex(key, reflect.Value{})
			v.SetMapIndex(tamed(key), value)
		}
	case reflect.Struct:
		if t, ok := v.Addr().Interface().(*time.Time); ok && !t.IsZero() {
			// Its CBOR keeps only microseconds, and not even those far from 1970.
			*t = time.Unix(t.Unix()%(1<<32), int64(t.Nanosecond())).Truncate(time.Microsecond).In(t.Location())
			if _, offset := t.Zone(); offset%60 != 0 || offset == -60 {
				*t = t.UTC()
			}
		}
		if open, ok := v.Addr().Interface().(*shape.Open); ok { // it looks behind these for zeros, and crashes on nil
			maps.DeleteFunc(open.Rest, func(_ string, held any) bool {
				return reflect.ValueOf(held).Kind() == reflect.Map || reflect.ValueOf(held).Kind() == reflect.Pointer
			})
		}
		// Generated types omit what codecgen did, and here go-codec has only its reflection.
		_, generated := v.Addr().Interface().(interface{ KilnCodec() string })
		for declared, field := range v.Fields() {
			if field.CanSet() {
				tame(field)
			}
			omits := strings.Contains(string(declared.Tag), "omitempty") || v.Type() == reflect.TypeFor[shape.AllOmitted]()
			if generated && omits && (field.Kind() == reflect.Slice || field.Kind() == reflect.Map) && field.Len() == 0 {
				field.SetZero()
			}
		}
	}
}

func tamed(v reflect.Value) reflect.Value {
	variable := reflect.New(v.Type()).Elem()
	variable.Set(v)
	tame(variable)
	return variable
}
