package wire

import (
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
func needsCare(w uint64) uint64 {
	const ones = syntax.Ones
	quoteOrControl := (w ^ 0x02*ones) - 0x21*ones
	ampersandOrApostrophe := ((w | ones) ^ '\''*ones) - ones
	angle := ((w | 0x02*ones) ^ '>'*ones) - ones
	return (w | quoteOrControl | ampersandOrApostrophe | angle) & syntax.Highs
}

// escapes has the replacement of each ASCII character that needs one.
var escapes = func() (table [utf8.RuneSelf]string) {
	for c := range ' ' {
		table[c] = "\uFFFD"
	}
	table['\t'], table['\n'], table['\r'] = "&#x9;", "&#xA;", "&#xD;"
	table['"'], table['\''], table['&'], table['<'], table['>'] = "&#34;", "&#39;", "&amp;", "&lt;", "&gt;"
	return table
}()

// String writes a string, in any mode. A short one is copied and checked as words that may overlap.
func (e *Encoder) String(i int, k *Key, s string) int {
	if int64(i)+k.detour > int64(e.limit) {
		return e.stringTheLongWay(i, k, s)
	}
	b, n := e.call.Buf, len(s)
	i = k.open.Put(b, i)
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
		care = needsCare(w | ' '*syntax.Ones&^0xffffff)
	}
	if care != 0 {
		i = e.escape(i, s)
		return k.close.Put(e.call.Buf, i)
	}
	return k.close.Put(b, i+n)
}

// Bytes is String for bytes.
func (e *Encoder) Bytes(i int, k *Key, text []byte) int { return e.String(i, k, mem.String(text)) }

func (e *Encoder) stringTheLongWay(i int, k *Key, s string) int {
	switch k.mode {
	case schema.XMLInner:
		return e.put(i, s)
	case schema.XMLComment:
		return e.comment(i, k, s)
	case schema.XMLCDATA:
		return e.cdata(i, s)
	}
	return e.closeLongLeaf(e.escape(e.openLongLeaf(i, k), s), k)
}

// escape writes text with references for its special characters, and U+FFFD for those that XML lacks.
func (e *Encoder) escape(i int, s string) int {
	e.call.Reserve(i, len(s))
	for b, at := e.call.Buf, 0; at < len(s); {
		if at+8 <= len(s) {
			w := mem.LoadString64(s, at)
			mem.Store64(b, i, w)
			care := needsCare(w)
			if care == 0 {
				i, at = i+8, at+8
				continue
			}
			plain := bits.TrailingZeros64(care) / 8
			i, at = i+plain, at+plain
		} else if last := len(s) - 8; last >= 0 && needsCare(mem.LoadString64(s, last)) == 0 {
			i += len(s) - at
			mem.Store64(b, i-8, mem.LoadString64(s, last))
			return i
		}

		replacement, size := "\uFFFD", 1
		if c := s[at]; c < utf8.RuneSelf {
			if replacement = escapes[c]; replacement == "" {
				b[i], i, at = c, i+1, at+1
				continue
			}
		} else if size = allowedRun(s[at:]); size > 0 {
			i, at = i+copy(b[i:], s[at:at+size]), at+size
			continue
		} else {
			_, size = utf8.DecodeRuneInString(s[at:])
		}
		i, at = i+copy(b[i:], replacement), at+size
		e.call.Reserve(i, len(s)-at)
		b = e.call.Buf
	}
	return i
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

// cdata splits the text into sections in the middle of each closing mark that it has.
func (e *Encoder) cdata(i int, s string) int {
	for s != "" {
		end := len(s)
		if at := strings.Index(s, syntax.CDATAClose); at >= 0 {
			end = at + len("]]")
		}
		i, s = e.put(e.put(e.put(i, syntax.CDATAOpen), s[:end]), syntax.CDATAClose), s[end:]
	}
	return i
}

func (e *Encoder) comment(i int, k *Key, s string) int {
	switch {
	case s == "":
		return i
	case strings.Contains(s, "--"):
		return Fail(e, i, k, kiln.KindUnsupported, nil, errors.New(`xml: comments must not contain "--"`))
	case e.layout.on():
		i = e.newLine(i)
	}
	i = e.put(e.put(i, syntax.CommentOpen), s)
	if strings.HasSuffix(s, "-") {
		i = e.put(i, " ")
	}
	return e.put(i, syntax.CommentClose)
}
