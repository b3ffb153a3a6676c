package num

import "strconv"

// ParseFloat64 reads the JSON number that starts at b[i].
func ParseFloat64(b []byte, i int) (f float64, end int, s Status) { return parse(b, i, 64) }

// ParseFloat32 is ParseFloat64 for a float32.
func ParseFloat32(b []byte, i int) (f float32, end int, s Status) {
	g, end, s := parse(b, i, 32)
	return float32(g), end, s
}

func parse(b []byte, i, size int) (float64, int, Status) {
	start := i
	at := func(c byte) bool { return i < len(b) && b[i] == c }
	digits := func() bool {
		first := i
		for i < len(b) && b[i]-'0' <= 9 {
			i++
		}
		return i > first
	}
	if at('-') {
		i++
	}
	if at('0') {
		i++
	} else if !digits() {
		return 0, i, Malformed
	}
	if at('.') {
		if i++; !digits() {
			return 0, i, Malformed
		}
	}
	if at('e') || at('E') {
		if i++; at('+') || at('-') {
			i++
		}
		if !digits() {
			return 0, i, Malformed
		}
	}
	f, err := strconv.ParseFloat(string(b[start:i]), size)
	if err != nil {
		return f, i, OutOfRange
	}
	return f, i, OK
}
