package syntax

import (
	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/kernel/excerpt"
)

// CheckText returns the first invalid UTF-8 or lone surrogate in the strings of well-formed b, or nil.
func CheckText(b []byte) *Error {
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
