package probe

import (
	"encoding"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A sample is one value of a type. It is made anew for each use, since the user's code may change it.
type sample struct {
	text string
	make func() reflect.Value
}

// In each list the first is the typical value.
var (
	texts = append([]string{
		"a", "", "R&D <b>", "\b\f", "\t\r\n\x00\x7f", `"\/`, "é日本😀\u2028", "a\xffb", " Mixed Case ",
		"4111111111111111", "user@example.com",
	}, letters(11, 12, 23, 24, 31, 32, 33, 255, 256, 5000)...)
	longestTexts = letters(65535, 65536)

	integers = []int64{
		1, 0, -1, 2, 16, 17, 23, 24, -32, -33, 127, 128, -128, -129, 255, 256, 32768, -32769, 65535, 65536,
		math.MaxInt32, math.MinInt32, math.MaxUint32, 1 << 32, 4111111111111111, 1<<53 + 1, math.MaxInt64, math.MinInt64,
	}
	floats = []float64{1.5, 0, -1, 0.1, 1e-7, 19.999, 1234567, 1e20, 1e21, math.MaxFloat32, math.NaN(), math.Inf(1)}

	zone  = time.FixedZone("", 5*3600+1800)
	times = []time.Time{
		time.Date(2024, 3, 9, 10, 11, 12, 0, time.UTC),
		time.Time{}.In(zone),
		time.Date(2024, 3, 9, 10, 11, 12, 123456789, zone),
		time.Date(1969, 12, 31, 23, 59, 59, 500e6, time.UTC),
		time.Date(2200, 1, 1, 0, 0, 0, 0, time.UTC),
	}

	// parsed are offered to UnmarshalText, which is the only way into a type that hides its fields.
	parsed = []string{
		"1", "-12.50", "123456789012345678901234567890", "192.0.2.1", "192.0.2.0/24", "2024-03-09", "2024-03-09T10:11:12Z",
		"1h30m", "1.2.3", "123e4567-e89b-42d3-a456-426614174000", "https://example.com/?a=1&b=2",
	}
)

// letters returns texts of some lengths. The formats change their heads between each two that are neighbours.
func letters(lengths ...int) (list []string) {
	for _, n := range lengths {
		list = append(list, strings.Repeat("abcdefgh", n/8+1)[:n])
	}
	return list
}

// samplesOf returns values of a type. They are complete if its parts need none of their own.
func (a *assignments) samplesOf(t reflect.Type) (samples []sample, complete bool) {
	isBytes := t.Kind() == reflect.Slice && t.Elem() == reflect.TypeFor[byte]()
	switch {
	case t.Kind() == reflect.Struct && t.ConvertibleTo(reflect.TypeFor[time.Time]()):
		return converted(t, times...), true
	case t == reflect.TypeFor[json.Number]():
		return converted(t, "1", "-1.50", "123456789012345678901234567890"), true
	case isBytes && t.Name() == "RawMessage":
		return converted(t, `{"a":[1,"<b>"]}`, "null", `"a"`), true
	case isBytes && t.Name() == "Raw" && strings.HasSuffix(t.PkgPath(), "/codec"):
		return nil, true // no bytes are a value in every format
	}
	samples = slices.Concat(a.constantsOf(t), parsedSamples(t))
	switch v := reflect.Zero(t); {
	case t.Kind() == reflect.Bool:
		return converted(t, true, false), true
	case t.Kind() == reflect.String || isBytes:
		samples = append(samples, converted(t, texts...)...)
		if !a.hasLongest {
			a.hasLongest = true
			samples = append(samples, converted(t, longestTexts...)...)
		}
	case v.CanInt():
		samples = append(samples, converted(t, slices.DeleteFunc(slices.Clone(integers), v.OverflowInt)...)...)
	case v.CanUint():
		fitting := slices.DeleteFunc(slices.Clone(integers), func(n int64) bool { return n < 0 || v.OverflowUint(uint64(n)) })
		samples = slices.Concat(samples, converted(t, fitting...), converted(t, uint64(math.MaxUint64)>>(64-t.Bits())))
	case v.CanFloat():
		samples = append(samples, converted(t, floats...)...)
	case v.CanComplex():
		samples = append(samples, converted(t, complex(1.5, 0))...)
	case t.Kind() == reflect.Interface && t.NumMethod() == 0:
		samples = heldSamples(t)
	default:
		return samples, false
	}
	return samples, true
}

func converted[T any](t reflect.Type, values ...T) (samples []sample) {
	for _, value := range values {
		samples = append(samples, sample{spell(value), func() reflect.Value { return reflect.ValueOf(value).Convert(t) }})
	}
	return samples
}

func spell(value any) string {
	switch value := value.(type) {
	case string:
		if len(value) > 10 && strings.HasPrefix(value, "abcdefgh") {
			return fmt.Sprint(len(value), " letters")
		}
		return strconv.Quote(value)
	case time.Time:
		return value.Format(time.RFC3339Nano)
	}
	return fmt.Sprint(value)
}

func (a *assignments) constantsOf(t reflect.Type) (samples []sample) {
	for _, text := range a.hints.Constants[nameOf(t)] {
		if t.Kind() == reflect.String {
			samples = append(samples, converted(t, text)...)
		} else if n, err := strconv.ParseInt(text, 10, 64); err == nil && reflect.TypeFor[int64]().ConvertibleTo(t) {
			samples = append(samples, converted(t, n)...)
		}
	}
	return samples
}

func parsedSamples(t reflect.Type) (samples []sample) {
	if !reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()) {
		return nil
	}
	for _, text := range parsed {
		parse := func() (reflect.Value, error) {
			v := blank(t)
			return v, v.Addr().Interface().(encoding.TextUnmarshaler).UnmarshalText([]byte(text))
		}
		failure, _ := attempt(func() error {
			_, err := parse()
			return err
		})
		if failure == "" {
			samples = append(samples, sample{"the text " + strconv.Quote(text), func() reflect.Value {
				v, _ := parse()
				return v
			}})
		}
	}
	return samples
}

func heldSamples(t reflect.Type) []sample {
	samples := converted[any](t, "a", "R&D\f\xff", letters(33)[0], true, 200, -1, 1.5, 1e6, uint64(math.MaxUint64), times[0])
	for _, held := range []func() any{
		func() any { return []byte("a") },
		func() any { return []any{} },
		func() any { return []any{1, "a", nil} },
		func() any { return map[string]any{"a": []string{"b"}} },
	} {
		samples = append(samples, sample{fmt.Sprintf("%#v", held()), func() reflect.Value { return reflect.ValueOf(held()).Convert(t) }})
	}
	return samples
}
