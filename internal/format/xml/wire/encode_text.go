package wire

import (
	"encoding/binary"
	"errors"
	"math/bits"
	"strings"
	"unicode/utf8"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/format/xml/syntax"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/model/schema"
)

// needsCare sets the high bit of the first byte of w that is not ASCII, a control, or one of " & ' < >.
// A borrow may mark later bytes too. Each pair of those characters differs in one bit, and so takes one test.
func needsCare(w uint64) uint64 {
	const ones = syntax.Ones
	quoteOrControl := (w ^ 0x02*ones) - 0x21*ones
	ampersandOrApostrophe := ((w | ones) ^ '\''*ones) - ones
	angle := ((w | 0x02*ones) ^ '>'*ones) - ones
	return (w | quoteOrControl | ampersandOrApostrophe | angle) & syntax.Highs
}

// escapes has the replacement of each ASCII character that needs one, as a word whose top byte is its length.
var escapes = func() (table [utf8.RuneSelf]uint64) {
	for c := range table {
		var word [8]byte
		word[7] = byte(copy(word[:], escaped(string(rune(c)))))
		table[c] = binary.LittleEndian.Uint64(word[:])
	}
	return table
}()

// String writes a string, in any mode. A short one is copied and checked as words that may overlap.
func (e *Encoder) String(i int, k *Key, s string) int {
	if !e.fits(i, &k.open) {
		return e.slowString(i, k, s)
	}
	b, n := e.call.Buf, len(s)
	i = k.open.Put(b, i)
	// fits has made room for 16 bytes, and each load lies within s. A longer s always needs care.
	care := uint64(n)
	switch {
	case n > 16:
	case n >= 8:
		head, tail := mem.LoadString64(s, 0), mem.LoadString64(s, n-8)
		mem.Store64(b, i, head)
		mem.Store64(b, i+n-8, tail)
		care = needsCare(head) | needsCare(tail)
	case n >= 4:
		head, tail := mem.LoadString32(s, 0), mem.LoadString32(s, n-4)
		mem.Store32(b, i, head)
		mem.Store32(b, i+n-4, tail)
		care = needsCare(uint64(head) | uint64(tail)<<32)
	case n > 0:
		w := uint64(s[0]) | uint64(s[n>>1])<<8 | uint64(s[n-1])<<16
		mem.Store32(b, i, uint32(w))
		care = needsCare(w | ' '*syntax.Ones&^0xffffff) // padded with spaces
	}
	if care != 0 {
		i = e.escape(i, s)
		return k.close.Put(e.call.Buf, i)
	}
	return k.close.Put(b, i+n)
}

// Bytes is String for bytes.
func (e *Encoder) Bytes(i int, k *Key, text []byte) int { return e.String(i, k, mem.String(text)) }

func (e *Encoder) slowString(i int, k *Key, s string) int {
	switch k.mode {
	case schema.XMLInner:
		return e.put(i, s)
	case schema.XMLComment:
		return e.comment(i, k, s)
	case schema.XMLCDATA:
		return e.cdata(i, s)
	}
	i = e.openSlowLeaf(i, k)
	i = e.escape(i, s)
	return e.closeLeaf(i, k)
}

// escape writes text with references for its special characters, and U+FFFD for those that XML lacks.
func (e *Encoder) escape(i int, s string) int {
	for {
		e.call.Reserve(i, len(s))
		b := e.call.Buf
		plain := copyPlain(b, i, s)
		i, s = i+plain, s[plain:]
		if s == "" {
			return i
		}
		// The slack that Reserve has left takes a replacement.
		size := 1
		if s[0] < utf8.RuneSelf {
			mem.Store64(b, i, escapes[s[0]])
			i += int(escapes[s[0]] >> 56)
		} else if size = allowedRun(s); size > 0 {
			i += copy(b[i:], s[:size])
		} else {
			_, size = utf8.DecodeRuneInString(s)
			i += copy(b[i:], "\uFFFD")
		}
		s = s[size:]
	}
}

// copyPlain copies s to b[i:], which has room for it and a word more, and returns how much of it needs no care.
func copyPlain(b []byte, i int, s string) int {
	n := len(s)
	if n < 8 {
		// Parts that overlap make up the word. The zeros after its end need care, and so stop the count.
		var w uint64
		if n >= 4 {
			w = uint64(mem.LoadString32(s, 0)) | uint64(mem.LoadString32(s, n-4))<<(8*(n-4)&63)
		} else if n > 0 {
			w = uint64(s[0]) | uint64(s[n>>1])<<(8*(n>>1)&63) | uint64(s[n-1])<<(8*(n-1)&63)
		}
		mem.Store64(b, i, w)
		return bits.TrailingZeros64(needsCare(w)) / 8
	}
	for at := 0; ; at = min(at+8, n-8) { // so the last word may overlap the one before
		w := mem.LoadString64(s, at)
		mem.Store64(b, i+at, w)
		if care := needsCare(w); care != 0 || at == n-8 {
			return at + bits.TrailingZeros64(care)/8
		}
	}
}

// allowedRun returns the length of the characters beyond ASCII that s starts with and that XML allows.
func allowedRun(s string) int {
	for at, r := range s {
		if r < utf8.RuneSelf || r >= utf8.RuneError && (!syntax.IsChar(r) || r == utf8.RuneError && !strings.HasPrefix(s[at:], "\uFFFD")) {
			return at
		}
	}
	return len(s)
}

// cdata writes CDATA sections. None can hold its closing mark (XML 1.0, section 2.7), so a new one starts within each.
func (e *Encoder) cdata(i int, s string) int {
	for s != "" {
		end := len(s)
		if at := strings.Index(s, syntax.CDATAClose); at >= 0 {
			end = at + len("]]")
		}
		e.call.Reserve(i, len(syntax.CDATAOpen)+end+len(syntax.CDATAClose))
		out := append(e.call.Buf[:i], syntax.CDATAOpen...)
		out = append(out, s[:end]...)
		out = append(out, syntax.CDATAClose...)
		i, s = len(out), s[end:]
	}
	return i
}

// comment writes a comment, which can neither hold "--" nor end with "-" (XML 1.0, section 2.5).
func (e *Encoder) comment(i int, k *Key, s string) int {
	switch {
	case s == "":
		return i
	case strings.Contains(s, "--"):
		return Fail(e, i, k, kiln.KindUnsupported, nil, errors.New(`xml: comments must not contain "--"`))
	case e.layout.on():
		i = e.newLine(i)
	}
	i = e.putAll(i, syntax.CommentOpen, s)
	if strings.HasSuffix(s, "-") {
		i = e.put(i, " ")
	}
	return e.put(i, syntax.CommentClose)
}
