package wire

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/format/csv/cell"
	"github.com/kiln/kiln/internal/format/csv/table"
	"github.com/kiln/kiln/internal/kernel/excerpt"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/kernel/style"
)

// leading marks the bytes that need a closer look at the start of a cell.
var leading = func() (marks [256]bool) {
	for b := range marks {
		marks[b] = b <= ' ' || b >= utf8.RuneSelf || strings.IndexByte(`=+-@'\`, byte(b)) >= 0
	}
	return marks
}()

const (
	eachByte = 0x0101010101010101
	topBits  = 0x80 * eachByte
)

// hazards sets a top bit in its result if an ASCII byte of word is a separator, a quote or a control byte.
func hazards(word, separators uint64) uint64 {
	separator, quote := word^separators, word^'"'*eachByte
	return ((separator - eachByte) | (quote - eachByte) | (word - ' '*eachByte)) &^ word
}

// String writes text. It copies and checks it in one pass, as words that may overlap.
func (w *Writer) String(k int, s string) {
	// Every load below lies within s, and every store within as many bytes of the output.
	w.reserve(len(s) + 1)
	out, at, last, separators := w.buf, w.at, len(s)-8, uint64(w.options.Separator)*eachByte
	var word, all, found uint64
	switch {
	case len(s) >= 8:
		for i := 0; i < last; i += 8 {
			word = mem.LoadString64(s, i)
			mem.Store64(out, at+i, word)
			all, found = all|word, found|hazards(word, separators)
		}
		word = mem.LoadString64(s, last)
		mem.Store64(out, at+last, word)
	case len(s) >= 4:
		front, back := mem.LoadString32(s, 0), mem.LoadString32(s, len(s)-4)
		mem.Store32(out, at, front)
		mem.Store32(out, at+len(s)-4, back)
		word = uint64(front)<<32 | uint64(back)
	case len(s) > 0:
		front, middle, back := s[0], s[len(s)/2], s[len(s)-1]
		out[at], out[at+len(s)/2], out[at+len(s)-1] = front, middle, back
		word = uint64(front)*(eachByte&^0xffff) | uint64(middle)<<8 | uint64(back) // with no zeros to pass for controls
	default:
		w.endCell(at)
		return
	}
	all, found = (all|word)&topBits, (found|hazards(word, separators))&topBits
	if all|found != 0 || leading[s[0]] || w.quoteSeparators || len(s) == len(w.options.Null) {
		w.specialString(k, s, all != 0, found != 0)
		return
	}
	w.endCell(at + len(s))
}

// specialString follows a plain copy of s, which may have bytes beyond ASCII, or bytes that need quotes.
func (w *Writer) specialString(k int, s string, nonASCII, hazardous bool) {
	careful := !w.options.Verbatim
	if nonASCII && careful && !utf8.ValidString(s) {
		w.Fail(k, kiln.KindUnsupported, fmt.Errorf("%s is not UTF-8, so it would not read back", excerpt.Quote(s)))
		return
	}
	escape := careful && leading[s[0]] && cell.NeedsEscape(s)
	quote := hazardous && w.holdsDelimiter(s) || (leading[s[0]] || w.quoteSeparators) && w.needsQuotes(s, escape) || s == w.options.Null
	if !quote && !escape {
		w.endCell(w.at + len(s))
		return
	}
	w.reserve(2*len(s) + len(`"'",`))
	out := w.buf[:w.at]
	if quote {
		out = append(out, '"')
	}
	if escape {
		out = append(out, '\'')
	}
	out = w.appendQuoted(out, s)
	if quote {
		out = append(out, '"')
	}
	w.endCell(len(out))
}

// holdsDelimiter reports whether s needs quotes by RFC 4180, section 2.6.
func (w *Writer) holdsDelimiter(s string) bool {
	for _, c := range []byte(s) {
		if c == w.options.Separator || c == '"' || c == '\n' || c == '\r' {
			return true
		}
	}
	return false
}

// needsQuotes has encoding/csv's further rules, and unless the output is verbatim those that keep a reader from being misled.
func (w *Writer) needsQuotes(s string, escaped bool) bool {
	first, _ := utf8.DecodeRuneInString(s)
	switch {
	// To PostgreSQL a line of \. ends the data.
	case s == `\.`, unicode.IsSpace(first) && !escaped:
		return true
	case w.options.Verbatim:
		return false
	}
	return first == '\ufeff' || w.quoteSeparators && (strings.ContainsAny(s, table.Separators) || len(s) >= 4 && strings.EqualFold(s[:4], "sep="))
}

func (w *Writer) appendQuoted(out []byte, s string) []byte {
	// encoding/csv changes the line breaks within a cell too.
	convert := w.options.Verbatim && w.options.CRLF
	if !convert && strings.IndexByte(s, '"') < 0 {
		return append(out, s...)
	}
	for _, c := range []byte(s) {
		switch {
		case c == '"':
			out = append(out, '"')
		case convert && c == '\r':
			continue
		case convert && c == '\n':
			out = append(out, '\r')
		}
		out = append(out, c)
	}
	return out
}

// isAmbiguous reports whether a number, such as 1.234, is a different one under each decimal mark.
func isAmbiguous(number []byte) bool {
	fits, same := cell.NumberFits(number)
	return fits == cell.Both && !same
}

// Duration writes a duration such as 1h30m0s.
func (w *Writer) Duration(k int, d time.Duration) { w.String(k, d.String()) }

// Bytes writes bytes, in a format of the kiln tag.
func (w *Writer) Bytes(k int, format string, data []byte) {
	form := style.Bytes(format)
	size := form.EncodedLen(len(data))
	w.scratch = slices.Grow(w.scratch[:0], size)[:size]
	w.scratch = w.scratch[:form.Encode(w.scratch, data)]
	w.String(k, mem.String(w.scratch))
}
