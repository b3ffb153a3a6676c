package randval

import (
	"encoding/json"
	"net/url"
	"reflect"
	"strconv"
	"strings"
	"time"
)

// typicalValue makes the standard types whose edge cases are far from their everyday values.
func (f *Filler) typicalValue(t reflect.Type) (value any, ok bool) {
	switch {
	case !f.Typical:
	case t == reflect.TypeFor[time.Time]():
		return time.Date(2025, 1, 1, 0, 0, f.rand.IntN(365*24*3600), 0, time.UTC), true
	case t == reflect.TypeFor[url.URL]():
		return url.URL{Scheme: "https", Host: "example.com", Path: "/items/" + strconv.Itoa(f.rand.IntN(1e5))}, true
	case t == reflect.TypeFor[json.Number]():
		return json.Number(strconv.Itoa(f.rand.IntN(1e5))), true
	case t == reflect.TypeFor[json.RawMessage]():
		return json.RawMessage(`{"note":"` + f.phrase() + `"}`), true
	}
	return nil, false
}

// fillTypicalScalar reports false for a kind that has no typical values of its own.
func (f *Filler) fillTypicalScalar(v reflect.Value) bool {
	switch {
	case v.Kind() == reflect.String:
		v.SetString(f.phrase())
	case v.CanInt():
		v.SetInt(f.modest(v.Type().Bits() - 1))
	case v.CanUint():
		v.SetUint(uint64(f.modest(v.Type().Bits())))
	case v.CanFloat():
		v.SetFloat(float64(1+f.rand.IntN(1e5)) / 100)
	default:
		return false
	}
	return true
}

// modest returns a positive number that fits the bits, with each length up to seven digits about as likely.
func (f *Filler) modest(bits int) int64 {
	return 1 + f.rand.Int64N(1<<(1+f.rand.IntN(min(bits, 23)))-1)
}

var words = strings.Fields(`amber basket candle delta engine forest garden harbor island jacket kettle ladder
	market north orange paper quartz river stone table union valley window yellow a of to in and for with Lisbon Oslo 42`)

func (f *Filler) phrase() string {
	chosen := make([]string, 1+f.rand.IntN(pick(f, 1, 2, 3, 10)))
	for i := range chosen {
		chosen[i] = pick(f, words...)
	}
	return strings.Join(chosen, " ")
}
