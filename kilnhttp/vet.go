package kilnhttp

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/limit"
	"github.com/kiln/kiln/internal/core/place"
	"github.com/kiln/kiln/internal/format/json/syntax"
	"github.com/kiln/kiln/internal/kernel/excerpt"
)

var (
	timeType    = reflect.TypeFor[time.Time]()
	bigIntType  = reflect.TypeFor[big.Int]()
	numberType  = reflect.TypeFor[json.Number]()
	anyKeysType = reflect.TypeFor[map[any]any]()
)

// isFragile reports whether a binary format can read values of a type that JSON cannot write.
func isFragile(t reflect.Type) bool {
	return t.Kind() == reflect.Float32 || t.Kind() == reflect.Float64 || t == timeType || t == bigIntType || t == numberType
}

var errTooManyDigits = fmt.Errorf("an integer has more than %d digits", limit.MaxDigits)

// vet refuses what a binary body has put into v and a JSON body could not have.
// Once it was stored, most of that would make every JSON answer fail that held it.
func (g guard) vet(v any) error {
	w := walker{guard: g, wanted: hasInterface | hasFragile | readsPastText, check: checkWritable}
	cause := w.walk(reflect.ValueOf(v))
	if cause == nil || cause == errCycle { // which no body can have made
		return nil
	}
	slices.Reverse(w.steps)
	err := &kiln.Error{Kind: kiln.KindTypeMismatch, Path: place.Path(w.steps), Err: cause}
	if cause == errTooManyDigits {
		err.Kind = kiln.KindLimit
	}
	return err
}

func checkWritable(_ *walker, v reflect.Value, s *survey) error {
	switch {
	case s.own&readsPastText != 0 && !survivesText(v):
		return fmt.Errorf("this %v does not read back from its own text, so it is accepted only in JSON", v.Type())
	case s.unknown != nil:
		return checkUnknown(v, s)
	case v.CanFloat():
		if f := v.Float(); math.IsNaN(f) || math.IsInf(f, 0) {
			return fmt.Errorf("the number %v is not accepted, since JSON cannot hold it", f)
		}
	case v.Type() == numberType:
		if v.Len() > 0 && !syntax.IsNumber([]byte(v.String())) {
			return fmt.Errorf("the text %s is no number", excerpt.Quote(v.String()))
		}
	case v.Kind() == reflect.Interface:
		if !v.IsNil() && v.Elem().Type() == anyKeysType {
			return errors.New("a map's keys must be strings, since JSON has no others")
		}
	case !v.CanInterface():
	case v.Type() == timeType:
		t, _ := reflect.TypeAssert[time.Time](v)
		if _, err := t.AppendText(make([]byte, 0, len(time.RFC3339Nano))); err != nil {
			return fmt.Errorf("the time %v is not accepted, since JSON cannot hold it", t)
		}
	case v.Type() == bigIntType:
		const maxBits = limit.MaxDigits * 3322 / 1000 // log2(10) bits make a digit
		if n, _ := reflect.TypeAssert[big.Int](v); n.BitLen() > maxBits {
			return errTooManyDigits
		}
	}
	return nil
}

// checkUnknown refuses a member that the binary format has no field for, but JSON has.
func checkUnknown(v reflect.Value, s *survey) error {
	members, err := v.FieldByIndexErr(s.unknown)
	if err != nil { // behind a nil embedded pointer
		return nil
	}
	for key := range members.Seq() {
		if slices.ContainsFunc(s.jsonKeys, func(field string) bool { return strings.EqualFold(field, key.String()) }) {
			return fmt.Errorf("the key %s is accepted only in JSON", excerpt.Quote(key.String()))
		}
	}
	return nil
}
