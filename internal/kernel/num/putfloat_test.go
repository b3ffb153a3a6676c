package num

import (
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/kiln/kiln/internal/test/rounds"
)

var float32Stride = flag.Uint64("float32stride", 20011, "test every `n`th float32; 1 takes many minutes")

// written returns what put writes, given no more than Room.
func written[T any](t *testing.T, put func([]byte, int, T) int, v T) string {
	var buf [1 + Room + 8]byte
	end := put(buf[:1+Room:1+Room], 1, v)
	if buf[0] != 0 || [8]byte(buf[1+Room:]) != [8]byte{} {
		t.Fatalf("writing %v went outside its room", v)
	}
	return string(buf[1:end])
}

// checkPut holds put against encoding/json, unless that refuses v.
func checkPut[T any](t *testing.T, put func([]byte, int, T) int, v T) {
	want, err := json.Marshal(v)
	if err != nil {
		return
	}
	if got := written(t, put, v); got != string(want) {
		t.Helper()
		t.Fatalf("wrote the %T %s as %s", v, want, got)
	}
}

func checkPutFloat(t *testing.T, f float64) {
	checkPut(t, PutFloat64, f)
	checkPut(t, PutFloat32, float32(f))
}

// notableFloats returns every power of two and of ten, with its neighbours in both precisions.
func notableFloats() []float64 {
	floats := []float64{0, math.MaxFloat32, math.MaxFloat64}
	add := func(f float64) {
		floats = append(floats, f, math.Nextafter(f, 0), math.Nextafter(f, math.MaxFloat64))
		if f > math.SmallestNonzeroFloat32 && f < math.MaxFloat32 {
			narrow := float32(f)
			floats = append(floats, float64(math.Nextafter32(narrow, 0)), float64(math.Nextafter32(narrow, math.MaxFloat32)))
		}
	}
	for e := -1074; e <= 1023; e++ {
		add(math.Ldexp(1, e))
	}
	for e := -323; e <= 308; e++ {
		f, _ := strconv.ParseFloat(fmt.Sprint("1e", e), 64)
		add(f)
	}
	return floats
}

func TestPutNotableFloats(t *testing.T) {
	for _, f := range notableFloats() {
		checkPutFloat(t, f)
		checkPutFloat(t, -f)
	}
}

func TestPutEveryLayout(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	for length := 1; length <= 17; length++ {
		for exp := -30; exp <= 30; exp++ {
			for range 50 {
				f, _ := strconv.ParseFloat(fmt.Sprint(r.Uint64N(uint64(math.Pow10(length))), "e", exp), 64)
				checkPutFloat(t, f)
			}
		}
	}
}

func TestPutRandomFloats(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	for range rounds.Of(200_000) {
		checkPut(t, PutFloat64, math.Float64frombits(r.Uint64()))
		checkPut(t, PutFloat64, math.Float64frombits(r.Uint64()>>(12+r.IntN(52)))) // subnormal
		// Short binary fractions and large integers fall on ties and on the ends of their intervals.
		checkPutFloat(t, math.Ldexp(float64(r.Uint64()>>r.IntN(64)), r.IntN(80)-60))
	}
}

func TestFloat32RoundTrip(t *testing.T) {
	for word := uint64(0); word <= uint64(math.Float32bits(math.MaxFloat32)); word += *float32Stride {
		f := math.Float32frombits(uint32(word))
		checkPut(t, PutFloat32, f)
		text := written(t, PutFloat32, f)
		if got, _, s := ParseFloat32([]byte(text), 0); got != f || s != OK {
			t.Fatalf("%s reads back as %v with status %d", text, got, s)
		}
	}
}

func TestPutFloatAllocatesNothing(t *testing.T) {
	b := make([]byte, Room)
	for _, f := range []float64{0, 1, -math.Pi, 1e30, 0x1p-100, 5e-324} {
		if n := testing.AllocsPerRun(10, func() { PutFloat64(b, 0, f); PutFloat32(b, 0, float32(f)) }); n != 0 {
			t.Errorf("writing %v allocates %v times", f, n)
		}
	}
}

func FuzzPutFloat(f *testing.F) {
	for _, seed := range []float64{0, 1, -math.Pi, 1e-6, 1e21, 5e-324, math.MaxFloat64} {
		f.Add(math.Float64bits(seed))
	}
	f.Fuzz(func(t *testing.T, word uint64) {
		checkPutFloat(t, math.Float64frombits(word))
		checkPut(t, PutFloat32, math.Float32frombits(uint32(word)))
	})
}
