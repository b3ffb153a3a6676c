package kilnhttp

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"slices"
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

// vet refuses what a binary body has put into v and JSON could not write back.
// Once it was stored, every JSON answer that held it would fail.
func (g guard) vet(v any) error {
	w := walker{guard: g, wanted: hasInterface | hasFragile, check: checkWritable}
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

func checkWritable(_ *walker, v reflect.Value) error {
	switch {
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
