package randval_test

import (
	"encoding/json"
	"math"
	"math/big"
	"reflect"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/kiln/kiln/internal/tool/randval"
)

type hidden struct{ Promoted int8 }

type sample struct {
	*hidden
	Text   string
	Float  float32
	Time   time.Time
	Number json.Number
	Raw    json.RawMessage
	Big    *big.Int
	List   []int
	Map    map[uint8]any
	Error  error
}

func filled[T any](f *randval.Filler) *T {
	v := new(T)
	f.Fill(v)
	return v
}

func TestValuesAreRepeatableAndEncodable(t *testing.T) {
	for seed := range uint64(500) {
		v := filled[sample](randval.New(seed))
		if !reflect.DeepEqual(v, filled[sample](randval.New(seed))) {
			t.Fatalf("seed %d gives two values", seed)
		}
		if _, err := json.Marshal(v); err != nil || !utf8.ValidString(v.Text) {
			t.Fatalf("seed %d gives %q, %v", seed, v.Text, err)
		}
	}
}

func TestEdgeValuesOccur(t *testing.T) {
	missing := map[string]func(*sample) bool{
		"nil slice":       func(v *sample) bool { return v.List == nil },
		"empty slice":     func(v *sample) bool { return v.List != nil && len(v.List) == 0 },
		"empty map":       func(v *sample) bool { return v.Map != nil && len(v.Map) == 0 },
		"least integer":   func(v *sample) bool { return v.hidden != nil && v.Promoted == math.MinInt8 },
		"negative zero":   func(v *sample) bool { return v.Float == 0 && math.Signbit(float64(v.Float)) },
		"NaN":             func(v *sample) bool { return math.IsNaN(float64(v.Float)) },
		"invalid UTF-8":   func(v *sample) bool { return !utf8.ValidString(v.Text) },
		"five-digit year": func(v *sample) bool { return v.Time.Year() > 9999 },
		"dynamic type":    func(v *sample) bool { return v.Error != nil },
	}
	f := randval.New(1)
	f.Hostile, f.Dynamic = true, []reflect.Type{reflect.TypeFor[*json.SyntaxError]()}
	for range 2000 {
		v := filled[sample](f)
		for name, occurs := range missing {
			if occurs(v) {
				delete(missing, name)
			}
		}
	}
	for name := range missing {
		t.Errorf("no %s", name)
	}
}

type tree struct {
	Left, Right *tree
	More        []tree
}

func (t *tree) nodes() int {
	if t == nil {
		return 0
	}
	n := 1 + t.Left.nodes() + t.Right.nodes()
	for i := range t.More {
		n += t.More[i].nodes()
	}
	return n
}

func TestSizeBoundsARecursiveValue(t *testing.T) {
	f, most := randval.New(1), 0
	f.Size = 25
	for range 100 {
		most = max(most, filled[tree](f).nodes()-1)
	}
	if most != f.Size {
		t.Errorf("the largest tree has %d nodes below its root, want %d", most, f.Size)
	}
}
