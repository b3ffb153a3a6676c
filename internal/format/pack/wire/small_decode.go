package wire

import (
	"math"
	"time"

	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/kernel/keyset"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/kernel/num"
)

// A SmallReader reads a flat struct on the stack: see [call.Small]. Each method reads its member
// if that comes next and is in a usual form. Otherwise it stays where it is, for End to find out.
// The destination is zero, so null and an empty string need no store.
//
// A member is read only if it starts within the message, and the zeros after that make room for each unchecked load.
type SmallReader struct {
	format  *format.Format
	message []byte
	left    int // members
	text    call.SmallText
	buf     [call.MaxSmall + reach]byte // the message, and zeros
}

// Begin enters a map, or an array that has all the fields. It returns a pattern for each field's key,
// or nil, as it does until the usual function has built those.
func (r *SmallReader) Begin(data []byte, options *SmallOptions, keys *Keys) (next int, expected []keyset.Pattern) {
	r.format, r.message = options.format, data
	copy(r.buf[:call.MaxSmall], data)
	t, lead := keys.tables[r.format.ID%format.Count].Load(), r.lead(0)
	switch r.left, next = r.length(0, lead); {
	case t == nil:
	case lead.Class == format.MapLead && r.left >= 0 && r.left <= t.fields(): // or some member is unknown
		return next, t.expected
	case lead.Class == format.ArrayLead && r.left == t.fields():
		return next, t.anything
	}
	return 0, nil
}

// End reports whether all of the message has been read.
func (r *SmallReader) End(i int) bool { return i == len(r.message) && r.left == 0 }

// has reports whether a key, of up to 16 encoded bytes, stands at i.
func (r *SmallReader) has(i int, key *keyset.Pattern) bool {
	return i < len(r.message) && key.MatchesHead(r.buf[:], i)
}

func (r *SmallReader) lead(i int) format.Lead { return r.format.Words[mem.Load8(r.buf[:], i)].Lead() }

// length returns -1 for a length that takes more than a byte.
func (r *SmallReader) length(i int, lead format.Lead) (n, next int) {
	switch lead.Width {
	case 0:
		return int(lead.Value), i + 1
	case 1:
		return int(mem.Load8(r.buf[:], i+1)), i + 2
	}
	return -1, i
}

// Bool reads a bool.
func (r *SmallReader) Bool(i int, key *keyset.Pattern, p *bool) int {
	if !r.has(i, key) || r.lead(i+key.Size).Class != format.BoolLead {
		return i
	}
	*p, r.left = r.lead(i+key.Size).Value != 0, r.left-1
	return i + key.Size + 1
}

// integer returns the number of the member at i and its end, or i.
func (r *SmallReader) integer(i int, key *keyset.Pattern) (n int64, end int) {
	if !r.has(i, key) {
		return 0, i
	}
	at := i + key.Size
	lead, word := r.lead(at), following(r.buf[:], at)
	switch n, end = int64(word>>(lead.Shift&63)), at+1+int(lead.Width); {
	case lead.Class == format.SmallLead:
		return int64(int8(lead.Value)), end
	case lead.Class == format.SignedLead:
		return int64(word) >> (lead.Shift & 63), end
	case n < 0:
	case lead.Class == format.UintLead:
		return n, end
	case lead.Class == format.InverseLead:
		return ^n, end
	case lead.Class == format.MagnitudeLead:
		return -n, end
	}
	return 0, i
}

// ReadSmallInteger reads an integer of any type.
func ReadSmallInteger[T num.Signed | num.Unsigned](r *SmallReader, i int, key *keyset.Pattern, p *T) int {
	n, end := r.integer(i, key)
	if end == i || !num.Fits[T](n) {
		return i
	}
	*p, r.left = T(n), r.left-1
	return end
}

// Float64 reads a float64.
func (r *SmallReader) Float64(i int, key *keyset.Pattern, p *float64) int {
	if !r.has(i, key) {
		return i
	}
	at := i + key.Size
	if mem.Load8(r.buf[:], at) == r.format.Float64 {
		*p, r.left = math.Float64frombits(following(r.buf[:], at)), r.left-1
		return at + numberSize
	}
	h, flaw := r.format.Head(r.message, at)
	if flaw != format.NoFlaw || h.Kind != format.Float {
		return i
	}
	*p, r.left = h.Float(), r.left-1
	return h.Next
}

// Time reads a time.
func (r *SmallReader) Time(i int, key *keyset.Pattern, p *time.Time) int {
	if !r.has(i, key) {
		return i
	}
	t, end, ok := r.format.CommonTime(r.message, i+key.Size)
	if !ok {
		return i
	}
	*p, r.left = t, r.left-1
	return end
}

// String reads a string.
func (r *SmallReader) String(i int, key *keyset.Pattern, p *string) int {
	if !r.has(i, key) {
		return i
	}
	lead := r.lead(i + key.Size)
	n, start := r.length(i+key.Size, lead)
	if !r.isString(lead, start, n) || r.format.ChecksText && !r.isASCII(start, n) && !r.format.ValidText(r.message[start:start+n]) {
		return i
	}
	r.left--
	if n > 0 {
		*p = r.text.From(r.message, start)[:n]
	}
	return start + n
}

func (r *SmallReader) isString(lead format.Lead, start, n int) bool {
	return lead.Class == format.StringLead && n >= 0 && start+n <= len(r.message)
}

// isASCII may miss a long text.
func (r *SmallReader) isASCII(start, n int) bool {
	return n <= 32 && format.IsShortASCII(r.buf[:], start, n)
}

// Strings reads a slice of strings.
func (r *SmallReader) Strings(i int, key *keyset.Pattern, p *[]string) int {
	if !r.has(i, key) {
		return i
	}
	lead := r.lead(i + key.Size)
	count, end := r.length(i+key.Size, lead)
	switch {
	case lead.Class == format.NullLead:
	case lead.Class != format.ArrayLead || count < 0 || count > len(r.message)-end:
		return i
	case count == 0:
		*p = []string{}
	default:
		*p = make([]string, count)
		if end = r.fill(*p, end, r.text.From(r.message, end)); end == format.Bad {
			return i
		}
	}
	r.left--
	return end
}

// fill reads the strings from first on, of which rest is a copy. It declines those that it would have to check.
func (r *SmallReader) fill(list []string, first int, rest string) (end int) {
	end = first
	for at := range list {
		lead := r.lead(end)
		n, start := r.length(end, lead)
		from, to := uint(start-first), uint(start-first+n)
		if lead.Class != format.StringLead || from > to || to > uint(len(rest)) || r.format.ChecksText && !r.isASCII(start, n) {
			return format.Bad
		}
		list[at], end = rest[from:to], start+n
	}
	return end
}
