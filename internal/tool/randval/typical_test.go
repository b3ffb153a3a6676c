package randval

import (
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/kiln/kiln"
)

func TestTypicalValuesHaveNoEdgeCases(t *testing.T) {
	f := New(1)
	f.Typical = true
	for range 200 {
		var v struct {
			Small int8
			Text  string
			At    *time.Time
			List  []float32
			Set   map[uint8]bool
			Opt   kiln.Opt[int]
		}
		f.Fill(&v)
		if n, _ := v.Opt.Get(); n <= 0 || v.Small <= 0 || v.Text == "" || strconv.Quote(v.Text) != `"`+v.Text+`"` ||
			v.At == nil || v.At.Year() != 2025 || len(v.List) == 0 || v.List[0] <= 0 || len(v.Set) == 0 {
			t.Fatalf("got %+v", v)
		}
	}
}

func TestRefusedValuesAreMadeAgainOrLeftZero(t *testing.T) {
	f := New(1)
	f.Typical = true
	f.Valid = func(pointer any) bool {
		month, ok := pointer.(*time.Month)
		return ok && *month <= time.December
	}
	var v struct {
		Months [10]time.Month
		Day    time.Weekday
		Plain  int
	}
	f.Fill(&v)
	if slices.Max(v.Months[:]) > time.December || slices.Max(v.Months[:]) == 0 || v.Day != 0 || v.Plain == 0 {
		t.Errorf("got %+v", v)
	}
}
