package arena

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"github.com/kiln/kiln/internal/kernel/mem"
)

// Slices of all sizes, over several calls and epochs, must keep their elements apart from their neighbours'.
func TestValuesBuildWholeSlices(t *testing.T) {
	r, slot := rand.New(rand.NewPCG(1, 1)), NewValueSlot(reflect.TypeFor[[]string]())
	size := mem.SizeOf[string]()
	var a Arena
	var got, want [][]string
	for range 20 {
		a.Begin(1 << 40)
		a.Input = 1000 + r.IntN(1000)
		for range r.IntN(40) {
			elements := make([]string, 1+r.IntN(1<<r.IntN(11)))
			for n := range elements {
				elements[n] = strconv.Itoa(r.Int())
			}
			set := func(p mem.Ptr, n int) {
				if held := *mem.As[string](p); held != "" {
					t.Fatalf("a new element holds %q", held)
				}
				*mem.As[string](p) = elements[n]
				a.Budget -= 100
			}
			var built []string
			switch dst := mem.Target(&built); r.IntN(3) {
			case 0:
				slot.Cut(&a, dst, len(elements), 500)
				for n := range elements {
					set(dst.Elements().Index(n, size), n)
				}
				slot.Detach(dst)
			case 1:
				list := slot.Begin(&a)
				for n := range elements {
					set(list.Add(&a), n)
				}
				list.Close(&a, dst, 500)
			default:
				list := slot.Begin(&a)
				set(list.Add(&a), 0)
				list.Abandon()
				continue
			}
			got, want = append(got, built), append(want, elements)
		}
		a.EndCall()
	}
	for n := range got {
		if !slices.Equal(got[n], want[n]) || cap(got[n]) != len(want[n]) {
			t.Fatalf("slice %d is %q with capacity %d, want %q", n, got[n], cap(got[n]), want[n])
		}
	}
}
