package wire

import (
	"encoding/base64"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/json/syntax"
	"github.com/kiln/kiln/internal/mem"
	"github.com/kiln/kiln/internal/simd"
)

// String reads a string.
func (d *Decoder) String(i int, p *string) int {
	b, t := d.buf, &d.arena.Text
	if i+17 >= len(b) || mem.Load8(b, i) != '"' {
		return d.longString(i, p)
	}
	var n int
	if marks := syntax.NotPlain(mem.Load64(b, i+1)); marks != 0 {
		n = syntax.FirstMarked(marks)
	} else {
		n = 8 + syntax.FirstMarked(syntax.NotPlain(mem.Load64(b, i+9)))
	}
	if mem.Load8(b, i+1+n) != '"' {
		return d.longString(i, p)
	}
	if n == 0 {
		*p = ""
		return i + 2
	}
	if t.Free() < 16 {
		return d.shortStringInNewBlock(i, n, p)
	}
	mem.Copy128(t.Block, t.Used, b, i+1)
	*p = t.Cut(n)
	return i + n + 2
}

// shortStringInNewBlock stands apart so that String need save no registers.
func (d *Decoder) shortStringInNewBlock(i, n int, p *string) int {
	t := &d.arena.Text
	t.Refill(16, len(d.src)-i)
	mem.Copy128(t.Block, 0, d.buf, i+1)
	*p = t.Cut(n)
	return i + n + 2
}

// longString unquotes straight into the current block. A string that does not
// end there is finished in working space, and copied once its length is known.
func (d *Decoder) longString(i int, p *string) int {
	b, t := d.buf, &d.arena.Text
	if syntax.At(b, i) != '"' {
		return d.Mismatch(i)
	}
	i++
	room := t.Block[t.Used:]
	written, read := simd.Unquote(room, b[i:])
	if i += read; written > 0 && syntax.At(b, i) == '"' {
		*p = t.Cut(written)
		return i + 1
	}
	if d.text, i = syntax.AppendUnquoted(append(d.text[:0], room[:written]...), b, i); i == syntax.Bad {
		return d.malformed()
	}
	*p = t.Copy(d.text, len(d.src)-i)
	return i
}

// stringText returns the text of the string at i, in the input or in new memory.
// Any other value is a mismatch.
func (d *Decoder) stringText(i int) (text []byte, end int, ok bool) {
	if syntax.At(d.buf, i) != '"' {
		return nil, d.Mismatch(i), false
	}
	if end = d.skip(i); d.stopped {
		return nil, end, false
	}
	return syntax.Text(d.src[i:end]), end, true
}

// IsString reports whether the value at i is a string.
func IsString(d *Decoder, i int) bool { return syntax.At(d.buf, i) == '"' }

// DecodeBase64 reads a string as base64. The bytes are nil if that fails.
func DecodeBase64(d *Decoder, i int) (_ []byte, end int) {
	text, end, ok := d.stringText(i)
	if !ok {
		return nil, end
	}
	decoded := make([]byte, base64.StdEncoding.DecodedLen(len(text)))
	if !Charge(d, len(decoded)) {
		return nil, OutOfMemory(d, i)
	}
	n, err := base64.StdEncoding.Decode(decoded, text)
	if err != nil {
		d.note(Fault{Kind: kiln.KindTypeMismatch, At: i, Value: i, Err: err})
		return nil, end
	}
	return decoded[:n], end
}
