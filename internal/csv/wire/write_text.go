package wire

import (
	"encoding"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/csv/cell"
	"github.com/kiln/kiln/internal/csv/table"
	"github.com/kiln/kiln/internal/mem"
	"github.com/kiln/kiln/internal/style"
)

// A class is a set of the things that a byte can be. Each of table.Separators has a bit of its own above these.
type class uint16

const (
	anyByte class = 1 << iota
	quoted        // it needs quotes
	wide          // it is not ASCII
	leading       // it needs a closer look at the start of a cell
	firstSeparator
)

var classes = func() (c [256]class) {
	for b := range c {
		c[b] = anyByte
		if b >= utf8.RuneSelf {
			c[b] |= wide | leading
		} else if b <= ' ' || strings.IndexByte(`=+-@'\`, byte(b)) >= 0 {
			c[b] |= leading
		}
	}
	for _, b := range "\"\r\n" {
		c[b] |= quoted
	}
	for i, b := range table.Separators {
		c[b] |= firstSeparator << i
	}
	return c
}()

// String writes text.
func (w *Writer) String(k int, s string) {
	w.reserve(len(s) + 1)
	var found class
	out := w.buf[w.at:][:len(s)]
	for i := range out {
		out[i] = s[i]
		found |= classes[s[i]]
	}
	if found&w.special&^anyByte != 0 || len(s) > 0 && classes[s[0]]&(leading|w.special&anyByte) != 0 {
		w.specialString(k, s, found)
		return
	}
	w.endCell(w.at + len(s))
}

func (w *Writer) specialString(k int, s string, found class) {
	careful := !w.options.Verbatim
	if found&wide != 0 && careful && !utf8.ValidString(s) {
		Fail(w, k, kiln.KindUnsupported, fmt.Errorf("%s is not UTF-8, so it would not read back", table.Excerpt([]byte(s))))
		return
	}
	escape := careful && classes[s[0]]&leading != 0 && cell.NeedsEscape(s)
	quote := found&quoted != 0 || w.needsQuotes(s, escape)
	w.reserve(2*len(s) + len(`"'",`))
	out := w.buf[:w.at]
	if quote {
		out = append(out, '"')
	}
	if escape {
		out = append(out, '\'')
	}
	if found&quoted == 0 {
		out = append(out, s...)
	} else {
		out = w.appendQuoted(out, s)
	}
	if quote {
		out = append(out, '"')
	}
	w.endCell(len(out))
}

// needsQuotes has encoding/csv's rules, and unless the output is verbatim those that keep a reader from being misled.
func (w *Writer) needsQuotes(s string, escaped bool) bool {
	first, _ := utf8.DecodeRuneInString(s)
	switch {
	case strings.IndexByte(s, w.options.Separator) >= 0, s == `\.`, unicode.IsSpace(first) && !escaped:
		return true
	case w.options.Verbatim:
		return false
	}
	return first == '\ufeff' || w.wary && (strings.ContainsAny(s, table.Separators) || len(s) >= 4 && strings.EqualFold(s[:4], "sep="))
}

func (w *Writer) appendQuoted(out []byte, s string) []byte {
	// encoding/csv changes the line breaks within a cell too.
	convert := w.options.Verbatim && w.options.CRLF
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

func (w *Writer) scratchText(k int) { w.String(k, mem.String(w.scratch)) }

func isAmbiguous(number []byte) bool {
	fits, _ := cell.NumberFits(number)
	return fits == cell.Both
}

// Text has a value write itself.
func (w *Writer) Text(k int, m encoding.TextMarshaler) {
	text, err := m.MarshalText()
	if err != nil {
		Fail(w, k, kiln.KindMarshaler, fmt.Errorf("MarshalText failed: %w", err))
		return
	}
	w.String(k, mem.String(text))
}

// Duration writes a duration such as 1h30m0s.
func (w *Writer) Duration(k int, d time.Duration) { w.String(k, d.String()) }

// Bytes writes bytes, in a format of the kiln tag.
func (w *Writer) Bytes(k int, format string, data []byte) {
	form := style.Bytes(format)
	size := form.EncodedLen(len(data))
	w.scratch = slices.Grow(w.scratch[:0], size)[:size]
	w.scratch = w.scratch[:form.Encode(w.scratch, data)]
	w.scratchText(k)
}
