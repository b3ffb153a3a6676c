package wire

import (
	"fmt"
	"math/big"

	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/format/pack/value"
)

// Raw keeps a value's bytes. Binc's symbols are spelt out, so that they can be read alone.
func (d *Decoder) Raw(i int, p *[]byte) int {
	end := d.skip(i)
	if d.call.Stopped {
		return end
	}
	encoded := d.buf[i:end:end]
	switch {
	case d.symbols.Any():
		// Its size is charged first, since a symbol can stand for much more than its own length.
		size := d.format.ExpandedSize(d.buf, i, end, d.symbols)
		if !d.call.Charge(size) {
			return d.call.OutOfMemory(i)
		}
		*p = new(format.Rewriter).Append(make([]byte, 0, size), d.format, format.Style{}, d.buf, i, d.symbols)
	case !d.keepBytes(i, encoded, true, p):
		return d.call.End
	}
	return end
}

// Special reads a big.Int, or one of the types of package value. pointer is its address.
func (d *Decoder) Special(i int, pointer any) int {
	if hooks := d.options.Mode.Hooks; hooks != nil {
		if end, ok := hooks.Special(d, i, pointer); ok {
			return end
		}
	}
	h, flaw := d.format.Head(d.buf, i)
	if flaw != format.NoFlaw {
		return d.call.Malformed()
	}
	switch p := pointer.(type) {
	case *big.Int:
		return d.bigInt(i, p)
	case *value.BytesKey:
		t, ok := d.text(i, true)
		if !ok {
			return t.end
		}
		content := t.bytes()
		if !d.call.Allow(i, len(content)) {
			return d.call.End
		}
		*p = value.BytesKey(content)
		return t.end
	case *value.Ext:
		if payload, ok := h.Payload(d.buf); h.Kind == format.Ext && ok {
			if !d.call.Allow(i, len(payload)) {
				return d.call.End
			}
			*p = value.Ext{Tag: int64(h.Tag), Data: append([]byte{}, payload...)}
			return h.Next + len(payload)
		}
	case *value.Tag:
		if h.Kind == format.Tag {
			p.Number = h.Value
			return d.tagContent(&h, &p.Content)
		}
	case *value.SimpleValue:
		if h.Kind == format.SimpleValue {
			*p = value.SimpleValue(h.Value)
			return h.Next
		}
	}
	return d.Mismatch(i)
}

func (d *Decoder) bigInt(i int, p *big.Int) int {
	switch h := d.integer(i); {
	case h.Kind == format.Uint:
		p.SetUint64(h.Value)
		return h.Next
	case h.Kind == format.Negative:
		p.Set(negative(h.Value))
		return h.Next
	case h.IsBignum():
		h, _ = d.head(i)
		n, end := d.bignum(&h)
		p.Set(n)
		return end
	}
	t, ok := d.text(i, false)
	if !ok {
		return t.end
	}
	// Parsing takes quadratic time, so a length that no real number has is refused.
	maxDigits := 100_000
	if t.symbol != "" { // which is cheap to repeat
		maxDigits = 100
	}
	if text := t.bytes(); len(text) > maxDigits {
		d.call.Refuse(i, fmt.Errorf("an integer has more than %d digits", maxDigits))
	} else if n, ok := new(big.Int).SetString(string(text), 10); ok {
		p.Set(n)
	} else {
		d.call.Refuse(i, fmt.Errorf("cannot decode %.40q into big.Int", text))
	}
	return t.end
}
