package num

// PlainUint returns the number that text spells, if it is only digits and too short to overflow an int64. No digits spell 0.
func PlainUint(text []byte) (n uint64, ok bool) {
	for _, c := range text {
		digit := uint64(c) - '0'
		if digit > 9 {
			return 0, false
		}
		n = n*10 + digit
	}
	return n, len(text) <= 18
}
