package wire

import (
	"encoding/json"
	"strings"
	"unicode/utf8"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/format/json/syntax"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/kernel/simd"
)

const (
	closingQuote = '"' | ','<<8
	// maxAtOnce bounds the work of one call of a kernel, which cannot be preempted.
	maxAtOnce = 64 << 10
)

// mayEscape sets a high bit if a byte of w is not ASCII, a control, or one of
// " & < > \. So it does for ^ | ~, whose low bits are those of the last three.
func mayEscape(w uint64) uint64 {
	const ones = syntax.Ones
	// Masking makes each group of characters one value, or one range, which a subtraction then finds by its borrow.
	controlQuoteOrAmpersand := (w&^(0x04*ones) ^ 0x02*ones) - 0x21*ones
	angleOrBackslash := (w&(0x1d*ones) ^ 0x1c*ones) - ones
	return controlQuoteOrAmpersand | angleOrBackslash | w
}

// String writes a string.
func (e *Encoder) String(i int, k *Key, s string) int {
	if e.cramped(i, k) {
		i, k = e.makeRoom(i, k)
	}
	return e.PutString(e.Key(i, k), s)
}

// PutString writes a string in a run. A short one is copied and checked as words that may overlap.
func (e *Encoder) PutString(i int, s string) int {
	b, n := e.call.Buf, len(s)
	mem.Store8(b, i, '"')
	i++
	// 24 bytes, the quotes and a comma fit the room of a member. Each case loads only bytes of s, whose length it has tested.
	var escapes uint64
	switch {
	case n > 24:
		return e.longString(i, s)
	case n > 16:
		middle := mem.LoadString64(s, 8)
		mem.Store64(b, i+8, middle)
		head, tail := mem.MoveEnds64(b, i, s)
		escapes = mayEscape(head) | mayEscape(middle) | mayEscape(tail)
	case n > 8:
		head, tail := mem.MoveEnds64(b, i, s)
		escapes = mayEscape(head) | mayEscape(tail)
	case n >= 4:
		head, tail := mem.MoveEnds32(b, i, s)
		escapes = mayEscape(uint64(head) | uint64(tail)<<32)
	case n > 0:
		// Three bytes were moved. The zeros above them would count as controls.
		escapes = mayEscape(mem.MoveEnds8(b, i, s) | syntax.Spaces&^0xffffff)
	}
	if escapes&syntax.Highs != 0 {
		return e.longString(i, s)
	}
	mem.Store16(b, i+n, closingQuote)
	return i + n + 2
}

// longString writes the inside of a string and its end. It stands apart so that PutString need save no registers.
func (e *Encoder) longString(i int, s string) int {
	if len(s) <= maxAtOnce {
		written, read := simd.Quote(e.call.Buf[i:], s, e.options.EscapeHTML)
		// The kernel has written an escape, perhaps one that the mode spells otherwise.
		if written != read && (NeedsNumericEscapes(e, s) || e.options.PlainSeparators && hasEscapedSeparator(s, written-read)) {
			written, read = 0, 0
		}
		i += written
		// Up to Limit there is room for the end, and for a run after it.
		if read == len(s) && i <= e.call.Limit {
			mem.Store16(e.call.Buf, i, closingQuote)
			return i + 2
		}
		s = s[read:]
	}
	i = e.escaped(i, s)
	mem.Store16(e.call.Buf, i, closingQuote)
	return i + 2
}

// escaped writes the inside of a string, and leaves room for its end.
func (e *Encoder) escaped(i int, s string) int {
	if NeedsNumericEscapes(e, s) {
		return e.escapedNumerically(i, s)
	}
	for e.options.PlainSeparators {
		at := indexSeparator(s)
		if at < 0 {
			break
		}
		end := at + len("\u2028")
		i = e.escaped(i, s[:at]) // which leaves slack
		i += copy(e.call.Buf[i:], s[at:end])
		s = s[end:]
	}
	for {
		i = e.call.MakeRoom(i, min(len(s), maxAtOnce)+simd.Slack)
		room := e.call.Buf[i:min(e.call.Limit, i+2*maxAtOnce)]
		written, read := simd.Quote(room, s, e.options.EscapeHTML)
		i += written
		if read == len(s) {
			return i
		}
		s = s[read:]
		// The kernel stops either for lack of room or at invalid UTF-8.
		if len(room)-written < simd.Slack {
			continue
		}
		if e.options.RejectInvalidUTF8 {
			err := &json.UnsupportedValueError{Str: "a string holds invalid UTF-8, which Options.RejectInvalidUTF8 forbids"}
			return Fail(e, i, &noKey, kiln.KindUnsupported, nil, err)
		}
		e.doubtKeys() // since the replacement may make two keys one
		replacement := `\ufffd`
		if e.mode.Rules.UpperReplacement {
			replacement = `\uFFFD`
		} else if e.mode.Rules.LiteralReplacement {
			replacement = "\ufffd"
		}
		i += copy(e.call.Buf[i:], replacement)
		s = s[1:]
	}
}

// indexSeparator returns the position of the first U+2028 or U+2029 in s, or -1.
func indexSeparator(s string) int {
	for from := 0; ; {
		at := strings.Index(s[from:], "\xe2\x80")
		if at < 0 {
			return -1
		}
		from += at + 2
		if from < len(s) && s[from]&^1 == 0xa8 {
			return from - 2
		}
	}
}

// hasEscapedSeparator reports whether the kernel, which has lengthened s by growth bytes, may have escaped one of those.
func hasEscapedSeparator(s string, growth int) bool {
	return growth >= len(`\u2028`)-len("\u2028") && indexSeparator(s) >= 0
}

// textBytes is String for bytes, with no key.
func (e *Encoder) textBytes(i int, text []byte) int {
	if mem.CanAlias {
		return e.String(i, &noKey, mem.String(text))
	}
	// A conversion of up to 32 bytes needs no allocation.
	const piece = 32
	i = e.key(i, &noKey)
	e.call.Buf[i] = '"'
	i++
	for len(text) > piece {
		// A piece ends between characters, unless the text is invalid there anyway.
		n := piece
		for back := range utf8.UTFMax {
			if utf8.RuneStart(text[piece-back]) {
				n -= back
				break
			}
		}
		i, text = e.escaped(i, string(text[:n])), text[n:]
	}
	i = e.escaped(i, string(text))
	mem.Store16(e.call.Buf, i, closingQuote)
	return i + 2
}

// NeedsNumericEscapes reports whether the call's mode spells a character of s otherwise than the kernels do.
func NeedsNumericEscapes(e *Encoder, s string) bool {
	return e.mode.Rules.NumericEscapes && (strings.IndexByte(s, '\b') >= 0 || strings.IndexByte(s, '\f') >= 0)
}

// escapedNumerically is escaped under [schema.Rules.NumericEscapes].
func (e *Encoder) escapedNumerically(i int, s string) int {
	for {
		before, escape, after := syntax.CutNumericEscape(s)
		i = e.escaped(i, before)
		if escape == "" {
			return i
		}
		i = e.call.MakeRoom(i, len(escape))
		i += copy(e.call.Buf[i:], escape)
		s = after
	}
}

// awkwardKey writes a field's key that may need escapes.
func (e *Encoder) awkwardKey(i int, name string) int {
	escapeHTML := e.options.EscapeHTML
	e.options.EscapeHTML = escapeHTML && !e.mode.Rules.PlainFieldKeys
	i = e.String(i, &noKey, name)
	e.options.EscapeHTML = escapeHTML
	e.call.Buf[i-1] = ':'
	return i
}
