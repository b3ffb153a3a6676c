package syntax

import (
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/kernel/simd"
)

// SkipSpace returns the position of the first byte from b[i] on that is not white space.
func SkipSpace(b []byte, i int) int {
	for IsSpace(At(b, i)) {
		i++
	}
	return i
}

// SkipLayout is SkipSpace for where an indent may come. It is not inlined.
func SkipLayout(b []byte, i int) int {
	for IsSpace(At(b, i)) {
		i = SkipBlanks(b, i+1)
	}
	return i
}

// SkipIndent passes over a line feed and the spaces after it, if they start at b[i].
func SkipIndent(b []byte, i int) int {
	if uint(i) < uint(len(b)) && b[i] == '\n' {
		return SkipBlanks(b, i+1)
	}
	return i
}

// SkipBlanks passes over an indent of spaces, except in the last bytes of b.
func SkipBlanks(b []byte, i int) int {
	for ; i+8 <= len(b); i += 8 {
		if w := mem.Load64(b, i) ^ Spaces; w != 0 {
			return i + FirstMarked(w)
		}
	}
	return i
}

// SkipValue returns the end of the value that starts at b[i], or Bad. The value
// may open depth arrays and objects within each other.
func SkipValue(b []byte, i, depth int) int {
	switch At(b, i) {
	case '"':
		end := i + 1 + plainLength(b, i+1)
		if At(b, end) == '"' {
			return end + 1
		}
		return skipRestOfString(b, end)
	case '{', '[':
		end, _ := skipContainer(b, i, depth)
		return end
	}
	return skipScalar(b, i)
}

// IsCompact reports whether b is one value, without any white space outside its strings.
func IsCompact(b []byte, depth int) bool {
	if c := At(b, 0); c != '{' && c != '[' {
		return SkipValue(b, 0, 0) == len(b)
	}
	end, spaced := skipContainer(b, 0, depth)
	return end == len(b) && !spaced
}

// skipScalar is SkipValue for a literal or a number.
func skipScalar(b []byte, i int) int {
	switch At(b, i) {
	case 'n':
		if HasWord(b, i, NullWord) {
			return i + 4
		}
	case 't':
		if HasWord(b, i, TrueWord) {
			return i + 4
		}
	case 'f':
		if HasWord(b, i, FalsWord) && At(b, i+4) == 'e' {
			return i + 5
		}
	case '1', '2', '3', '4', '5', '6', '7', '8', '9':
		// Most numbers are integers of a few digits.
		if i+9 <= len(b) {
			end := i + FirstMarked(NotDigit(mem.Load64(b, i)))
			if c := mem.Load8(b, end); c == ',' || c == '}' {
				return end
			}
		}
		return SkipNumber(b, i)
	default:
		return SkipNumber(b, i)
	}
	return Bad
}

// skipContainer is SkipValue for an array or an object, and reports whether it has passed over white space.
// It passes over short keys and strings without a call.
func skipContainer(b []byte, i, depth int) (_ int, spaced bool) {
	if depth <= 0 {
		return Bad, false
	}
	closer := b[i] + 2 // ] follows [ by two, as } does {
	i++
	if At(b, i) <= ' ' {
		i, spaced = SkipLayout(b, i), true
	}
	if At(b, i) == closer {
		return i + 1, spaced
	}
	for {
		if closer == '}' {
			if At(b, i) != '"' {
				return Bad, false
			}
			// Most keys are plain, and have their colon right behind them.
			if end := i + 1 + plainLength(b, i+1); end+2 <= len(b) && mem.Load16(b, end) == '"'|':'<<8 {
				i = end + 2
			} else {
				end = skipRestOfString(b, end)
				i = SkipSpace(b, end) // which leaves Bad as it is
				if At(b, i) != ':' {
					return Bad, false
				}
				i, spaced = i+1, spaced || i != end
			}
			if At(b, i) <= ' ' {
				i, spaced = SkipSpace(b, i), true
			}
		}
		switch At(b, i) {
		case '"':
			if end := i + 1 + plainLength(b, i+1); At(b, end) == '"' {
				i = end + 1
			} else {
				i = skipRestOfString(b, end)
			}
		case '{', '[':
			var inside bool
			i, inside = skipContainer(b, i, depth-1)
			spaced = spaced || inside
		default:
			i = skipScalar(b, i)
		}
		if At(b, i) != ',' { // At gives 0 for Bad, so one test serves the common case
			if i == Bad {
				return Bad, false
			}
			if At(b, i) <= ' ' {
				i, spaced = SkipLayout(b, i), true
			}
			c := At(b, i)
			if c == closer {
				return i + 1, spaced
			}
			if c != ',' {
				return Bad, false
			}
		}
		i++
		if At(b, i) <= ' ' {
			i, spaced = SkipIndent(b, i), true
			if At(b, i) <= ' ' {
				i = SkipLayout(b, i)
			}
		}
	}
}

// SkipColon goes from the end of a key to the start of its value, or returns Bad.
func SkipColon(b []byte, i int) int {
	i = SkipSpace(b, i)
	if At(b, i) != ':' {
		return Bad
	}
	if At(b, i+1) == ' ' { // the commonest white space here, taken without the loop
		i++
	}
	return SkipSpace(b, i+1)
}

// SkipString returns the end of the string whose opening quote is b[i], or Bad.
// The grammar is that of RFC 8259, section 7. UTF-8 is not checked.
func SkipString(b []byte, i int) int {
	i += 1 + plainLength(b, i+1)
	if At(b, i) == '"' { // which saves the call
		return i + 1
	}
	return skipRestOfString(b, i)
}

// SkipPlainString is SkipString for a short string of ASCII without escapes. It returns Bad for any other, and near the end of b.
func SkipPlainString(b []byte, i int) int {
	const longest = 64
	for j := i + 1; j <= i+longest && j+8 <= len(b); j += 8 {
		if marks := NotPlain(mem.Load64(b, j)); marks != 0 {
			if j += FirstMarked(marks); b[j] == '"' {
				return j + 1
			}
			break
		}
	}
	return Bad
}

// skipRestOfString is SkipString from a position inside the string, and outside any escape.
func skipRestOfString(b []byte, i int) int {
	if At(b, i) == '"' {
		return i + 1
	}
	for {
		i += simd.IndexSpecial(b[i:])
		for At(b, i) == '\\' {
			size := escapeSize(b, i)
			if size == 0 {
				return Bad
			}
			i += size
		}
		switch c := At(b, i); {
		case c == '"':
			return i + 1
		case c < ' ':
			return Bad
		}
	}
}

// escapeSize returns the length of the escape at b[i], or 0 if it is malformed.
func escapeSize(b []byte, i int) int {
	switch c := At(b, i+1); {
	case isShortEscape(c):
		return 2
	case c == 'u' && isHex(At(b, i+2)) && isHex(At(b, i+3)) && isHex(At(b, i+4)) && isHex(At(b, i+5)):
		return 6
	}
	return 0
}

func isShortEscape(c byte) bool {
	switch c {
	case '"', '\\', '/', 'b', 'f', 'n', 'r', 't':
		return true
	}
	return false
}

func isHex(c byte) bool { return IsDigit(c) || (c|0x20)-'a' < 6 }

// SkipNumber returns the end of the number that starts at b[i], or Bad (RFC 8259, section 6).
// Once i is Bad, At gives 0 and no later step changes it.
func SkipNumber(b []byte, i int) int {
	if At(b, i) == '-' {
		i++
	}
	if At(b, i) == '0' {
		i++
	} else {
		i = skipDigits(b, i)
	}
	if At(b, i) == '.' {
		i = skipDigits(b, i+1)
	}
	if At(b, i)|0x20 == 'e' {
		i++
		if At(b, i) == '+' || At(b, i) == '-' {
			i++
		}
		i = skipDigits(b, i)
	}
	return i
}

// skipDigits passes over one digit or more, or returns Bad.
func skipDigits(b []byte, i int) int {
	if !IsDigit(At(b, i)) {
		return Bad
	}
	for ; i+8 <= len(b); i += 8 {
		if m := NotDigit(mem.Load64(b, i)); m != 0 {
			return i + FirstMarked(m)
		}
	}
	for IsDigit(At(b, i)) {
		i++
	}
	return i
}

// IsNumber reports whether b is one number and nothing else.
func IsNumber(b []byte) bool { return SkipNumber(b, 0) == len(b) }

// Valid reports whether b is one value, with nothing but white space around it.
func Valid(b []byte, depth int) bool {
	end := SkipValue(b, SkipSpace(b, 0), depth)
	return end != Bad && SkipSpace(b, end) == len(b)
}
