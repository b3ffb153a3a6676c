package wire

import (
	"math"
	"time"

	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/kernel/arena"
	"github.com/kiln/kiln/internal/kernel/keyset"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/kernel/num"
)

// Small holds a type's direct function for writing in one format, and its small function for reading.
type Small = call.Small[SmallOptions]

// SmallOptions are what those functions need to know.
type SmallOptions struct {
	format    *format.Format
	unchecked uint64 // as an Encoder's
}

// smallOptions has all that there are. Those of a call would escape to the heap.
var smallOptions = func() (all [format.Count]SmallOptions) {
	for id, f := range format.All {
		all[id] = SmallOptions{f, uncheckedBits(f)}
	}
	return all
}()

// SmallOptionsFor returns the options for a format, which is no variant.
func SmallOptionsFor(f *format.Format) *SmallOptions { return &smallOptions[f.ID] }

// MaxSmall is the size of the longest message that a SmallReader takes. Its strings share one block.
const MaxSmall = arena.BlockSize

// A SmallReader reads a flat struct on the stack: see [call.Small]. Each method reads its member
// if that comes next and is in a usual form. Otherwise it stays where it is, for End to find out.
// The destination is zero, so null and an empty string need no store.
//
// All strings are cut from one copy of the message's end, which starts at the first of them.
type SmallReader struct {
	format  *format.Format
	message []byte
	left    int // members
	text    call.SmallText

	// tail has the message from tailStart on, and then zeros, for the unchecked loads near its end.
	tailStart int
	tail      [2 * smallReach]byte
}

// smallReach covers a key of 16 bytes with a number, and a short string.
const smallReach = 32

// Begin enters a map, or an array that has all the fields. It returns a pattern for each field's key,
// or nil, as it does until the usual function has built those.
func (r *SmallReader) Begin(data []byte, options *SmallOptions, keys *Keys) (next int, expected []keyset.Pattern) {
	r.format, r.message = options.format, data
	if len(data) >= smallReach {
		r.tailStart = len(data) - smallReach
		mem.Copy128(r.tail[:], 0, data, r.tailStart)
		mem.Copy128(r.tail[:], 16, data, r.tailStart+16)
	} else {
		copy(r.tail[:], data)
	}
	t := keys.tables[r.format.ID%format.Count].Load()
	b, j := r.view(0)
	lead := r.lead(b, j)
	r.left = smallLength(b, j, lead)
	switch next = 1 + int(lead.Width); {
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

// view returns bytes that stand, from j on, for those of the message from i on.
// Unless i lies beyond the message's end, smallReach of them can be loaded.
func (r *SmallReader) view(i int) (b []byte, j int) {
	if i < r.tailStart {
		return r.message, i
	}
	return r.tail[:], i - r.tailStart
}

// has reports whether a key, of up to 16 encoded bytes, stands at i, whose view is b and j.
func (r *SmallReader) has(i int, b []byte, j int, key *keyset.Pattern) bool {
	return i < len(r.message) && key.MatchesHead(b, j)
}

func (r *SmallReader) lead(b []byte, j int) format.Lead {
	return r.format.Words[mem.Load8(b, j)].Lead()
}

// smallLength returns that of the head at b[j], or -1 if it takes more than two bytes.
func smallLength(b []byte, j int, lead format.Lead) int {
	switch lead.Width {
	case 0:
		return int(lead.Value)
	case 1, 2:
		return int(following(b, j) >> (lead.Shift & 63))
	}
	return -1
}

// Bool reads a bool.
func (r *SmallReader) Bool(i int, key *keyset.Pattern, p *bool) int {
	b, j := r.view(i)
	if !r.has(i, b, j, key) || r.lead(b, j+key.Size).Class != format.BoolLead {
		return i
	}
	*p, r.left = r.lead(b, j+key.Size).Value != 0, r.left-1
	return i + key.Size + 1
}

// integer returns the number of the member at i and its end, or i.
func (r *SmallReader) integer(i int, key *keyset.Pattern) (n int64, end int) {
	b, j := r.view(i)
	if !r.has(i, b, j, key) {
		return 0, i
	}
	lead, word := r.lead(b, j+key.Size), following(b, j+key.Size)
	switch n, end = int64(word>>(lead.Shift&63)), i+key.Size+1+int(lead.Width); {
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
	b, j := r.view(i)
	if !r.has(i, b, j, key) {
		return i
	}
	if mem.Load8(b, j+key.Size) == r.format.Float64 {
		*p, r.left = math.Float64frombits(following(b, j+key.Size)), r.left-1
		return i + key.Size + numberSize
	}
	h, flaw := r.format.Head(r.message, i+key.Size)
	if flaw != format.NoFlaw || h.Kind != format.Float {
		return i
	}
	*p, r.left = h.Float(), r.left-1
	return h.Next
}

// Time reads a time.
func (r *SmallReader) Time(i int, key *keyset.Pattern, p *time.Time) int {
	if b, j := r.view(i); !r.has(i, b, j, key) {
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
	b, j := r.view(i)
	if !r.has(i, b, j, key) {
		return i
	}
	lead := r.lead(b, j+key.Size)
	n, start := smallLength(b, j+key.Size, lead), i+key.Size+1+int(lead.Width)
	if lead.Class != format.StringLead || n < 0 || start+n > len(r.message) || r.format.ChecksText && !r.isValid(start, n) {
		return i
	}
	r.left--
	if n > 0 {
		*p = r.text.From(r.message, start)[:n]
	}
	return start + n
}

// isValid checks the UTF-8 of a string that lies within the message.
func (r *SmallReader) isValid(start, n int) bool {
	b, j := r.view(start)
	return n <= smallReach && format.IsShortASCII(b, j, n) || r.format.ValidText(r.message[start:start+n])
}

// Strings reads a slice of strings.
func (r *SmallReader) Strings(i int, key *keyset.Pattern, p *[]string) int {
	b, j := r.view(i)
	if !r.has(i, b, j, key) {
		return i
	}
	lead := r.lead(b, j+key.Size)
	count, end := smallLength(b, j+key.Size, lead), i+key.Size+1+int(lead.Width)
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

// fill reads the strings from first on, of which rest is a copy.
func (r *SmallReader) fill(list []string, first int, rest string) (end int) {
	end = first
	for at := range list {
		b, j := r.view(end)
		lead := r.lead(b, j)
		n, start := smallLength(b, j, lead), end+1+int(lead.Width)
		from, to := uint(start-first), uint(start-first+n)
		if lead.Class != format.StringLead || from > to || to > uint(len(rest)) || r.format.ChecksText && !r.isValid(start, n) {
			return format.Bad
		}
		list[at], end = rest[from:to], start+n
	}
	return end
}
