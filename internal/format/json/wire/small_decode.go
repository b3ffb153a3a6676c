package wire

import (
	"time"

	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/format/json/syntax"
	"github.com/kiln/kiln/internal/kernel/keyset"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/kernel/num"
	"github.com/kiln/kiln/internal/kernel/simd"
)

// A SmallReader reads a flat struct, from compact input, on the stack: see [call.Small]. Each method reads
// its member if that comes next and is in a usual form. Otherwise it stays where it is, for End to find out.
// The destination is zero, so false and null need no store.
//
// Every position lies within the message or at its end, and the zeros after that make room for each unchecked load.
type SmallReader struct {
	size int // of the message
	text call.SmallText
	buf  [MaxSmall + padding]byte
}

// Begin enters an object. It returns a pattern for each field's key,
// or nil, as it does until the usual function has built those.
func (r *SmallReader) Begin(data []byte, _ *SmallOptions, keys *Keys) (next int, expected []keyset.Pattern) {
	r.size = copy(r.buf[:MaxSmall], data)
	if r.buf[0] != '{' {
		return 0, nil
	}
	r.buf[0] = ',' // so that the first member starts as the others do
	t := keys.read.Load()
	if t == nil {
		return 0, nil
	}
	// A producer that puts a space after one colon does so after all, so no member would be read.
	if first := &t.expected[tightColon][0]; r.buf[1+first.Size] == ' ' && r.has(0, first) {
		return 0, nil
	}
	return 0, t.expected[tightColon]
}

// End reports whether all of the message has been read.
func (r *SmallReader) End(i int) bool {
	i = max(i, len("{"))
	return r.buf[i] == '}' && syntax.SkipSpace(r.buf[:], i+1) == r.size
}

// has reports whether a comma and a key, of up to 16 encoded bytes, stand at i. No value ends in the padding, so that is enough for it.
func (r *SmallReader) has(i int, key *keyset.Pattern) bool {
	return mem.Load8(r.buf[:], i) == ',' && key.MatchesHead(r.buf[:], i+1)
}

// Bool reads a bool.
func (r *SmallReader) Bool(i int, key *keyset.Pattern, p *bool) int {
	if !r.has(i, key) {
		return i
	}
	switch at := i + 1 + key.Size; {
	case mem.Load32(r.buf[:], at) == syntax.TrueWord:
		*p = true
		return at + len("true")
	case mem.Load32(r.buf[:], at) == syntax.FalsWord && mem.Load8(r.buf[:], at+4) == 'e':
		return at + len("false")
	}
	return i
}

// integer returns the number of the member at i and its end, or i. A fraction is left for End to find.
func (r *SmallReader) integer(i int, key *keyset.Pattern) (n int64, end int) {
	if !r.has(i, key) {
		return 0, i
	}
	const maxDigits = 18
	b, first := r.buf[:], i+1+key.Size
	negative := mem.Load8(b, first) == '-'
	if negative {
		first++
	}
	for end = first; syntax.IsDigit(mem.Load8(b, end)); end++ {
		n = 10*n + int64(mem.Load8(b, end)-'0')
	}
	switch digits := end - first; {
	case digits == 0 || digits > maxDigits || mem.Load8(b, first) == '0' && (digits > 1 || negative):
		return 0, i
	case negative:
		return -n, end
	}
	return n, end
}

// ReadSmallInteger reads an integer of any type.
func ReadSmallInteger[T num.Signed | num.Unsigned](r *SmallReader, i int, key *keyset.Pattern, p *T) int {
	n, end := r.integer(i, key)
	if end == i || !num.Fits[T](n) {
		return i
	}
	*p = T(n)
	return end
}

// Float64 reads a float64.
func (r *SmallReader) Float64(i int, key *keyset.Pattern, p *float64) int {
	if !r.has(i, key) {
		return i
	}
	f, end, status := num.ParseFloat64(r.buf[:], i+1+key.Size)
	if status != num.OK {
		return i
	}
	*p = f
	return end
}

// Time reads a time.
func (r *SmallReader) Time(i int, key *keyset.Pattern, p *time.Time) int {
	if !r.has(i, key) || mem.Load8(r.buf[:], i+1+key.Size) != '"' {
		return i
	}
	t, end, ok := num.ParseTime(r.buf[:], i+2+key.Size)
	if !ok || r.buf[end] != '"' {
		return i
	}
	*p = t
	return end + 1
}

// String reads a string.
func (r *SmallReader) String(i int, key *keyset.Pattern, p *string) int {
	if !r.has(i, key) {
		return i
	}
	s, end := r.string(i + 1 + key.Size)
	if end == syntax.Bad {
		return i
	}
	*p = s
	return end
}

// Strings reads a slice of up to eight strings.
func (r *SmallReader) Strings(i int, key *keyset.Pattern, p *[]string) int {
	if !r.has(i, key) {
		return i
	}
	b, at := r.buf[:], i+1+key.Size
	switch {
	case mem.Load32(b, at) == syntax.NullWord:
		return at + len("null")
	case mem.Load16(b, at) == '['|']'<<8:
		*p = []string{}
		return at + len("[]")
	}
	var few [8]string
	for n, mark := 0, byte('['); n < len(few) && mem.Load8(b, at) == mark; n, mark = n+1, ',' {
		if few[n], at = r.string(at + 1); at == syntax.Bad {
			break
		}
		if mem.Load8(b, at) == ']' {
			list := make([]string, n+1)
			for n := range list {
				// The remainder spares the check of the bounds.
				list[n] = few[n%len(few)]
			}
			*p = list
			return at + 1
		}
	}
	return i
}

// string returns the string at i, unless it has an escape or invalid UTF-8, and its end or Bad.
func (r *SmallReader) string(i int) (s string, end int) {
	b := r.buf[:]
	if mem.Load8(b, i) != '"' {
		return "", syntax.Bad
	}
	end = i + 1
	marks := syntax.NotPlain(mem.Load64(b, end))
	for ; marks == 0; marks = syntax.NotPlain(mem.Load64(b, end)) { // the padding stops it
		end += 8
	}
	end += syntax.FirstMarked(marks)
	if mem.Load8(b, end) != '"' {
		end += simd.IndexSpecial(b[end:])
		if b[end] != '"' || !simd.ValidUTF8(mem.String(b[i+1:end])) {
			return "", syntax.Bad
		}
	}
	if end > i+1 {
		s = r.text.From(b[:r.size], i+1)[:end-i-1]
	}
	return s, end + 1
}
