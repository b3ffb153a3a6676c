package syntax

import (
	"bytes"
	"unicode/utf8"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/kernel/excerpt"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/kernel/simd"
)

// HasValidText reports whether CheckText would find nothing. It takes any input, and may say either of one that is malformed.
func HasValidText(b []byte) bool {
	if mem.CanAlias && !simd.ValidUTF8(mem.String(b)) || !mem.CanAlias && !utf8.Valid(b) {
		return false
	}
	for i := bytes.IndexByte(b, '\\'); i >= 0; {
		// Escapes come in runs, as where a producer escapes all that is not ASCII.
		for At(b, i) == '\\' {
			switch half := surrogateAt(b, i); {
			case half == noHalf && At(b, i+1) == 'u':
				i += len(`\u0000`)
			case half == noHalf:
				i += len(`\n`)
			case half == highHalf && surrogateAt(b, i+len(`\u0000`)) == lowHalf:
				i += 2 * len(`\u0000`)
			default:
				return false
			}
		}
		next := bytes.IndexByte(b[min(i, len(b)):], '\\')
		if next < 0 {
			break
		}
		i += next
	}
	return true
}

type surrogateHalf uint8

const (
	noHalf surrogateHalf = iota
	highHalf
	lowHalf
)

// surrogateAt looks for an escape from \uD800 to \uDFFF at b[i] (RFC 8259, section 7).
func surrogateAt(b []byte, i int) surrogateHalf {
	if len(b)-i < len(`\uD8`) || b[i] != '\\' || b[i+1] != 'u' || b[i+2]|0x20 != 'd' {
		return noHalf
	}
	switch digit := b[i+3] | 0x20; {
	case digit >= 'c':
		return lowHalf
	case digit >= '8':
		return highHalf
	}
	return noHalf
}

// CheckText returns the first invalid UTF-8 or lone surrogate in the strings of well-formed b, or nil.
func CheckText(b []byte) *Error {
	if HasValidText(b) {
		return nil
	}
	var text []byte
	for i := 0; i < len(b); i++ {
		if b[i] != '"' {
			continue
		}
		var invalid int
		text, i, invalid = appendValid(text[:0], b, i+1)
		if invalid == 0 {
			continue
		}
		what := "invalid UTF-8"
		if b[i] == '\\' {
			what = "the lone surrogate " + string(b[i:i+invalid])
		}
		return &Error{Kind: kiln.KindSyntax, At: i, Read: int64(i) + 1, Hint: "a string holds " + what + ", which Options.RejectInvalidUTF8 forbids"}
	}
	return nil
}

// HasUniqueKeys is a quick test, without allocation, that no object in well-formed b repeats a key.
// It also reports false where a key has an escape or invalid UTF-8, and where the open objects have many keys.
func HasUniqueKeys(b []byte) bool {
	const opening = 0 // stands before the hashes of an object's keys, which are odd
	var stack [128]uint32
	open := stack[:0]
	for i := 0; i < len(b); i++ {
		switch b[i] {
		case '{':
			if len(open) == cap(open) {
				return false
			}
			open = append(open, opening)
		case '}':
			for open[len(open)-1] != opening {
				open = open[:len(open)-1]
			}
			open = open[:len(open)-1]
		case '"':
			start := i
			i = SkipString(b, i) - 1
			if At(b, SkipSpace(b, i+1)) != ':' {
				continue
			}
			hash, ok := hashPlainKey(b[start+1 : i])
			if !ok || len(open) == cap(open) {
				return false
			}
			for n := len(open) - 1; open[n] != opening; n-- {
				if open[n] == hash {
					return false
				}
			}
			open = append(open, hash)
		}
	}
	return true
}

// hashPlainKey returns an odd hash. It reports false for a key that has other spellings.
func hashPlainKey(key []byte) (hash uint32, ok bool) {
	var all byte
	for _, c := range key {
		if c == '\\' {
			return 0, false
		}
		hash, all = hash*0x01000193^uint32(c), all|c
	}
	return hash<<1 | 1, all < utf8.RuneSelf || utf8.Valid(key)
}

// FindDuplicateKey returns the position and the text of the first key that repeats one of its object in
// well-formed b, or Bad. If the keys of the open objects pass maxMemory, fits is false and at is where they do.
func FindDuplicateKey(b []byte, maxMemory int64) (at int, key string, fits bool) {
	// memberSize is what a key takes beside its text, with the growth of the set and the stack.
	const memberSize = 160
	type member struct {
		depth int
		key   string
	}
	var open []member
	seen, depth := map[member]bool{}, 0
	for i := 0; i < len(b); i++ {
		switch b[i] {
		case '{':
			depth++
		case '}':
			for len(open) > 0 && open[len(open)-1].depth == depth {
				last := open[len(open)-1]
				open = open[:len(open)-1]
				delete(seen, last)
				maxMemory += int64(memberSize + len(last.key))
			}
			depth--
		case '"':
			end := SkipString(b, i)
			if At(b, SkipSpace(b, end)) == ':' {
				m := member{depth, string(Text(b[i:end]))}
				maxMemory -= int64(memberSize + len(m.key))
				if seen[m] || maxMemory < -freeKeyMemory {
					return i, m.key, seen[m]
				}
				seen[m] = true
				open = append(open, m)
			}
			i = end - 1
		}
	}
	return Bad, "", true
}

// freeKeyMemory is what FindDuplicateKey may take beyond any limit, as working space.
const freeKeyMemory = 64 << 10

// DuplicateKey words the finding of a repeated key.
func DuplicateKey(key string) string {
	return "json: duplicate key " + excerpt.Quote(key) + ", which Options.RejectDuplicateKeys forbids"
}
