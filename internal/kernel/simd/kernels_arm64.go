//go:build !(purego || appengine || easyjson_nounsafe || codec.safe || safe) && !race

package simd

// The kernels are in kernels_arm64.s. Every processor that Go's arm64 port runs on has NEON, so nothing is probed.

//go:noescape
func unquote(dst, src []byte) (written, read int)

//go:noescape
func quote(dst []byte, src string, html bool) (written, read int)

//go:noescape
func indexSpecial(src []byte) int

//go:noescape
func validUTF8(src string) bool

//go:noescape
func structure(src []byte) (quotes, backslashes, opens, closes uint64)

//go:noescape
func delimiters(src []byte, separator uint64) (separators, specials, wide uint64)

// The runtime's memmove already moves 64 bytes at a step here, so copying needs no kernel.

func copyText(dst []byte, src string) { copyTextGeneric(dst, src) }

func copyUTF8(dst []byte, src string) bool { return copyUTF8Generic(dst, src) }

// A nibbleTable has a set of bits for each value of half a byte. TBL looks up sixteen halves at once.
type nibbleTable [16]byte

// mark sets bits in the entries from first to last.
func (t *nibbleTable) mark(bits byte, first, last int) {
	for nibble := first; nibble <= last; nibble++ {
		t[nibble] |= bits
	}
}

// A byteSet holds a byte if the entries for its two nibbles share a bit. Bit n stands for the high nibble n.
// The assembly loads the fields in this order.
type byteSet struct {
	low, high nibbleTable
	// highOrWide in place of high adds the bytes beyond ASCII.
	highOrWide nibbleTable
}

// The bytes at which a scan of a JSON string stops (RFC 8259, section 7), without and with the escaping of HTML.
var (
	//lint:ignore U1000 The kernels read it.
	jsonStops = controlsAnd(`"\`)
	//lint:ignore U1000 The kernels read it.
	htmlStops = controlsAnd(`"\<>&`)
)

// controlsAnd returns the set of the control bytes and of some more ASCII.
func controlsAnd(ascii string) (set byteSet) {
	const controls = 1<<0x0 | 1<<0x1
	set.low.mark(controls, 0x0, 0xF)
	for _, c := range []byte(ascii) {
		set.low[c&0xF] |= 1 << (c >> 4)
	}
	for nibble := range 8 {
		set.high[nibble] = 1 << nibble
	}
	// Every low nibble has the bits of the controls, so the bytes beyond ASCII can borrow them.
	set.highOrWide = set.high
	set.highOrWide.mark(controls, 0x8, 0xF)
	return set
}

// badPairs finds what RFC 3629, section 4, forbids, by Keiser and Lemire's lookup method. Three nibbles
// of each pair of neighbouring bytes index three tables, in which every kind of bad pair has one bit.
// A bit that is set in all three entries is a fault. The assembly loads the fields in this order.
//
//lint:ignore U1000 The kernels read it.
var badPairs = func() (t struct{ firstHigh, firstLow, secondHigh nibbleTable }) {
	const (
		loneLead = 1 << iota
		loneContinuation
		overlong2
		overlong3
		overlong4 // or past U+10FFFF, where the second byte starts with 8
		tooLarge
		surrogate
		// Two continuation bytes are right exactly when the second is the third or
		// fourth of its character. This kind has the top bit, for FIND_FAULTS to flip.
		twoContinuations
	)
	t.firstHigh.mark(loneContinuation, 0x0, 0x7)
	t.firstHigh.mark(twoContinuations, 0x8, 0xB)
	t.firstHigh.mark(loneLead, 0xC, 0xF)
	t.firstHigh[0xC] |= overlong2
	t.firstHigh[0xE] |= overlong3 | surrogate
	t.firstHigh[0xF] |= overlong4 | tooLarge

	t.firstLow.mark(loneLead|loneContinuation|twoContinuations, 0x0, 0xF)
	t.firstLow.mark(overlong2, 0x0, 0x1)
	t.firstLow.mark(tooLarge, 0x4, 0xF)
	t.firstLow.mark(overlong4, 0x5, 0xF)
	t.firstLow[0x0] |= overlong3 | overlong4
	t.firstLow[0xD] |= surrogate

	t.secondHigh.mark(loneLead, 0x0, 0x7)
	t.secondHigh.mark(loneContinuation|twoContinuations|overlong2, 0x8, 0xB)
	t.secondHigh.mark(loneLead, 0xC, 0xF)
	t.secondHigh.mark(overlong3, 0x8, 0x9)
	t.secondHigh.mark(tooLarge, 0x9, 0xB)
	t.secondHigh.mark(surrogate, 0xA, 0xB)
	t.secondHigh[0x8] |= overlong4
	return t
}()

// csvSpecials fills three registers. TBL gives zero for any byte beyond them.
//
//lint:ignore U1000 The kernels read it.
var csvSpecials = [48]byte{'"': 0xFF, '\n': 0xFF, '\r': 0xFF}
