package num

import (
	"math"
	"strconv"
)

// PutFloat64 writes a finite f at b[i] as encoding/json does.
func PutFloat64(b []byte, i int, f float64) (end int) {
	abs := math.Abs(f)
	return put(b, i, f, 64, abs != 0 && (abs < 1e-6 || abs >= 1e21))
}

// PutFloat32 is PutFloat64 for a float32.
func PutFloat32(b []byte, i int, f float32) (end int) {
	abs := max(f, -f)
	return put(b, i, float64(f), 32, abs != 0 && (abs < 1e-6 || abs >= 1e21))
}

func put(b []byte, i int, f float64, size int, scientific bool) int {
	if !scientific {
		return len(strconv.AppendFloat(b[:i], f, 'f', -1, size))
	}
	b = strconv.AppendFloat(b[:i], f, 'e', -1, size)
	n := len(b)
	if string(b[n-4:n-1]) == "e-0" {
		b[n-2] = b[n-1]
		n--
	}
	return n
}
