package syntax

import (
	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/excerpt"
)

// CheckText returns the first invalid UTF-8 or lone surrogate in the strings of well-formed b, or nil.
func CheckText(b []byte) *Error {
	var text []byte
	for i := 0; i < len(b); i++ {
		if b[i] != '"' {
			continue
		}
		var flaw int
		if text, i, flaw = appendSound(text[:0], b, i+1); flaw == 0 {
			continue
		}
		what := "invalid UTF-8"
		if b[i] == '\\' {
			what = "the lone surrogate " + string(b[i:i+flaw])
		}
		return &Error{Kind: kiln.KindSyntax, At: i, Read: int64(i) + 1, Hint: "a string holds " + what + ", which Options.RejectInvalidUTF8 forbids"}
	}
	return nil
}

// FindDuplicateKey returns the position and the text of the first key that
// repeats one of its object in well-formed b, or Bad.
func FindDuplicateKey(b []byte) (at int, key string) {
	type member struct {
		object int
		key    string
	}
	var open []int // where the open objects start
	seen := map[member]bool{}
	for i := 0; i < len(b); i++ {
		switch b[i] {
		case '{':
			open = append(open, i)
		case '}':
			open = open[:len(open)-1]
		case '"':
			end := SkipString(b, i)
			if At(b, SkipSpace(b, end)) == ':' {
				m := member{open[len(open)-1], string(Text(b[i:end]))}
				if seen[m] {
					return i, m.key
				}
				seen[m] = true
			}
			i = end - 1
		}
	}
	return Bad, ""
}

// DuplicateKey words the finding of a repeated key.
func DuplicateKey(key string) string {
	return "json: duplicate key " + excerpt.Quote(key) + ", which Options.RejectDuplicateKeys forbids"
}
