package wire

import (
	"github.com/kiln/kiln/internal/format/json/syntax"
	"github.com/kiln/kiln/internal/kernel/arena"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/kernel/simd"
)

// String reads a string.
func (d *Decoder) String(i int, p *string) int {
	b, t := d.buf, &d.call.Arena.Text
	// From a position below stringEnd, the quote, two words and the closing quote can be loaded.
	if i >= d.stringEnd || mem.Load8(b, i) != '"' {
		return d.longString(i, p)
	}
	var n int
	if marks := syntax.NotPlain(mem.Load64(b, i+1)); marks != 0 {
		n = syntax.FirstMarked(marks)
	} else {
		n = 8 + syntax.FirstMarked(syntax.NotPlain(mem.Load64(b, i+9)))
	}
	// n is at most 16. What stands there may also be an escape, or text that is not ASCII.
	if mem.Load8(b, i+1+n) != '"' {
		return d.longString(i, p)
	}
	if n == 0 {
		*p = ""
		return i + 2
	}
	// Take16 copies 16 bytes whatever n is.
	if t.Free() < 16 {
		return d.stringAtEndOfBlock(i, n, p)
	}
	*p = t.Take16(b, i+1, uint8(n))
	return i + n + 2
}

// stringAtEndOfBlock stands apart so that String need save no registers.
func (d *Decoder) stringAtEndOfBlock(i, n int, p *string) int {
	t := &d.call.Arena.Text
	if n <= t.Free() {
		*p = t.Cut(copy(t.Block[t.Used:], d.buf[i+1:i+1+n]))
		return i + n + 2
	}
	if !d.call.AllowText(i, n) {
		return d.call.End
	}
	t.Refill(n, d.ahead(i+n))
	*p = t.Take16(d.buf, i+1, uint8(n))
	return i + n + 2
}

// longString unquotes straight into the current block. A string that does not
// end there is finished in working space, and copied once its length is known.
func (d *Decoder) longString(i int, p *string) int {
	b, t := d.buf, &d.call.Arena.Text
	if syntax.At(b, i) != '"' {
		return d.notString(i, p)
	}
	if d.call.Options.ZeroCopy {
		if end, ok := d.view(i, p); ok {
			return end
		}
	}
	if t.Free() < 2*simd.Slack {
		return d.stagedString(i, p)
	}
	written, read := simd.Unquote(t.Block[t.Used:], b[i+1:])
	next := i + 1 + read
	if written > 0 && syntax.At(d.buf, next) == '"' {
		*p = d.call.Arena.Cut(written)
		return next + 1
	}
	d.text = append(d.text[:0], t.Block[t.Used:t.Used+written]...)
	return d.finishString(i, next, p)
}

// stagedString unquotes into working space, for a block that may have less room than the kernel needs.
func (d *Decoder) stagedString(i int, p *string) int {
	written, read := simd.Unquote(d.text[:arena.BlockSize], d.buf[i+1:])
	next := i + 1 + read
	if syntax.At(d.buf, next) != '"' {
		d.text = d.text[:written]
		return d.finishString(i, next, p)
	}
	if !d.call.AllowText(i, written) {
		return d.call.End
	}
	*p = d.call.Arena.Copy(d.text[:written], d.ahead(next+1))
	return next + 1
}

// finishString goes on at i with the string at start, whose first bytes stand in working space.
func (d *Decoder) finishString(start, i int, p *string) int {
	// A longer string is measured first, so that working space stays small.
	const window = 256 << 10
	d.text, i = d.appendUnquoted(d.text, d.buf[:start+min(len(d.buf)-start, window)], i)
	switch {
	case i == syntax.Bad:
		return d.hugeString(start, p)
	case !d.call.AllowText(start, len(d.text)):
		return d.call.End
	}
	*p = d.call.Arena.Copy(d.text, d.ahead(i))
	return i
}

// appendUnquoted is [syntax.AppendUnquoted] under the call's options.
func (d *Decoder) appendUnquoted(dst, b []byte, i int) ([]byte, int) {
	if d.options.RejectInvalidUTF8 {
		return syntax.AppendValidText(dst, b, i)
	}
	return syntax.AppendUnquoted(dst, b, i)
}

// refusesText reports whether RejectInvalidUTF8 forbids a value that has been skipped. A string
// that is read needs no such pass, since the kernel which copies it stops at invalid text.
func (d *Decoder) refusesText(i, end int) bool {
	return d.options.RejectInvalidUTF8 && !d.hasValidText(i, end)
}

func (d *Decoder) hasValidText(i, end int) bool {
	switch d.buf[i] {
	case '"':
		return syntax.SkipPlainString(d.buf, i) != syntax.Bad || syntax.HasValidText(d.buf[i:end])
	case '[', '{':
		return syntax.HasValidText(d.buf[i:end])
	}
	return true
}

// hugeString reads a string in one allocation, which is counted before it is made.
func (d *Decoder) hugeString(i int, p *string) int {
	end := syntax.SkipString(d.buf, i)
	if end == syntax.Bad || d.refusesText(i, end) {
		return d.call.Malformed()
	}
	quoted := d.buf[i:end]
	size, plain := syntax.TextSize(quoted)
	switch {
	case !d.call.Charge(size):
		return d.call.OutOfMemory(i)
	case plain:
		*p = string(quoted[1 : len(quoted)-1])
	default:
		*p = mem.String(syntax.Unquote(quoted, size))
	}
	return end
}

// view makes the string at i point into the input, unless it has escapes or invalid UTF-8.
func (d *Decoder) view(i int, p *string) (end int, ok bool) {
	rest := d.src[i+1:]
	n := simd.IndexSpecial(rest)
	if !mem.CanAlias || syntax.At(rest, n) != '"' || !simd.ValidUTF8(mem.String(rest[:n])) {
		return 0, false
	}
	// An empty string must not keep the input alive.
	*p = ""
	if n > 0 {
		*p = mem.String(rest[:n])
	}
	return i + n + 2, true
}

// StringView reads a string with the nocopy option.
func (d *Decoder) StringView(i int, p *string) int {
	if IsString(d, i) && !d.call.Options.Transient {
		if end, ok := d.view(i, p); ok {
			return end
		}
	}
	return d.String(i, p)
}

// InternedString reads a string with the intern option.
func (d *Decoder) InternedString(i int, p *string) int {
	text, end, ok := d.stringText(i)
	if !ok {
		return end
	}
	if !d.call.AllowText(i, len(text)) {
		return d.call.End
	}
	*p = d.call.Arena.Intern(text)
	return end
}

// stringText returns the text of the string at i, in the input or in new memory.
// Any other value is a mismatch.
func (d *Decoder) stringText(i int) (text []byte, end int, ok bool) {
	if syntax.At(d.buf, i) != '"' {
		return nil, d.Mismatch(i), false
	}
	if end = syntax.SkipPlainString(d.buf, i); end != syntax.Bad {
		return d.src[i+1 : end-1 : end-1], end, true
	}
	end = d.skip(i)
	if d.call.Stopped {
		return nil, end, false
	}
	if text, ok = d.unquote(i, d.src[i:end]); !ok {
		return nil, d.call.End, false
	}
	return text, end, true
}

// unquote is [syntax.Text] for the string at i. New memory counts against MaxMemory.
func (d *Decoder) unquote(i int, quoted []byte) (text []byte, ok bool) {
	size, plain := syntax.TextSize(quoted)
	switch {
	case plain:
		return quoted[1 : 1+size : 1+size], true
	case !d.call.Allow(i, size):
		return nil, false
	}
	return syntax.Unquote(quoted, size), true
}

// IsString reports whether the value at i is a string.
func IsString(d *Decoder, i int) bool { return syntax.At(d.buf, i) == '"' }
