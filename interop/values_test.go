package interop

import (
	"math"
	"reflect"
	"strings"
	"time"

	"github.com/kiln/kiln/internal/tool/randval"
	"github.com/kiln/kiln/interop/shape"
)

const seeds = 120

// A family is a type, with values that are the same on every run.
type family struct {
	name   string
	values func() []any // new pointers on each call
	// generated reports, for each format, whether generated code serves the type on a route.
	generated func(route) map[string]bool
}

var families = []family{
	familyOf(scalarEdges),
	familyOf(lengthEdges),
	familyOf[shape.Lists](nil),
	familyOf[shape.Maps](nil),
	familyOf[shape.Tree](nil),
	familyOf(timeEdges),
	familyOf[shape.Dynamic](nil),
	familyOf[shape.Sparse](nil),
	familyOf[shape.Tuple](nil),
	familyOf[shape.Numbered](nil),
	familyOf[shape.Embedding](nil),
	familyOf[shape.Addresses](nil),
}

var dynamicTypes = []reflect.Type{
	reflect.TypeFor[int64](), reflect.TypeFor[uint64](), reflect.TypeFor[int8](), reflect.TypeFor[float32](),
	reflect.TypeFor[[]byte](), reflect.TypeFor[[]string](), reflect.TypeFor[time.Time](),
}

// familyOf returns T's zero value, its edge cases if any, and seeded values.
func familyOf[T any](edges func() []T) family {
	values := func() []any {
		all := []any{new(T)}
		if edges != nil {
			for _, v := range edges() {
				all = append(all, &v)
			}
		}
		for seed := range uint64(seeds) {
			filler, v := randval.New(seed), new(T)
			filler.Dynamic = dynamicTypes
			filler.Fill(v)
			all = append(all, v)
		}
		return adjusted(all, dropUnencoded)
	}
	return family{reflect.TypeFor[T]().Name(), values, generatedFormats[T]}
}

// newLike returns a pointer to a zero value of the type that v points to.
func newLike(v any) any { return reflect.New(reflect.TypeOf(v).Elem()).Interface() }

func scalarEdges() []shape.Scalars {
	var all []shape.Scalars
	for _, n := range integerEdges() {
		all = append(all, shape.Scalars{
			Int: int(n), Int8: int8(n), Int16: int16(n), Int32: int32(n), Int64: n,
			Uint: uint(n), Uint8: uint8(n), Uint16: uint16(n), Uint32: uint32(n), Uint64: uint64(n),
			Float32: float32(n), Float64: float64(n),
		})
	}
	for _, x := range []float64{
		0, 0.1, 1.5, 65504, 65505, 0x1p-14, 0x1p-24, 0x1p-25, 1 + 0x1p-10, 1 + 0x1p-11, 1 + 0x1p-36, 1 + 0x1p-44,
		math.SmallestNonzeroFloat32, math.MaxFloat32, math.SmallestNonzeroFloat64, math.MaxFloat64, math.Inf(1), math.NaN(),
	} {
		all = append(all, shape.Scalars{Float32: float32(x), Float64: x}, shape.Scalars{Float32: float32(-x), Float64: -x})
	}
	return all
}

// integerEdges returns both sides of every point at which some format changes an integer's width.
func integerEdges() []int64 {
	limits := []int64{16, 24, 32, 0xff800000}
	for bits := 8; bits <= 64; bits += 8 {
		limits = append(limits, 1<<(bits-1), 1<<bits)
	}
	var all []int64
	for _, n := range limits {
		all = append(all, n-1, n, n+1, -n-1, -n, -n+1)
	}
	return all
}

func lengthEdges() []shape.Sized {
	var all []shape.Sized
	for _, n := range []int{0, 1, 11, 12, 15, 16, 23, 24, 31, 32, 255, 256, 65535, 65536} {
		v := shape.Sized{Text: strings.Repeat("x", n), Bytes: make([]byte, n), List: make([]bool, n), Map: map[uint16]bool{}}
		// Only one map is large, since comparing it is slow.
		for key := 0; key < n && n != 65535; key++ {
			v.Map[uint16(key)] = key%3 == 0
		}
		all = append(all, v)
	}
	return all
}

func timeEdges() []shape.Times {
	zones := []*time.Location{time.UTC, time.FixedZone("", 0), time.FixedZone("", 14*3600), time.FixedZone("", -(9*3600 + 1800))}
	var all []shape.Times
	for _, seconds := range []int64{0, -1, 127, 128, -128, -129, 1 << 15, 1 << 23, 1<<31 - 1, 1 << 31, -1<<31 - 1, 1<<32 - 1, 1 << 32, 1<<34 - 1, 1 << 34} {
		for _, zone := range zones {
			v := shape.Times{At: time.Unix(seconds, 0).In(zone)}
			for _, nanoseconds := range []int64{1, 127, 128, 1 << 15, 1 << 23, 999_999_999} {
				v.List = append(v.List, time.Unix(seconds, nanoseconds).In(zone))
			}
			all = append(all, v)
		}
	}
	return all
}
