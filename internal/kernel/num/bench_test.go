package num

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

// batch is how many numbers one iteration converts: too many for a branch predictor to learn.
const batch = 20_000

var floatShapes = []struct {
	name string
	draw func(*rand.Rand) float64
}{
	{"whole", func(r *rand.Rand) float64 { return float64(r.IntN(1e9)) }},
	{"price", func(r *rand.Rand) float64 { return float64(r.IntN(1e5)) / 100 }},
	{"degrees", func(r *rand.Rand) float64 { return r.Float64()*360 - 180 }},
	{"small", func(r *rand.Rand) float64 { return r.Float64() / 100 }},
	{"any", func(r *rand.Rand) float64 { return math.Float64frombits(r.Uint64N(infinity64)) }},
}

func drawBatch[T any](draw func(*rand.Rand) T) []T {
	r := rand.New(rand.NewPCG(6, 6))
	values := make([]T, batch)
	for i := range values {
		values[i] = draw(r)
	}
	return values
}

// perNumber runs a benchmark whose every iteration converts one batch.
func perNumber(b *testing.B, name string, convert func()) {
	b.Run(name, func(b *testing.B) {
		for b.Loop() {
			convert()
		}
		b.ReportMetric(float64(b.Elapsed())/float64(b.N)/batch, "ns/op")
	})
}

// benchmarkPut times put beside its counterpart in strconv.
func benchmarkPut[T any](b *testing.B, name string, values []T, put func([]byte, int, T) int, std func([]byte, T) []byte) {
	buf := make([]byte, batch*Room)
	perNumber(b, name+"/num", func() {
		i := 0
		for _, v := range values {
			i = put(buf, i, v)
		}
	})
	perNumber(b, name+"/strconv", func() {
		out := buf[:0]
		for _, v := range values {
			out = std(out, v)
		}
	})
}

func BenchmarkParseFloat64(b *testing.B) {
	for _, shape := range floatShapes {
		var list []byte
		var texts []string
		for _, f := range drawBatch(shape.draw) {
			var buf [Room]byte
			text := string(buf[:PutFloat64(buf[:], 0, f)])
			list, texts = append(list, text+","...), append(texts, text)
		}
		perNumber(b, shape.name+"/num", func() {
			for i := 0; i < len(list); i++ {
				_, i, _ = ParseFloat64(list, i)
			}
		})
		perNumber(b, shape.name+"/strconv", func() {
			for _, text := range texts {
				_, _ = strconv.ParseFloat(text, 64)
			}
		})
	}
}

func BenchmarkPutFloat64(b *testing.B) {
	for _, shape := range floatShapes {
		benchmarkPut(b, shape.name, drawBatch(shape.draw), PutFloat64, func(dst []byte, f float64) []byte {
			return strconv.AppendFloat(dst, f, 'g', -1, 64)
		})
	}
}

func BenchmarkPutFloat32(b *testing.B) {
	benchmarkPut(b, "unit", drawBatch((*rand.Rand).Float32), PutFloat32, func(dst []byte, f float32) []byte {
		return strconv.AppendFloat(dst, float64(f), 'g', -1, 32)
	})
}

func BenchmarkPutUint(b *testing.B) {
	for _, digits := range []int{2, 4, 9, 10, 13, 18} {
		values := drawBatch(func(r *rand.Rand) uint64 { return r.Uint64N(uint64(math.Pow10(digits))) })
		benchmarkPut(b, fmt.Sprint(digits, "digits"), values, PutUint, func(dst []byte, u uint64) []byte {
			return strconv.AppendUint(dst, u, 10)
		})
	}
}
